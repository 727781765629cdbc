import type { Span } from "../text.ts";

export const REDACTED = "[REDACTED]";

/** The mark of an earlier redaction that `position` falls strictly inside. */
export function markAround(text: string, position: number): Span | undefined {
  const from = Math.max(0, position - REDACTED.length + 1);
  const offset = text.slice(from, position + REDACTED.length - 1).indexOf(REDACTED);
  return offset < 0 ? undefined : { start: from + offset, end: from + offset + REDACTED.length };
}

/** Puts one mark in place of each run of overlapping spans. An earlier mark is never cut in two. */
export function redactSpans(text: string, spans: Span[]): string {
  const whole = spans.map(({ start, end }) => ({
    start: markAround(text, start)?.start ?? start,
    end: markAround(text, end)?.end ?? end,
  }));
  let result = "";
  let done = 0;
  for (const { start, end } of whole.sort((a, b) => a.start - b.start)) {
    if (start >= done) result += text.slice(done, start) + REDACTED;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}
