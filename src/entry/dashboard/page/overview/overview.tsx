import type { VNode } from "preact";
import type { ProjectEntry } from "../../server/projects.ts";
import type { Output } from "../../server/routes.ts";
import { useAnswer } from "../api.ts";
import { counted, day, formatCount } from "../format.ts";
import { Byline, MemoryRow, NothingActive } from "../memories/labels.tsx";
import { Faults, Loaded, PageHead, Panel } from "../parts/layout.tsx";
import { MarkedText } from "../parts/marked-text.tsx";
import { Row, Rows } from "../parts/rows.tsx";
import { linkTo, linkToMemory } from "../route.ts";
import { Health, Setup } from "./health.tsx";

const SUBTITLES = {
  all: "What lcm has learned from your sessions, and what came of it.",
  global: "These hold in every project. A project's own rule wins.",
};

export function Overview({ project, waiting = 0 }: { project: ProjectEntry; waiting?: number }): VNode {
  const answer = useAnswer("overview", {});
  const { stopped, fixes } = answer.value ?? {};
  const review = waiting > 0 && (
    <a class="call" href={linkTo("review")}>
      {counted(waiting, "thing waits", "things wait")} for your review
    </a>
  );
  return (
    <>
      <PageHead title={project.name} actions={review}>
        {project.type === "project" ? project.path : SUBTITLES[project.type]}
      </PageHead>
      <div class="stack">
        <Health />
        <div class="columns">
          <div>
            <Loaded answer={answer}>{(overview) => <Lately {...overview} />}</Loaded>
          </div>
          <div class="stack">
            {stopped && (
              <Leaders title="What it stopped" {...stopped}>
                Nothing yet. State a rule such as “never push to main”, and lcm stops a command that would break it.
              </Leaders>
            )}
            {fixes && fixes.total > 0 && <Leaders title="Fixes that worked again" {...fixes} />}
            <Setup />
          </div>
        </div>
      </div>
    </>
  );
}

function Lately({ lately, stored, faults }: Output<"overview">): VNode {
  const all = <a href={linkTo("memories")}>{counted(stored.active, "active memory", "active memories")}</a>;
  return (
    <>
      <Faults faults={faults} />
      {lately.length === 0 ? (
        <NothingActive stored={stored} />
      ) : (
        <Panel title="Learned lately" actions={all}>
          <Rows label="Learned lately">
            {lately.map((memory) => (
              <MemoryRow key={memory.id} memory={memory} />
            ))}
          </Rows>
        </Panel>
      )}
    </>
  );
}

/** The memories that had an outcome most often. `children` is what to say when there are none. */
function Leaders({
  title,
  total,
  leaders,
  children,
}: Output<"overview">["fixes"] & { title: string; children?: string }): VNode {
  return (
    <Panel title={title} actions={total > 0 && <span class="quiet">{counted(total, "time")}</span>}>
      {total === 0 ? (
        <p class="footnote">{children}</p>
      ) : (
        <Rows label={title}>
          {leaders.map((leader) => (
            <Row key={leader.id} href={linkToMemory(leader)}>
              <span class="times">{formatCount(leader.count)}×</span>
              <span>
                <span class="clamped">
                  <MarkedText text={leader.text} />
                </span>
                <Byline project={leader.project} parts={[`last on ${day(leader.lastAt)}`]} />
              </span>
            </Row>
          ))}
        </Rows>
      )}
    </Panel>
  );
}
