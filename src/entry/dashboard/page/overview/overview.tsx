import type { VNode } from "preact";
import type { Output } from "../../server/api.ts";
import type { ProjectEntry } from "../../server/projects.ts";
import { useAnswer } from "../api.ts";
import { grouped, tailOf } from "../format.ts";
import { Empty, Loaded, PageHead } from "../parts/layout.tsx";
import { linkTo } from "../route.ts";
import { Chart } from "./chart.tsx";
import { Health } from "./health.tsx";
import { LeaderBoard } from "./leader-board.tsx";

type Counts = NonNullable<Output<"overview">>;

export function Overview({ project: { path, isGlobal } }: { project: ProjectEntry }): VNode {
  const answer = useAnswer("overview", {});
  return (
    <>
      <PageHead title={isGlobal ? "Global rules" : tailOf(path)}>
        {isGlobal ? "These hold in every project. A project's own rule wins." : path}
      </PageHead>
      <Loaded answer={answer}>
        {(counts) => (
          <div class="stack">
            {counts ? <Learning counts={counts} isGlobal={isGlobal} /> : <NothingYet isGlobal={isGlobal} />}
            <Health />
          </div>
        )}
      </Loaded>
    </>
  );
}

function Learning({ counts, isGlobal }: { counts: Counts; isGlobal: boolean }): VNode {
  const { active, checks, fixes, archive, learned } = counts;
  return (
    <>
      <dl class="figures panel">
        <Figure label="Active memories" value={active} link={linkTo("memories")} />
        <Figure label="Checks fired" value={checks.total} />
        {!isGlobal && <Figure label="Fixes reused" value={fixes.total} />}
        {!isGlobal && <Figure label="Sessions" value={archive.sessions} link={linkTo("sessions")} />}
        {!isGlobal && <Figure label="Messages kept" value={archive.messages} />}
      </dl>
      {learned.length ? <Chart learned={learned} /> : <NothingYet isGlobal={isGlobal} />}
      <div class="halves">
        <LeaderBoard title="Checks that fired" leaders={checks.leaders}>
          None yet. State a rule such as “never push to main”, and lcm stops a command that would break it.
        </LeaderBoard>
        {!isGlobal && (
          <LeaderBoard title="Fixes reused" leaders={fixes.leaders}>
            None yet. When a known failure comes back and its fix works again, it is counted here.
          </LeaderBoard>
        )}
      </div>
    </>
  );
}

function Figure({ label, value, link }: { label: string; value: number; link?: string }): VNode {
  return (
    <div>
      <dt>{link ? <a href={link}>{label}</a> : label}</dt>
      <dd>{grouped(value)}</dd>
    </div>
  );
}

export function NothingYet({ isGlobal }: { isGlobal: boolean }): VNode {
  return isGlobal ? (
    <Empty title="No global rules yet">
      Lift one of a project's rules, or <a href={linkTo("memories")}>add one</a>. lcm never does so by itself.
    </Empty>
  ) : (
    <Empty title="Nothing learned here yet">
      Work in Claude Code as usual, or run <code>lcm import</code> in this project to learn from past sessions.
    </Empty>
  );
}
