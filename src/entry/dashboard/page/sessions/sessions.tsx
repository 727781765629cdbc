import type { VNode } from "preact";
import { shortId } from "../../../../domain/memory.ts";
import { useAnswer } from "../answers.ts";
import { counted, dayAndClock } from "../format.ts";
import { Empty } from "../parts/empty.tsx";
import { Loaded } from "../parts/loaded.tsx";
import { MarkedText } from "../parts/marked-text.tsx";
import { PageHead } from "../parts/page-head.tsx";
import { Pager } from "../parts/pager.tsx";
import { Rows } from "../parts/rows.tsx";
import { SearchBox } from "../parts/search-box.tsx";
import { linkTo, pageIn, route } from "../route.ts";
import { useSignal } from "../signal.ts";
import { PurgeButton } from "./purge.tsx";
import { Session } from "./session.tsx";
import { SPEAKERS } from "./tree.tsx";

export function Sessions(): VNode {
  const here = useSignal(route);
  const { id, at, q = "" } = here.params;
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
      {query ? <Hits query={query} page={pageIn(here)} /> : <Latest page={pageIn(here)} />}
    </>
  );
}

function Latest({ page }: { page: number }): VNode {
  return (
    <Loaded answer={useAnswer("sessions", { page })}>
      {({ items, hasMore, total }) =>
        total === 0 ? (
          <Empty title="No sessions yet">
            Each session is archived as you work. Run <code>lcm import</code> in this project to add past ones.
          </Empty>
        ) : (
          <>
            <div class="panel dated">
              <Rows label="Sessions">
                {items.map(({ id, title, endedAt, messages }) => (
                  <li key={id}>
                    <a class="row" href={linkTo("sessions", { id })}>
                      <span class="when">{dayAndClock(endedAt)}</span>
                      <span class="clamped">{title || `Session ${shortId(id)}`}</span>
                      <span class="when">{counted(messages, "message")}</span>
                    </a>
                  </li>
                ))}
              </Rows>
            </div>
            <Pager hasMore={hasMore} />
          </>
        )
      }
    </Loaded>
  );
}

function Hits({ query, page }: { query: string; page: number }): VNode {
  return (
    <Loaded answer={useAnswer("hits", { query, page })}>
      {({ items, hasMore }) =>
        items.length === 0 ? (
          <Empty title="No message matches">Try fewer or other words: a file's name, a command, an error.</Empty>
        ) : (
          <>
            <div class="panel dated">
              <Rows label="Hits">
                {items.map(({ id, sessionId, role, at, snippet, highlights }) => (
                  <li key={id}>
                    <a class="row" href={linkTo("sessions", { id: sessionId, at: id, q: query })}>
                      <span class="when">{dayAndClock(at)}</span>
                      <span>
                        <MarkedText text={snippet} highlights={highlights} />
                      </span>
                      <span class="when">{role === "summary" ? "Summary" : SPEAKERS[role]}</span>
                    </a>
                  </li>
                ))}
              </Rows>
            </div>
            <Pager hasMore={hasMore} />
          </>
        )
      }
    </Loaded>
  );
}
