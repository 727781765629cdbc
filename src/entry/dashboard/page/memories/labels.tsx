import type { VNode } from "preact";
import type { Kind } from "../../../../domain/memory.ts";
import type { Output } from "../../server/routes.ts";
import { projects } from "../api.ts";
import { counted, day } from "../format.ts";
import { Empty } from "../parts/layout.tsx";
import { MarkedText } from "../parts/marked-text.tsx";
import { Row } from "../parts/rows.tsx";
import { linkTo, linkToMemory, route } from "../route.ts";

type ListedMemory = Output<"overview">["lately"][number];

/** Ten kinds are too many colours to tell apart. */
const FAMILY_OF: Record<Kind, string> = {
  rule: "said",
  role: "said",
  note: "said",
  decision: "decided",
  plan: "decided",
  fix: "fixed",
  finding: "fixed",
  git: "done",
  env: "done",
  command: "done",
};

export function KindLabel({ kind }: { kind: Kind }): VNode {
  return <span class={`label ${FAMILY_OF[kind]}`}>{kind}</span>;
}

/** Whether a rule is enforced, and whatever is out of the ordinary. */
export function StatusLabels({ status, pinned, enforcement, origin }: Partial<ListedMemory>): VNode {
  const tags = [
    enforcement,
    pinned && "pinned",
    status !== "active" && status,
    origin === "team" && "a teammate's",
    origin === "model" && "the agent's",
  ];
  return (
    <>
      {tags.map(
        (tag) =>
          tag && (
            <span key={tag} class={tag === "enforced" ? "tag strong" : "tag"}>
              {tag}
            </span>
          ),
      )}
    </>
  );
}

export function getProjectName(id: string): string {
  return projects.value.find((entry) => entry.id === id)?.name ?? "";
}

/** The small print of a row. It starts with the project, unless that is the one in view. */
export function Byline({ project, parts }: { project: string; parts: string[] }): VNode {
  const name = project === route.value.project ? [] : [getProjectName(project)];
  return <span class="byline">{[...name, ...parts].join(" · ")}</span>;
}

export function MemoryRow({ memory, href }: { memory: ListedMemory; href?: string }): VNode {
  return (
    <Row href={href ?? linkToMemory(memory)} aria-current={memory.id === route.value.params.id}>
      <KindLabel kind={memory.kind} />
      <span>
        <span class="clamped">
          <MarkedText {...memory} />
        </span>
        <Byline project={memory.project} parts={[day(memory.lastAt)]} />
      </span>
      <span class="actions">
        <StatusLabels {...memory} />
      </span>
    </Row>
  );
}

/** Stands in for an empty list of active memories, and says what there is instead. */
export function NothingActive({ stored }: Pick<Output<"overview">, "stored">): VNode {
  if (stored.candidate)
    return (
      <Empty title="Nothing is active yet">
        <a href={linkTo("review")}>Review {counted(stored.candidate, "candidate")}</a> that lcm was unsure of.
      </Empty>
    );
  if (stored.superseded + stored.forgotten)
    return (
      <Empty title="Nothing is active">
        All that lcm learned here was{" "}
        <a href={linkTo("memories", { status: stored.forgotten ? "forgotten" : "superseded" })}>
          forgotten or superseded
        </a>
        .
      </Empty>
    );
  return projects.value.find(({ id }) => id === route.value.project)?.type === "global" ? (
    <Empty title="No global rules yet">Lift one of a project's rules, or add one under Memories.</Empty>
  ) : (
    <Empty title="Nothing learned yet">
      Work with your agent as usual, or run <code>lcm import</code> to learn from past sessions.
    </Empty>
  );
}
