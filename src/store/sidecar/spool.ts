import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Event, PRIORITY } from "../../domain/event.ts";
import { LcmError } from "../../lib/errors.ts";
import { listFolder, readText, writePrivateFile } from "../../lib/files.ts";
import { asArray, parseJson } from "../../lib/json.ts";
import { type EventQueue, reviveEvent } from "./event-queue.ts";

/** The sidecar may be out of use for months, as after a downgrade. Priority 1 has room when the rest has none. */
const MAX_FILES = { routine: 1000, urgent: 2000 };

/** Keeps events in a file of their own while the sidecar cannot take them. */
export function spool(folder: string, events: Event[]): void {
  const isUrgent = events.some((event) => PRIORITY[event.observation.type] === 1);
  if (listFolder(folder).length >= MAX_FILES[isUrgent ? "urgent" : "routine"]) {
    throw new LcmError(`${folder} is full, so events are left to the transcript. Run \`lcm doctor\` for the cause.`);
  }
  writePrivateFile(join(folder, `${Date.now()}-${randomUUID()}.json`), JSON.stringify(events));
}

/** Moves spooled events into the queue. Two processes may do so at once: keys make the second arrival harmless. */
export function drainSpool(folder: string, queue: EventQueue): void {
  const files = listFiles(folder);
  if (files.length === 0) return;
  queue.add(files.flatMap(readEvents));
  for (const file of files) rmSync(file, { force: true });
}

export function spooledEvents(folder: string): Event[] {
  return listFiles(folder).flatMap(readEvents);
}

function listFiles(folder: string): string[] {
  const names = listFolder(folder).filter((name) => name.endsWith(".json"));
  return names.sort().map((name) => join(folder, name));
}

function readEvents(file: string): Event[] {
  return asArray(parseJson(readText(file) ?? "")).flatMap((value) => reviveEvent(value) ?? []);
}
