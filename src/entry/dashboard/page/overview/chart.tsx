import type { VNode } from "preact";
import type { DayCount } from "../../../../store/memory/report.ts";
import { grouped } from "../format.ts";
import { FAMILIES } from "../memories/labels.tsx";
import { ceilingOver, type Period, periodsOf } from "./periods.ts";

export function Chart({ learned }: { learned: DayCount[] }): VNode {
  const { unit, periods } = periodsOf(learned);
  const ceiling = ceilingOver(Math.max(...periods.map(({ total }) => total)));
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
