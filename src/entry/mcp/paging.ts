// Cuts a tool's text into pages that fit the client's limit.
import { LcmError } from "../../lib/errors.ts";

/** Even at a token a character, as in Chinese, a page stays under the client's limit of 25,000 tokens. */
const PAGE_CHARACTERS = 16_000;

/** One page of a long text, which says how to get the next. It reads no more pieces than it needs. */
export function pageText(pieces: Iterable<string>, offset = 0): string {
  let read = 0;
  let page = "";
  for (const piece of pieces) {
    page += piece.slice(Math.max(0, offset - read), Math.max(0, offset - read + PAGE_CHARACTERS + 1));
    read += piece.length;
    if (page.length > PAGE_CHARACTERS) {
      const shown = page.slice(0, PAGE_CHARACTERS).replace(/[\ud800-\udbff]$/, "");
      return `${shown.toWellFormed()}\n[There is more. Call again with offset=${offset + shown.length}.]`;
    }
  }
  if (offset > 0 && !page) throw new LcmError(`The offset ${offset} is past the end: there are ${read} characters.`);
  return page.toWellFormed();
}
