import type { VNode } from "preact";
import type { Marked } from "../../server/marked.ts";

const IN_BACKTICKS = /(`[^`\n]+`)/;

/** Stored text with every character as it is. Search hits are marked, and what stands in backticks is set as code. */
export function MarkedText({ text, highlights = [] }: Partial<Marked> & { text: string }): VNode {
  const pieces = cut({ text, highlights }, text.split(IN_BACKTICKS));
  return (
    <>{pieces.map((piece, index) => (index % 2 ? <code key={index}>{withMarks(piece)}</code> : withMarks(piece)))}</>
  );
}

/** Shares a text's highlights out among its pieces, which together are the whole text. */
function cut({ highlights }: Marked, pieces: string[]): Marked[] {
  let offset = 0;
  return pieces.map((text) => {
    const from = offset;
    offset += text.length;
    const within = highlights.filter(([start, end]) => start < offset && end > from);
    return { text, highlights: within.map(([start, end]) => [start - from, end - from]) };
  });
}

function withMarks({ text, highlights }: Marked): (string | VNode)[] {
  const pieces: (string | VNode)[] = [];
  let copied = 0;
  for (const [start, end] of highlights) {
    if (end <= copied) continue;
    const from = Math.max(start, copied);
    pieces.push(text.slice(copied, from), <mark>{text.slice(from, end)}</mark>);
    copied = end;
  }
  return [...pieces, text.slice(copied)];
}
