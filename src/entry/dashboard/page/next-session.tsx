import type { VNode } from "preact";
import type { ProjectEntry } from "../server/projects.ts";
import { useAnswer } from "./api.ts";
import { counted } from "./format.ts";
import { MemoryRow } from "./memories/labels.tsx";
import { Empty, Loaded, PageHead, Panel } from "./parts/layout.tsx";
import { Rows } from "./parts/rows.tsx";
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
              <Panel
                title={
                  <>
                    In <code>{folder}</code>
                  </>
                }
                actions={<span class="quiet">{counted(context.length, "character")}</span>}
              >
                <pre class="context">{context}</pre>
              </Panel>
              <Panel title={`${counted(memories.length, "memory", "memories")} in it`}>
                <Rows label="Memories in it">
                  {memories.map((memory) => (
                    <MemoryRow key={memory.id} memory={memory} />
                  ))}
                </Rows>
                <p class="footnote">
                  Left out: candidates, old memories that are not pinned, what the agent's instruction files say
                  already, and what does not fit.
                </p>
              </Panel>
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
