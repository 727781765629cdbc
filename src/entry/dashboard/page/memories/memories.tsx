import type { VNode } from "preact";
import { KINDS, STATUSES, shortId } from "../../../../domain/memory.ts";
import type { ProjectEntry } from "../../server/projects.ts";
import type { Input } from "../../server/routes.ts";
import { useAnswer } from "../api.ts";
import { counted, day } from "../format.ts";
import { NothingYet } from "../overview/overview.tsx";
import { ActionButton } from "../parts/buttons.tsx";
import { Empty, PageHead } from "../parts/layout.tsx";
import { MarkedText } from "../parts/marked-text.tsx";
import { PagedRows, Row } from "../parts/rows.tsx";
import { SearchBox } from "../parts/search-box.tsx";
import { currentPage, linkTo, linkWith, replaceWith, route } from "../route.ts";
import { AddButton, downloadExport } from "./actions.tsx";
import { Detail } from "./detail.tsx";
import { KindLabel, Standing } from "./labels.tsx";

export function Memories({ project }: { project: ProjectEntry }): VNode {
  const { id, ...filters } = route.value.params;
  const answer = useAnswer("memories", currentFilter());
  const total = answer.value?.total;
  const empty = Object.keys(filters).length ? <NoMatch /> : <NothingYet {...project} />;
  const actions = (
    <>
      <ActionButton work={downloadExport}>Export</ActionButton>
      <AddButton isGlobal={project.isGlobal} />
    </>
  );
  return (
    <div class={id ? "memories has-detail" : "memories"}>
      <PageHead title="Memories" actions={actions}>
        {total === undefined ? "The best match first" : `${counted(total, "memory", "memories")}, the latest first`}
      </PageHead>
      <Filters />
      <div class="columns">
        <div class="listing">
          <PagedRows answer={answer} label="Memories" empty={empty}>
            {(memory) => (
              <Row key={memory.id} href={linkWith({ id: memory.id })} aria-current={memory.id === id}>
                <KindLabel kind={memory.kind} />
                <span class="clamped">
                  <MarkedText {...memory} />
                </span>
                <span class="when">
                  <Standing {...memory} />
                  {day(memory.lastAt)}
                </span>
              </Row>
            )}
          </PagedRows>
        </div>
        {id && <Detail key={id} id={id} />}
      </div>
    </div>
  );
}

function NoMatch(): VNode {
  return (
    <Empty title="No memories match">
      Try other words, <a href={linkTo("memories", { status: "all" })}>drop the filters</a>, or{" "}
      <a href={linkTo("sessions", { q: route.value.params.q })}>search the sessions</a>.
    </Empty>
  );
}

const STATUS_LABELS = {
  "": "Active",
  candidate: "Candidates",
  superseded: "Superseded",
  all: "Any status",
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
    page: currentPage(),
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
          From session {shortId(session)}
        </label>
      )}
    </search>
  );
}
