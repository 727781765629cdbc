// Tells a person's words from the tags and notices that a client, or lcm, has put among them.
import { NOTICE_PREFIX } from "../domain/injected.ts";

const NOTICE_LINE = new RegExp(`^.{0,60}?\\b${NOTICE_PREFIX}.*$`, "gm");

/** Removes the lines that lcm showed the user, which come back when they are pasted or a prompt is undone. */
export function withoutNotices(text: string): string {
  return text.replace(NOTICE_LINE, "").trim();
}

/**
 * Removes each `<tag>…</tag>` of the given tags, in linear time. One that is never closed runs to the end. The client
 * puts its own at the start of a line, so `keepInline` keeps what a person typed within a sentence.
 */
export function withoutElements(text: string, tags: readonly string[], { keepInline = false } = {}): string {
  if (!text.includes("<")) return text;
  // A tag in backticks is being talked about. So is one that is neither closed nor at the start of its line.
  const opening = new RegExp(`(?<!\`)<(${tags.join("|")})(?: [^<>\\n]{0,200})?>`, "g");
  const unclosed = new Set<string>();
  let kept = "";
  let position = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const tag = match[1] as string;
    const isInline = match.index > position && text[match.index - 1] !== "\n";
    if (isInline && keepInline) continue;
    const closing = unclosed.has(tag) ? -1 : text.indexOf(`</${tag}`, opening.lastIndex);
    if (closing < 0) unclosed.add(tag);
    if (closing < 0 && isInline) continue;
    kept += `${text.slice(position, match.index)}\n`;
    position = (closing >= 0 && text.indexOf(">", closing) + 1) || text.length;
    opening.lastIndex = position;
  }
  return kept + text.slice(position);
}

/** The text inside the first `<tag>…</tag>`. */
export function elementText(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + tag.length + 2, end);
}

/** The name of the tag that the text starts with. */
export function leadingTag(text: string): string | undefined {
  return /^<([\w-]{1,40})[ >]/.exec(text.trimStart())?.[1];
}
