import type { VNode } from "preact";
import type { MemoryOutcome } from "../../../../domain/fact.ts";
import { type Origin, shortId } from "../../../../domain/memory.ts";
import { shortSessionId } from "../../../../domain/message.ts";
import type { Output } from "../../server/routes.ts";
import { day, dayAndClock, formatCount } from "../format.ts";
import { MarkedText } from "../parts/marked-text.tsx";
import { linkTo, linkWith } from "../route.ts";
import { getProjectName } from "./labels.tsx";

export type Why = Output<"why">;

const SOURCES_SHOWN = 10;

const ORIGINS: Record<Origin, string> = {
  user: "Your own word",
  observed: "Seen in a session",
  imported: "An imported file",
  team: "Shared by a teammate",
  model: "The model's note",
};

const OUTCOMES: Record<MemoryOutcome, string> = {
  shown: "shown",
  checked: "stopped an action",
  followed: "followed",
  broken: "broken",
  worked: "worked",
  failed: "failed",
};

export function Provenance({ memory }: { memory: Why }): VNode {
  return (
    <>
      <Facts memory={memory} />
      <h2>Where it came from</h2>
      <Sources {...memory} />
      <h2>History</h2>
      <dl class="facts">
        {memory.history.map(({ at, change, detail }) => (
          <div key={at + change}>
            <dt>{day(at)}</dt>
            <dd>
              {change}
              {detail && change !== "superseded" && <span class="quiet">; it was “{detail}”</span>}
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}

function Facts({ memory }: { memory: Why }): VNode {
  const { id, voice, confidence, project, checks, proposedChecks, supersedes, supersededBy, replacement, tags } =
    memory;
  const outcomes = Object.entries(memory.outcomes)
    .filter(([, count]) => count > 0)
    .map(([outcome, count]) => `${OUTCOMES[outcome as MemoryOutcome]} ${formatCount(count)}×`);
  const linkToMemory = (other: string, text: string): VNode => <a href={linkWith({ id: other })}>{text}</a>;
  const facts: [string, string | VNode | false | undefined][] = [
    ["Source", `${ORIGINS[voice]}, confidence ${confidence.toFixed(2)}`],
    ["Belongs to", getProjectName(project) + (memory.folder ? `, in ${memory.folder}/` : "")],
    ["Checked", checks.length > 0 && `It ${checks.join(", and ")}`],
    ["Proposed", proposedChecks],
    ["Outcomes", outcomes.join(", ") || "Not shown to a session yet"],
    ...supersedes.map((former): [string, VNode] => ["Replaced", linkToMemory(former.id, former.text)]),
    ["Gave way to", supersededBy && (replacement ? linkToMemory(supersededBy, replacement) : "One since forgotten")],
    ["Tags", tags.join(", ")],
    ["Id", shortId(id)],
  ];
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value)
        .map(([name, value], index) => (
          <div key={index}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

function Sources({ id, project, sources }: Why): VNode {
  // The steps of a fix all carry its text, so the one that worked stands for them.
  const sayings = sources.filter(({ step }) => step === undefined || step === "fixed").reverse();
  return (
    <ul class="sayings">
      {sayings
        .slice(0, SOURCES_SHOWN)
        .map(({ at, sessionId, text, scripted, isByHand, author, agentName, sessionProject }) => (
          <li key={at + sessionId}>
            <blockquote>
              <MarkedText text={text} />
            </blockquote>
            <p class="quiet">
              {dayAndClock(at)}, {author ? `shared by ${author}` : isByHand ? "added by hand" : "in "}
              {!isByHand && (
                <a href={linkTo("sessions", { id: sessionId, in: sessionProject ?? project, memory: id, at })}>
                  session {shortSessionId(sessionId)}
                </a>
              )}
              {!isByHand && agentName && ` with ${agentName}`}
              {scripted && " (a script)"}
            </p>
          </li>
        ))}
      {sayings.length > SOURCES_SHOWN && (
        <li class="quiet">And {formatCount(sayings.length - SOURCES_SHOWN)} earlier.</li>
      )}
    </ul>
  );
}
