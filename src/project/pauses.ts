// A pause lasts until `resume`, whatever the clock says. Its times only tell an import what to leave out.
import { existsSync } from "node:fs";
import { readText, writeDurableFile, writePrivateFile } from "../lib/files.ts";
import type { Home } from "../lib/home.ts";
import { asArray, asObject, parseJson } from "../lib/json.ts";

/** A time during which lcm was switched off. It is kept for good, so that no import catches up on it. */
export interface Pause {
  from: number;
  /** Missing while it lasts. */
  to?: number;
}

/** Hooks that are further apart than this may have a change of the clock between them. */
const MAX_GAP_MS = 30 * 60_000;
/** A transcript's times are a little earlier than those of the hooks. */
const MARGIN_MS = 60_000;

/** If the file has been emptied, its copy counts. If neither can be read, lcm stays paused until `resume`. */
export function readPauses(file: string): Pause[] {
  for (const pauses of [file, `${file}.copy`].map(readList)) if (pauses.length) return pauses;
  return existsSync(file) && !Array.isArray(parseJson(readText(file) ?? "")) ? [{ from: 0 }] : [];
}

/** The times at which hooks ran during pauses. They are right even when the clock was changed meanwhile. */
export function readPausedActivity(file: string): Pause[] {
  return readList(`${file}.activity`);
}

function readList(file: string): Pause[] {
  return asArray(parseJson(readText(file) ?? "")).filter((item) => typeof asObject(item).from === "number") as Pause[];
}

function writePauses(file: string, pauses: Pause[]): void {
  for (const target of [`${file}.copy`, file]) writeDurableFile(target, `${JSON.stringify(pauses)}\n`);
}

export function isOpen(pause: Pause): boolean {
  return pause.to === undefined;
}

/** Starts or ends a pause. False when there was nothing to change. */
export function setPaused(file: string, paused: boolean): boolean {
  const pauses = readPauses(file);
  const current = pauses.find(isOpen);
  if (paused === (current !== undefined)) return false;
  const now = Date.now();
  if (current && now < current.from) noteActivity(file, now);
  if (current) current.to = Math.max(now, current.from);
  else pauses.push({ from: now });
  writePauses(file, pauses);
  return true;
}

/** Notes that a session was active at `now`, if a pause is on. */
export function noteActivity(file: string, now: number): void {
  const current = readPauses(file).find(isOpen);
  if (!current) return;
  const spans = readPausedActivity(file);
  const last = spans.at(-1);
  const earliest = now < current.from ? Number.NEGATIVE_INFINITY : current.from;
  if (last?.to && last.to >= earliest && last.to <= now && now - last.to < MAX_GAP_MS) last.to = now;
  else spans.push({ from: Math.max(now - MARGIN_MS, earliest), to: now });
  writePrivateFile(`${file}.activity`, `${JSON.stringify(spans)}\n`);
}

/** A pause that was ended while the clock was ahead would blank out the time to come. This ends it at `now`. */
export function trimFuturePauses(file: string, now: number): void {
  const pauses = readPauses(file);
  const overlong = pauses.filter(({ from, to = from }) => from > 0 && from < now && now + MARGIN_MS < to);
  for (const pause of overlong) pause.to = now - 1;
  if (overlong.length) writePauses(file, pauses);
}

/** Adds one file's pauses to another's. A pause that is on stays on, unless it has been ended in `to`. */
export function copyPauses(from: string, to: string): void {
  const own = readPauses(to);
  const others = readPauses(from).filter((pause) => !isOpen(pause) || !own.some((known) => known.from === pause.from));
  const all = [...own, ...others, ...readPausedActivity(from)];
  const closed = new Map(all.filter((pause) => !isOpen(pause)).map((pause) => [JSON.stringify(pause), pause]));
  const open = all.filter(isOpen).sort((a, b) => a.from - b.from);
  if (all.length) writePauses(to, [...closed.values(), ...open.slice(0, 1)]);
}

/** Treats all that was said until now as said during a pause. */
export function blankOutPast(file: string): void {
  writePauses(file, [{ from: 0, to: Date.now() }, ...readPauses(file)]);
}

/** The time of a purge that now lies in the future, because the clock was set back. */
export function findFutureBlank(file: string, now: number): number | undefined {
  return readPauses(file).find(({ from, to = 0 }) => from === 0 && now + MARGIN_MS < to)?.to;
}

export function endBlanksAt(file: string, now: number): void {
  const pauses = readPauses(file);
  for (const pause of pauses) if (pause.from === 0 && pause.to) pause.to = Math.min(pause.to, now);
  writePauses(file, pauses);
}

/** Whether any pause overlaps a moment, or the time from `from` to `to`. */
export function wasPaused(pauses: Pause[], from: number, to = from): boolean {
  return pauses.some((pause) => pause.from <= to && from <= (pause.to ?? Number.POSITIVE_INFINITY));
}

/** The wider of the pauses that hold now for a store, if any does. */
export function pauseInForce(home: Home, id: string): "everywhere" | "here" | undefined {
  if (readPauses(home.pauses).some(isOpen)) return "everywhere";
  return readPauses(home.getFiles(id).pauses).some(isOpen) ? "here" : undefined;
}
