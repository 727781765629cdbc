import type { VNode } from "preact";
import { shortId } from "../../../../domain/memory.ts";
import { useAnswer } from "../api.ts";
import { counted, dayAndClock } from "../format.ts";
import { Empty, Loaded, PageHead } from "../parts/layout.tsx";
import { MarkedText } from "../parts/marked-text.tsx";
import { PagedRows, Row } from "../parts/rows.tsx";
import { SearchBox } from "../parts/search-box.tsx";
import { currentPage, linkTo, route } from "../route.ts";
import { PurgeButton } from "./purge.tsx";
import { SPEAKERS, TreeNode } from "./tree.tsx";

export function Sessions(): VNode {
  const { id, at, q = "" } = route.value.params;
  const query = q.trim();
  if (id) return <Session key={`${id} ${at}`} id={id} target={at} query={query} />;
  return (
    <>
      <PageHead title="Sessions" actions={<PurgeButton />}>
        Every message is kept word for word, with secrets removed.
      </PageHead>
      <search class="toolbar">
        <SearchBox label="Search messages and summaries" />
      </search>
      {query ? <Hits query={query} /> : <Latest />}
    </>
  );
}

function Latest(): VNode {
  const answer = useAnswer("sessions", { page: currentPage() });
  const empty = (
    <Empty title="No sessions yet">
      Each session is archived as you work. Run <code>lcm import</code> in this project to add past ones.
    </Empty>
  );
  return (
    <PagedRows answer={answer} label="Sessions" class="dated" empty={empty}>
      {({ id, title, endedAt, messages, agentName }) => (
        <Row key={id} href={linkTo("sessions", { id })}>
          <span class="when">{dayAndClock(endedAt)}</span>
          <span class="clamped">{title || `Session ${shortId(id)}`}</span>
          <span class="when">
            {agentName} · {counted(messages, "message")}
          </span>
        </Row>
      )}
    </PagedRows>
  );
}

function Hits({ query }: { query: string }): VNode {
  const answer = useAnswer("hits", { query, page: currentPage() });
  const empty = <Empty title="No message matches">Try fewer or other words: a file's name, a command, an error.</Empty>;
  return (
    <PagedRows answer={answer} label="Hits" class="dated" empty={empty}>
      {({ id, sessionId, role, at, snippet, highlights }) => (
        <Row key={id} href={linkTo("sessions", { id: sessionId, at: id, q: query })}>
          <span class="when">{dayAndClock(at)}</span>
          <span>
            <MarkedText text={snippet} highlights={highlights} />
          </span>
          <span class="when">{role === "summary" ? "Summary" : SPEAKERS[role]}</span>
        </Row>
      )}
    </PagedRows>
  );
}

/** `target` is the message or summary at which the tree opens. */
function Session({ id, target, query }: { id: string; target?: string; query: string }): VNode {
  const answer = useAnswer("session", { id, target, query });
  const session = answer.value;
  return (
    <>
      <a class="back" href={linkTo("sessions", { q: query })}>
        {query ? `Hits for “${query}”` : "All sessions"}
      </a>
      <PageHead title={`Session ${shortId(id)}`} actions={<PurgeButton sessionId={id} />}>
        {session &&
          `${session.agentName} · ${dayAndClock(session.startedAt)} · ${counted(session.messages, "message")} · `}
        <a href={linkTo("memories", { session: id, status: "all" })}>What lcm learned from it</a>
      </PageHead>
      <Loaded answer={answer}>
        {({ root, trail }) => (
          <ol class="panel tree">
            <TreeNode node={root} query={query} trail={trail} />
          </ol>
        )}
      </Loaded>
    </>
  );
}
