import type { VNode } from "preact";
import type { Leaders } from "../../../../store/memory/report.ts";
import type { ProjectEntry } from "../../server/projects.ts";
import type { Output } from "../../server/routes.ts";
import { useAnswer } from "../api.ts";
import { day, grouped, lastFolders } from "../format.ts";
import { Empty, Loaded, PageHead, Panel } from "../parts/layout.tsx";
import { MarkedText } from "../parts/marked-text.tsx";
import { Row, Rows } from "../parts/rows.tsx";
import { linkTo } from "../route.ts";
import { Chart } from "./chart.tsx";
import { Health } from "./health.tsx";

type Counts = NonNullable<Output<"overview">>;

export function Overview({ project: { path, isGlobal } }: { project: ProjectEntry }): VNode {
  const answer = useAnswer("overview", {});
  return (
    <>
      <PageHead title={isGlobal ? "Global rules" : lastFolders(path)}>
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
      Work with your agent as usual, or run <code>lcm import</code> in this project to learn from past sessions.
    </Empty>
  );
}

interface LeaderBoardProps extends Pick<Leaders, "leaders"> {
  title: string;
  /** What to say when there are none. */
  children: string;
}

function LeaderBoard({ title, leaders, children }: LeaderBoardProps): VNode {
  return (
    <Panel title={title}>
      {leaders.length === 0 ? (
        <p class="footnote">{children}</p>
      ) : (
        <Rows label={title}>
          {leaders.map(({ id, text, count, lastAt }) => (
            <Row key={id} href={linkTo("memories", { id })}>
              <span class="times">{grouped(count)}×</span>
              <span class="clamped">
                <MarkedText text={text} />
              </span>
              <span class="when">{day(lastAt)}</span>
            </Row>
          ))}
        </Rows>
      )}
    </Panel>
  );
}
