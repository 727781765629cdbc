import { parseJson } from "../../lib/json.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import { restoreRow, type Wreck } from "../database/wreck.ts";
import { reviveEvent } from "./event-queue.ts";
import { redactJson } from "./scrub.ts";
import type { Sidecar } from "./sidecar.ts";

/** Queues a damaged sidecar's events again, and notes its sessions. Returns how many events could be read. */
export function salvageSidecar(sidecar: Sidecar, wreck: Wreck, redact: Redact): number {
  const rows = wreck.numberedRows("events", "event_id");
  const events = rows.flatMap(({ data }) => reviveEvent(parseJson(redactJson(String(data), redact))) ?? []);
  sidecar.db.transaction(() => {
    sidecar.events.add(events);
    for (const session of wreck.rows("sessions", "id")) restoreRow(sidecar.db, "sessions", session);
  });
  return new Set(events.map(({ key }) => key)).size;
}
