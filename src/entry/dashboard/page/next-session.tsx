import type { VNode } from "preact";
import type { ProjectEntry } from "../server/projects.ts";
import { useAnswer } from "./answers.ts";
import { counted } from "./format.ts";
import { KindLabel } from "./memories/labels.tsx";
import { Empty } from "./parts/empty.tsx";
import { Loaded } from "./parts/loaded.tsx";
import { MarkedText } from "./parts/marked-text.tsx";
import { PageHead } from "./parts/page-head.tsx";
import { linkTo } from "./route.ts";

export function NextSession({ project }: { project: ProjectEntry }): VNode {
  return (
    <>
      <PageHead title="What the next session will see">
        The exact text that the model gets as a session starts.
      </PageHead>
      <Loaded answer={useAnswer("nextSession", {})}>
        {({ context, folder, memories }) =>
          context === undefined ? (
            <Nothing isPaused={project.paused !== undefined} />
          ) : (
            <div class="columns">
              <section class="panel">
                <header>
                  <h2>
                    In <code>{folder}</code>
                  </h2>
                  <span class="quiet">{counted(context.length, "character")}</span>
                </header>
                <pre class="context">{context}</pre>
              </section>
              <section class="panel">
                <header>
                  <h2>{counted(memories.length, "memory", "memories")} in it</h2>
                </header>
                <ul class="rows">
                  {memories.map(({ id, kind, text }) => (
                    <li key={id}>
                      <a class="row" href={linkTo("memories", { id })}>
                        <KindLabel kind={kind} />
                        <span class="clamped">
                          <MarkedText text={text} />
                        </span>
                      </a>
                    </li>
                  ))}
                </ul>
                <p class="footnote">
                  Left out: candidates, old memories that are not pinned, what CLAUDE.md says already, and what does not
                  fit.
                </p>
              </section>
            </div>
          )
        }
      </Loaded>
    </>
  );
}

function Nothing({ isPaused }: { isPaused: boolean }): VNode {
  if (isPaused) return <Empty title="Nothing, while lcm is paused">Resume it, and this fills again.</Empty>;
  return (
    <Empty title="Nothing">
      lcm says nothing when it has nothing recent to say. <a href={linkTo("memories")}>Add or pin a memory</a>, and
      every session starts with it.
    </Empty>
  );
}
