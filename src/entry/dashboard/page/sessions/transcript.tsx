// One session: its summary, and its messages in order.
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { type Role, shortSessionId } from "../../../../domain/message.ts";
import type { Output } from "../../server/routes.ts";
import { ask, useAnswer, useLoaded } from "../api.ts";
import { clock, counted, dayAndClock } from "../format.ts";
import { Byline } from "../memories/labels.tsx";
import { Loaded, PageHead } from "../parts/layout.tsx";
import { MarkedText } from "../parts/marked-text.tsx";
import { getOpenProject, goBack, linkTo, linkWith, readNumber, replaceWith, route } from "../route.ts";
import { PurgeButton } from "./purge.tsx";

type Session = Output<"session">;

export const SPEAKERS: Record<Role, string> = {
  user: "You",
  assistant: "Agent",
  tool: "Tool call",
  output: "Output",
  system: "Client",
  compaction: "Compaction",
};

export const getTitle = ({ id, title }: Pick<Session, "id" | "title">): string =>
  title || `Session ${shortSessionId(id)}`;

export function Transcript({ id, query }: { id: string; query: string }): VNode {
  const { hit, memory, at = "" } = route.value.params;
  const input = { id, query, hit, memory, saidAt: Date.parse(at) || undefined, from: readNumber("from") };
  return (
    <>
      <button type="button" class="plain back" onClick={() => goBack(linkTo("sessions", { q: query }))}>
        Back
      </button>
      <Loaded answer={useAnswer("session", input, getOpenProject())}>
        {(session) => <Messages session={session} query={query} />}
      </Loaded>
    </>
  );
}

function Messages({ session, query }: { session: Session; query: string }): VNode {
  const { id, project, agentName, startedAt, messages, summary, shown, earlier, later } = session;
  useLayoutEffect(showTarget, []);
  const turn = (from: number | undefined, label: string): VNode | false =>
    from !== undefined && (
      <button type="button" onClick={() => replaceWith(linkWith({ from: String(from) }))}>
        {label}
      </button>
    );
  return (
    <>
      <PageHead
        title={getTitle(session)}
        actions={<PurgeButton project={project} sessionId={id} name={getTitle(session)} />}
      >
        <Byline project={project} parts={[agentName, dayAndClock(startedAt), counted(messages, "message")]} />
        <a href={linkTo("memories", { session: id, status: "all" })}>What lcm learned from it</a>
      </PageHead>
      <div class="stack transcript">
        {summary && (
          <details class="panel" open={summary.isTarget} aria-current={summary.isTarget} tabIndex={-1}>
            <summary>Summary</summary>
            <p class="text footnote">
              <MarkedText {...summary} />
            </p>
          </details>
        )}
        {turn(earlier, "Earlier messages")}
        <ol class="panel" aria-label="Messages">
          {shown.map((message) => (
            <Message key={message.id} message={message} query={query} />
          ))}
        </ol>
        {turn(later, "Later messages")}
      </div>
    </>
  );
}

/** The words that were looked for may be far down a long message, so it is they that are scrolled to. */
function showTarget(): void {
  const target = document.querySelector<HTMLElement>(".transcript [aria-current=true]");
  (target ?? document.querySelector("h1"))?.focus({ preventScroll: true });
  if (target) (target.querySelector("mark") ?? target.firstElementChild)?.scrollIntoView({ block: "center" });
  else scrollTo(0, 0);
}

function Message({ message, query }: { message: Session["shown"][number]; query: string }): VNode {
  const { id, role, subagentId, at, isAbandoned, isClipped, isTarget } = message;
  const [isWhole, setWhole] = useState(false);
  const whole = useLoaded(async () => isWhole && ask("wholeText", { id, query }, getOpenProject()), String(isWhole));
  return (
    <li class={`message ${role}`} aria-current={isTarget} tabIndex={-1}>
      <p class="speaker">
        {subagentId && role === "assistant" ? "Subagent" : SPEAKERS[role]}
        {isAbandoned && " (rewound)"} <span class="when">{clock(at)}</span>
      </p>
      <div>
        <p class="text">
          <MarkedText {...(whole.value || message)} />
        </p>
        {isClipped && (
          <button type="button" class="plain" onClick={() => setWhole(!isWhole)}>
            {isWhole ? "Show less" : "Show all"}
          </button>
        )}
      </div>
    </li>
  );
}
