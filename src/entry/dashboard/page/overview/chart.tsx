import type { VNode } from "preact";
import type { DayCount } from "../../../../store/memory/report.ts";
import { day, grouped, month } from "../format.ts";
import { FAMILIES, FAMILY_OF, type Family } from "../memories/labels.tsx";

export function Chart({ learned }: { learned: DayCount[] }): VNode {
  const { unit, periods } = groupIntoPeriods(learned);
  const ceiling = roundUpForScale(Math.max(...periods.map(({ total }) => total)));
  const totalOf = (family: keyof Period["counts"]): number =>
    periods.reduce((sum, { counts }) => sum + (counts[family] ?? 0), 0);
  const inWords = periods.filter(({ total }) => total).map(({ label, total }) => `${label}: ${total}`);
  const ticks = [periods[0], periods[Math.floor(periods.length / 2)], periods.at(-1)];
  return (
    <section class="panel">
      <header>
        <h2>Learned each {unit}</h2>
        <ul class="legend">
          {FAMILIES.filter(({ family }) => totalOf(family)).map(({ family, label }) => (
            <li key={family} class={`label ${family}`}>
              {label} <span class="times">{grouped(totalOf(family))}</span>
            </li>
          ))}
        </ul>
      </header>
      <div class="chart" role="img" aria-label={`Memories learned each ${unit}. ${inWords.join("; ")}`}>
        <div class="scale">
          {[ceiling, ceiling / 2, 0].map((value) => (
            <span key={value}>{grouped(value)}</span>
          ))}
        </div>
        <div class="bars">
          {periods.map((period) => (
            <Bar key={period.label} period={period} ceiling={ceiling} />
          ))}
        </div>
        <div class="dates">
          {ticks.map((period) => (
            <span key={period?.label}>{period?.label}</span>
          ))}
        </div>
      </div>
    </section>
  );
}

function Bar({ period: { label, counts }, ceiling }: { period: Period; ceiling: number }): VNode {
  const parts = FAMILIES.map((entry) => ({ ...entry, count: counts[entry.family] ?? 0 })).filter(({ count }) => count);
  return (
    <div class="bar" title={[label, ...parts.map((part) => `${part.label}: ${grouped(part.count)}`)].join("\n")}>
      {parts.map(({ family, count }) => (
        <span key={family} class={family} style={{ height: `${(100 * count) / ceiling}%` }} />
      ))}
    </div>
  );
}

interface Period {
  label: string;
  counts: Partial<Record<Family, number>>;
  total: number;
}

interface Unit {
  name: string;
  /** The start of the period that is `ago` periods before a date's own. */
  start(date: Date, ago: number): Date;
  label(start: Date): string;
}

const FEWEST_BARS = 14;
const MOST_BARS = 60;

const daysBefore = (date: Date, days: number): Date =>
  new Date(date.getFullYear(), date.getMonth(), date.getDate() - days);
const daysSinceMonday = (date: Date): number => (date.getDay() + 6) % 7;

const DAYS: Unit = { name: "day", start: daysBefore, label: day };
const WEEKS: Unit = {
  name: "week",
  start: (date, ago) => daysBefore(date, daysSinceMonday(date) + 7 * ago),
  label: day,
};
const MONTHS: Unit = {
  name: "month",
  start: (date, ago) => new Date(date.getFullYear(), date.getMonth() - ago),
  label: month,
};

/** Adds days up into the shortest periods that fit in a chart. The last is the one in which lcm last learned. */
function groupIntoPeriods(learned: DayCount[]): { unit: string; periods: Period[] } {
  // Without a time of day, the date would be read as UTC.
  const dated = learned.map((entry) => ({ ...entry, date: new Date(`${entry.day}T00:00`) }));
  const first = dated[0]?.date ?? new Date();
  const last = dated.at(-1)?.date ?? first;
  const unit = [DAYS, WEEKS].find(({ start }) => start(last, MOST_BARS - 1) <= first) ?? MONTHS;

  const periods = new Map<number, Period>();
  for (let ago = 0; ago < MOST_BARS; ago++) {
    const start = unit.start(last, ago);
    periods.set(start.getTime(), { label: unit.label(start), counts: {}, total: 0 });
    if (start <= first && periods.size >= FEWEST_BARS) break;
  }
  for (const { date, kind, count } of dated) {
    const period = periods.get(unit.start(date, 0).getTime());
    if (!period) continue;
    period.counts[FAMILY_OF[kind]] = (period.counts[FAMILY_OF[kind]] ?? 0) + count;
    period.total += count;
  }
  return { unit: unit.name, periods: [...periods.values()].reverse() };
}

/** A round, even number that is at least `highest`, so that the line half way up is a whole number too. */
function roundUpForScale(highest: number): number {
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(highest / 2)));
  return Math.ceil(highest / step) * step;
}
