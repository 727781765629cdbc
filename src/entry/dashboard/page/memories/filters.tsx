import type { VNode } from "preact";
import { KINDS, shortId } from "../../../../domain/memory.ts";
import type { Input } from "../../server/api.ts";
import { SearchBox } from "../parts/search-box.tsx";
import { linkWith, pageIn, type Route, replaceWith, route } from "../route.ts";
import { useSignal } from "../signal.ts";

const STATUSES = { "": "Active", candidate: "Candidates", superseded: "Superseded", all: "Any status" };

export function filterIn(here: Route): Input<"memories"> {
  const { q, status = "active", kind, pinned, session } = here.params;
  return {
    query: q,
    status: (["active", "candidate", "superseded"] as const).find((known) => known === status),
    kind: KINDS.find((known) => known === kind),
    pinned: Boolean(pinned),
    sessionId: session,
    page: pageIn(here),
  };
}

const choose = (name: string, value: string): void => replaceWith(linkWith({ [name]: value, page: undefined }));

export function Filters(): VNode {
  const { status = "", kind = "", pinned, session } = useSignal(route).params;
  return (
    <search class="toolbar">
      <SearchBox label="Search memories" />
      <select aria-label="Status" value={status} onChange={(event) => choose("status", event.currentTarget.value)}>
        {Object.entries(STATUSES).map(([value, label]) => (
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
