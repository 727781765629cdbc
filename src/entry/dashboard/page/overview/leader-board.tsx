import type { VNode } from "preact";
import type { Leaders } from "../../../../store/memory/report.ts";
import { day, grouped } from "../format.ts";
import { MarkedText } from "../parts/marked-text.tsx";
import { Rows } from "../parts/rows.tsx";
import { linkTo } from "../route.ts";

interface Props extends Pick<Leaders, "leaders"> {
  title: string;
  /** What to say when there are none. */
  children: string;
}

export function LeaderBoard({ title, leaders, children }: Props): VNode {
  return (
    <section class="panel">
      <header>
        <h2>{title}</h2>
      </header>
      {leaders.length === 0 ? (
        <p class="footnote">{children}</p>
      ) : (
        <Rows label={title}>
          {leaders.map(({ id, text, count, lastAt }) => (
            <li key={id}>
              <a class="row" href={linkTo("memories", { id })}>
                <span class="times">{grouped(count)}×</span>
                <span class="clamped">
                  <MarkedText text={text} />
                </span>
                <span class="when">{day(lastAt)}</span>
              </a>
            </li>
          ))}
        </Rows>
      )}
    </section>
  );
}
