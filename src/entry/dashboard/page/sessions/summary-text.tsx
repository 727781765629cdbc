import type { VNode } from "preact";
import type { Marked } from "../../server/marked.ts";
import { cut, MarkedText } from "../parts/marked-text.tsx";

/** As in "Asked: " and "Files: ". */
const LABEL = /^[A-Z][a-z]{2,10}: /;
const AFTER_LINE = /(?<=\n)/;

/** A summary a line at a time, with the lines' labels in the margin. */
export function SummaryText(summary: Marked): VNode {
  return (
    <>
      {cut(summary, summary.text.split(AFTER_LINE)).map((line, index) => {
        const [label = ""] = LABEL.exec(line.text) ?? [];
        const [, rest = line] = cut(line, [label, line.text.slice(label.length)]);
        return (
          <p key={index} class={label ? "text labelled" : "text"}>
            {label && <span class="when">{label.replace(":", "")}</span>}
            <span>
              <MarkedText {...rest} />
            </span>
          </p>
        );
      })}
    </>
  );
}
