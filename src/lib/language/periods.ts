/** From one instant up to, and not including, another; in milliseconds since the epoch. */
export type TimeRange = [from: number, to: number];

const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");
const NUMBERS = "one two three four five six seven eight nine ten".split(" ");
const DAYS_IN = { day: 1, week: 7, month: 30, year: 365 };
/** How far back a date without a year is looked for. */
const YEARS_BACK = 10;

const MONTH = `(?<month>${MONTHS.flatMap((name) => [name, name.slice(0, 3)]).join("|")})`;
const DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th)?";
const YEAR = "(?<year>(?:19|20)\\d\\d)";
const UNIT = "(?<unit>day|week|month|year)";

/** The most exact first. A month or year alone needs a preposition, or "may" and "port 2020" would be dates. */
const DATES = [
  `${YEAR}-(?<month>\\d\\d)(?:-(?<day>\\d\\d))?`,
  `${DAY} (?:of )?${MONTH}(?:,? ?${YEAR})?`,
  `${MONTH} ${DAY}(?:,? ?${YEAR})?`,
  `${MONTH},? (?:of )?${YEAR}`,
  `(?:in|of|during|last|early|late|mid) ${MONTH}`,
  `(?:in|of|during) ${YEAR}`,
];
const AGO = `(?<count>\\d{1,3}|an?|${NUMBERS.join("|")}) ${UNIT}s? ago`;
/** Compiling all the patterns takes 2 ms, and most queries name no time. */
const MAY_NAME_TIME = new RegExp(`\\d|day|week|month|year|\\b${MONTH}\\b`);

/** The times, by the local calendar, that the first date in some English text may mean. */
export function findPeriodsInText(text: string, now: number): TimeRange[] {
  const words = text.toLowerCase();
  if (!MAY_NAME_TIME.test(words)) return [];
  const find = (pattern: string): Record<string, string | undefined> | undefined =>
    new RegExp(`\\b${pattern}\\b`).exec(words)?.groups;
  const today = new Date(now);
  for (const pattern of DATES) {
    const date = find(pattern);
    if (!date) continue;
    const years = date.year
      ? [Number(date.year)]
      : Array.from({ length: YEARS_BACK }, (_, n) => today.getFullYear() - n);
    return years.map((year) => calendarPeriod(year, date.month, date.day));
  }

  const ago = find(AGO);
  if (ago) {
    const unit = DAYS_IN[ago.unit as keyof typeof DAYS_IN];
    const count = Number(ago.count) || NUMBERS.indexOf(ago.count ?? "") + 1 || 1;
    return [daysBack(today, count * unit + Math.floor(unit / 2), count * unit - Math.floor(unit / 2))];
  }
  const recent = find(`(?<which>last|this) ${UNIT}`);
  if (recent) return [recentPeriod(today, recent.unit, recent.which === "last" ? 1 : 0)];
  const weekday = find(`(?:last|on) (?<name>${WEEKDAYS.join("|")})`);
  if (weekday) return [daysBack(today, (today.getDay() - WEEKDAYS.indexOf(weekday.name ?? "") + 7) % 7 || 7)];
  const day = find("(?<name>today|yesterday)");
  return day ? [daysBack(today, day.name === "today" ? 0 : 1)] : [];
}

function calendarPeriod(year: number, monthText: string | undefined, day: string | undefined): TimeRange {
  if (!monthText) return [midnight(year, 0), midnight(year + 1, 0)];
  const month = Number(monthText) ? Number(monthText) - 1 : MONTHS.findIndex((name) => name.startsWith(monthText));
  if (!day) return [midnight(year, month), midnight(year, month + 1)];
  return [midnight(year, month, Number(day)), midnight(year, month, Number(day) + 1)];
}

function recentPeriod(today: Date, unit: string | undefined, back: number): TimeRange {
  const [year, month] = [today.getFullYear(), today.getMonth()];
  if (unit === "year") return [midnight(year - back, 0), midnight(year - back + 1, 0)];
  if (unit === "month") return [midnight(year, month - back), midnight(year, month - back + 1)];
  if (unit === "day") return daysBack(today, back, 0);
  const monday = ((today.getDay() + 6) % 7) + 7 * back;
  return daysBack(today, monday, monday - 6);
}

function daysBack(today: Date, first: number, last = first): TimeRange {
  const [year, month, day] = [today.getFullYear(), today.getMonth(), today.getDate()];
  return [midnight(year, month, day - first), midnight(year, month, day - last + 1)];
}

function midnight(year: number, month: number, day = 1): number {
  return new Date(year, month, day).getTime();
}
