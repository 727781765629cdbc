import type { VNode } from "preact";
import type { ProjectEntry } from "../../server/projects.ts";
import { useAnswer } from "../api.ts";
import { counted, dayAndClock } from "../format.ts";
import { Byline } from "../memories/labels.tsx";
import { Empty, PageHead } from "../parts/layout.tsx";
import { MarkedText } from "../parts/marked-text.tsx";
import { PagedRows, Row } from "../parts/rows.tsx";
import { SearchBox } from "../parts/search-box.tsx";
import { linkTo, readNumber, route } from "../route.ts";
import { PurgeButton } from "./purge.tsx";
import { getTitle, SPEAKERS, Transcript } from "./transcript.tsx";

export function Sessions({ project }: { project: ProjectEntry }): VNode {
  const { id, q = "" } = route.value.params;
  const query = q.trim();
  if (id) return <Transcript key={location.hash} id={id} query={query} />;
  return (
    <>
      <PageHead
        title="Sessions"
        actions={project.type === "project" && <PurgeButton project={project.id} name={project.name} />}
      >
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
  const answer = useAnswer("sessions", { page: readNumber("page") });
  const empty = (
    <Empty title="No sessions yet">
      Each session is archived as you work. Run <code>lcm import</code> to add past ones.
    </Empty>
  );
  return (
    <PagedRows answer={answer} label="Sessions" class="dated" empty={empty}>
      {({ id, project, endedAt, messages, agentName, title }) => (
        <Row key={project + id} href={linkTo("sessions", { id, in: project })}>
          <span class="when">{dayAndClock(endedAt)}</span>
          <span class="clamped">{getTitle({ id, title })}</span>
          <Byline project={project} parts={[agentName, counted(messages, "message")]} />
        </Row>
      )}
    </PagedRows>
  );
}

function Hits({ query }: { query: string }): VNode {
  const answer = useAnswer("hits", { query, page: readNumber("page") });
  const empty = <Empty title="No message matches">Try fewer or other words: a file's name, a command, an error.</Empty>;
  return (
    <PagedRows answer={answer} label="Hits" class="dated" empty={empty}>
      {({ id, project, sessionId, role, at, snippet, highlights }) => (
        <Row key={project + id} href={linkTo("sessions", { id: sessionId, in: project, hit: id, q: query })}>
          <span class="when">{dayAndClock(at)}</span>
          <span>
            <MarkedText text={snippet} highlights={highlights} />
          </span>
          <Byline project={project} parts={[role === "summary" ? "Summary" : SPEAKERS[role]]} />
        </Row>
      )}
    </PagedRows>
  );
}
