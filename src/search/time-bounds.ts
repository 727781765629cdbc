import { casual } from "chrono-node/en";
import { DAY_MS } from "../lib/clock.ts";
import { LcmError } from "../lib/errors.ts";
import { clip, oneLine } from "../lib/text.ts";

const AGE = /^(\d{1,6}) ?(h|d|w)(?:ours?|ays?|eeks?)?$/i;
const UNIT_MS: Record<string, number> = { h: DAY_MS / 24, d: DAY_MS, w: 7 * DAY_MS };
const LONGEST_TIME = 60;

/** The instant at which a time that someone typed starts or ends. A day is a whole local day, a month a whole month. */
export function parseTimeBound(typed: string, edge: "start" | "end"): number {
  const text = oneLine(typed).trim();
  const [, count, unit] = AGE.exec(text) ?? [];
  if (unit) return Date.now() - Number(count) * (UNIT_MS[unit.toLowerCase()] ?? 0);

  const [found] = casual.parse(text.slice(0, LONGEST_TIME), new Date(Date.now()));
  if (found?.text !== text || found.end) {
    throw new LcmError(
      `"${clip(text, LONGEST_TIME)}" is not a time. ` +
        'Give a date (2026-03-14), a time (2026-03-14T09:30), an age (12h, 7d, 2w) or words ("last tuesday", "2 days ago").',
    );
  }
  const { start } = found;
  const date = start.date();
  // The parser takes the nearest Monday or March, but history has only past ones.
  if (date.getTime() > new Date(Date.now()).setHours(24, 0, 0, 0) && !start.isCertain("year")) {
    if (start.isCertain("month")) date.setFullYear(date.getFullYear() - 1);
    else date.setDate(date.getDate() - 7);
  }
  if (start.isCertain("hour")) return date.getTime();
  const isMonth = start.isCertain("month") && !start.isCertain("day") && !/ago$/i.test(text);
  const next = Number(edge === "end");
  const [month, day] = isMonth ? [date.getMonth() + next, 1] : [date.getMonth(), date.getDate() + next];
  return new Date(date.getFullYear(), month, day).getTime() - next;
}
