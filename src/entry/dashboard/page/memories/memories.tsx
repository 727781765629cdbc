import type { VNode } from "preact";
import { KINDS, STATUSES } from "../../../../domain/memory.ts";
import { shortSessionId } from "../../../../domain/message.ts";
import type { ProjectEntry } from "../../server/projects.ts";
import type { Input } from "../../server/routes.ts";
import { useAnswer } from "../api.ts";
import { counted } from "../format.ts";
import { ActionButton } from "../parts/buttons.tsx";
import { Empty, PageHead } from "../parts/layout.tsx";
import { PagedRows } from "../parts/rows.tsx";
import { SearchBox } from "../parts/search-box.tsx";
import { linkTo, linkWith, readNumber, replaceWith, route } from "../route.ts";
import { AddButton, downloadExport } from "./actions.tsx";
import { WithDetail } from "./detail.tsx";
import { MemoryRow, NothingActive } from "./labels.tsx";

export function Memories({ project }: { project: ProjectEntry }): VNode {
  const { id, in: owner, page, ...filters } = route.value.params;
  const answer = useAnswer("memories", currentFilter());
  const { total, stored } = answer.value ?? {};
  const empty = stored && Object.keys(filters).length === 0 ? <NothingActive stored={stored} /> : <NoMatch />;
  const actions = (
    <>
      {project.type !== "all" && <ActionButton work={() => downloadExport(project)}>Export</ActionButton>}
      <AddButton project={project} />
    </>
  );
  const head = (
    <>
      <PageHead title="Memories" actions={actions}>
        {total === undefined ? "The best match first" : `${counted(total, "memory", "memories")}, the latest first`}
      </PageHead>
      <Filters />
    </>
  );
  return (
    <WithDetail head={head}>
      <PagedRows answer={answer} label="Memories" empty={empty}>
        {(memory) => (
          <MemoryRow key={memory.id} memory={memory} href={linkWith({ id: memory.id, in: memory.project })} />
        )}
      </PagedRows>
    </WithDetail>
  );
}

function NoMatch(): VNode {
  return (
    <Empty title="No memories match">
      Try other words, <a href={linkTo("memories", { status: "all", q: route.value.params.q })}>drop the filters</a>, or{" "}
      <a href={linkTo("sessions", { q: route.value.params.q })}>search the sessions</a>.
    </Empty>
  );
}

const STATUS_LABELS = {
  "": "Active",
  candidate: "Candidates",
  superseded: "Superseded",
  all: "All but forgotten",
  forgotten: "Forgotten",
};

function currentFilter(): Input<"memories"> {
  const { q, status = "active", kind, pinned, session } = route.value.params;
  return {
    query: q,
    status: STATUSES.find((known) => known === status),
    kind: KINDS.find((known) => known === kind),
    pinned: Boolean(pinned),
    sessionId: session,
    page: readNumber("page"),
  };
}

const choose = (name: string, value: string): void => replaceWith(linkWith({ [name]: value, page: undefined }));

function Filters(): VNode {
  const { status = "", kind = "", pinned, session } = route.value.params;
  return (
    <search class="toolbar">
      <SearchBox label="Search memories" />
      <select aria-label="Status" value={status} onChange={(event) => choose("status", event.currentTarget.value)}>
        {Object.entries(STATUS_LABELS).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <select aria-label="Kind" value={kind} onChange={(event) => choose("kind", event.currentTarget.value)}>
        <option value="">Any kind</option>
        {KINDS.map((known) => (
          <option key={known}>{known}</option>
        ))}
      </select>
      <label>
        <input type="checkbox" checked={Boolean(pinned)} onChange={() => choose("pinned", pinned ? "" : "yes")} />
        Pinned
      </label>
      {session && (
        <label>
          <input type="checkbox" checked onChange={() => choose("session", "")} />
          From session {shortSessionId(session)}
        </label>
      )}
    </search>
  );
}
