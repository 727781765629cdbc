import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { ProjectEntry } from "../server/projects.ts";
import { isLockedOut, loadProjects, projects, useAnswer, useFresh } from "./api.ts";
import { Header, PausedBanner, type Tab } from "./header.tsx";
import { Memories } from "./memories/memories.tsx";
import { Review } from "./memories/review.tsx";
import { NextSession } from "./next-session.tsx";
import { Overview } from "./overview/overview.tsx";
import { closeNotice, Notice } from "./parts/buttons.tsx";
import { Empty, Loaded } from "./parts/layout.tsx";
import { useArrowKeys } from "./parts/rows.tsx";
import { linkTo, route } from "./route.ts";
import { Sessions } from "./sessions/sessions.tsx";

interface View extends Tab {
  Page(props: { project: ProjectEntry; waiting?: number }): VNode;
}

const OVERVIEW: View = { name: "overview", label: "Overview", Page: Overview };
const VIEWS: View[] = [
  OVERVIEW,
  { name: "memories", label: "Memories", Page: Memories },
  { name: "review", label: "Review", Page: Review },
  { name: "sessions", label: "Sessions", Page: Sessions, hiddenIn: ["global"] },
  { name: "next", label: "Next session", Page: NextSession, hiddenIn: ["global", "all"] },
];

export function App(): VNode {
  const answer = useFresh(loadProjects);
  const project = projects.value.find(({ id }) => id === route.value.project);
  if (project) return <Dashboard project={project} />;
  return (
    <main>
      <h1>lcm</h1>
      <ClosedBanner />
      <Loaded answer={answer}>
        {() => (
          <Empty title="lcm has no data for this tab's project">
            Run <code>lcm ui</code> in its folder, or see <a href={linkTo("overview", {}, "all")}>all projects</a>.
          </Empty>
        )}
      </Loaded>
    </main>
  );
}

function Dashboard({ project }: { project: ProjectEntry }): VNode {
  const { view: wanted, params } = route.value;
  const tabs = VIEWS.filter(({ hiddenIn }) => !hiddenIn?.includes(project.type));
  // A global rule's source opens a session of another project, though the global rules have no tab for it.
  const view = (params.in ? VIEWS : tabs).find(({ name }) => name === wanted) ?? OVERVIEW;
  const { value: waiting } = useAnswer("waiting", {});
  useArrowKeys();
  useLayoutEffect(() => {
    document.title = `${view.label} · ${project.name} · lcm`;
    scrollTo(0, 0);
    closeNotice();
  }, [view, project.id]);

  return (
    <>
      <Header project={project} tabs={tabs} current={view.name} waiting={waiting} />
      <main key={project.id}>
        <ClosedBanner />
        <PausedBanner project={project} />
        <view.Page project={project} waiting={waiting} />
      </main>
      <Notice />
    </>
  );
}

function ClosedBanner(): VNode | null {
  if (!isLockedOut.value) return null;
  return (
    <p class="banner" role="alert">
      <strong>The dashboard is closed:</strong> lcm's local server has stopped or restarted. Run <code>lcm ui</code>,
      and this tab works again. Your sessions do not depend on it.
    </p>
  );
}
