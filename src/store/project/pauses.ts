import { readText, writePrivateFile } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";
import { asArray, parseJson } from "../../lib/json.ts";
import { sha256 } from "../../lib/text.ts";

/** A time during which lcm was switched off. It is kept for good, so that no import catches up on it. */
export interface Pause {
  from: number;
  /** Missing while it lasts. */
  to?: number;
}

export function readPauses(file: string): Pause[] {
  return asArray(parseJson(readText(file) ?? "")) as Pause[];
}

/** Starts or ends a pause. False when there was nothing to change. */
export function setPaused(file: string, paused: boolean): boolean {
  const pauses = readPauses(file);
  const current = pauses.find((pause) => pause.to === undefined);
  if (paused === (current !== undefined)) return false;
  if (current) current.to = Date.now();
  else pauses.push({ from: Date.now() });
  writePrivateFile(file, `${JSON.stringify(pauses)}\n`);
  return true;
}

/** Treats all that was said until now as said during a pause. */
export function blankOutPast(file: string): void {
  writePrivateFile(file, `${JSON.stringify([{ from: 0, to: Date.now() }, ...readPauses(file)])}\n`);
}

/** Whether any pause overlaps a moment, or the time from `from` to `to`. */
export function wasPaused(pauses: Pause[], from: number, to = from): boolean {
  return pauses.some((pause) => pause.from <= to && from <= (pause.to ?? Number.POSITIVE_INFINITY));
}

/** The wider of the pauses that hold now for the project at a path, if any does. */
export function pauseInForce(home: Home, path: string): "everywhere" | "here" | undefined {
  const holds = (file: string): boolean => wasPaused(readPauses(file), Date.now());
  if (holds(home.pauses)) return "everywhere";
  return holds(home.filesOf(sha256(path)).pauses) ? "here" : undefined;
}
