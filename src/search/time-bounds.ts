import { DAY_MS } from "../lib/clock.ts";
import { LcmError } from "../lib/errors.ts";
import { findPeriodsInText } from "../lib/language/periods.ts";
import { clip, oneLine } from "../lib/text.ts";

const AGE = /^(\d{1,6}) ?([hdw])$/;
const UNIT_MS = { h: DAY_MS / 24, d: DAY_MS, w: 7 * DAY_MS };
const DATE = /^(\d{4}-\d\d-\d\d)([t ]\d\d:\d\d.*)?$/;

/** The instant at which a time that someone typed starts or ends. A day is a whole local day. */
export function parseTimeBound(typed: string, edge: "start" | "end"): number {
  const bound = parse(typed.trim().toLowerCase(), edge);
  if (!Number.isNaN(bound)) return bound;
  throw new LcmError(
    `"${clip(oneLine(typed), 60)}" is not a time. ` +
      "Give a date (2026-03-14), a time (2026-03-14T09:30), today, yesterday or an age (12h, 7d, 2w).",
  );
}

function parse(text: string, edge: "start" | "end"): number {
  const [, count, unit] = AGE.exec(text) ?? [];
  if (unit) return Date.now() - Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];

  const [, day, time] = DATE.exec(text) ?? [];
  const isDay = day ? exists(day) : text === "today" || text === "yesterday";
  if (!isDay) return Number.NaN;
  if (time) return Date.parse(`${day}T${time.slice(1).toUpperCase()}`);
  const [from, to] = day ? localDay(day) : (findPeriodsInText(text, Date.now())[0] ?? [Number.NaN, Number.NaN]);
  return edge === "start" ? from : to - 1;
}

function localDay(day: string): [from: number, to: number] {
  return [Date.parse(`${day}T00:00`), Date.parse(`${day}T24:00`)];
}

// Date.parse takes 30 February for a day in March.
function exists(day: string): boolean {
  return new Date(day).toJSON()?.startsWith(day) ?? false;
}
