import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { ProjectEntry } from "../server/projects.ts";
import { isLockedOut, listProjects, useFresh } from "./api.ts";
import { Header, PausedBanner, type Tab } from "./header.tsx";
import { Memories } from "./memories/memories.tsx";
import { Review } from "./memories/review.tsx";
import { NextSession } from "./next-session.tsx";
import { Overview } from "./overview/overview.tsx";
import { Notice } from "./parts/buttons.tsx";
import { Empty, Loaded } from "./parts/layout.tsx";
import { linkTo, replaceWith, route } from "./route.ts";
import { Sessions } from "./sessions/sessions.tsx";

interface View extends Tab {
  Page(props: { project: ProjectEntry }): VNode;
  /** The global store has no sessions. */
  needsSessions?: boolean;
}

const OVERVIEW: View = { name: "overview", label: "Overview", Page: Overview };
const VIEWS: View[] = [
  OVERVIEW,
  { name: "memories", label: "Memories", Page: Memories },
  { name: "review", label: "Review", Page: Review },
  { name: "sessions", label: "Sessions", Page: Sessions, needsSessions: true },
  { name: "next", label: "Next session", Page: NextSession, needsSessions: true },
];

export function App(): VNode {
  const projects = useFresh(listProjects);
  if (!isLockedOut.value) return <Loaded answer={projects}>{(all) => <Dashboard projects={all} />}</Loaded>;
  return (
    <main>
      <h1>The dashboard is closed</h1>
      <Empty title="lcm's local server has stopped or restarted">
        Run <code>lcm ui</code> in a terminal to open it again. Your sessions do not depend on it.
      </Empty>
    </main>
  );
}

function Dashboard({ projects }: { projects: ProjectEntry[] }): VNode | null {
  const here = route.value;
  const project = projects.find(({ id }) => id === here.project);
  const views = VIEWS.filter(({ needsSessions }) => !(needsSessions && project?.isGlobal));
  const view = views.find(({ name }) => name === here.view) ?? OVERVIEW;

  useEffect(() => {
    if (!project) replaceWith(linkTo(view.name, {}, projects[0]?.id));
  }, [project, projects, view]);
  useEffect(() => {
    document.title = `${view.label} · lcm`;
    scrollTo(0, 0);
  }, [view]);

  if (!project) return null;
  return (
    <>
      <Header projects={projects} project={project} tabs={views} current={view.name} />
      <main key={project.id}>
        <PausedBanner project={project} />
        <view.Page project={project} />
      </main>
      <Notice />
    </>
  );
}
