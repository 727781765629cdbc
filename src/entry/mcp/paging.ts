// Cuts a tool's result into pages that fit the client's limit.
import * as z from "zod";
import { LcmError } from "../../lib/errors.ts";
import type { Found } from "../../search/search.ts";
import type { ToolResult } from "./tool.ts";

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

/** In bytes, so that Chinese too stays well under the client's limit of 25,000 tokens. */
const PAGE_BYTES = 40_000;
const MAX_SOURCES = 10;

/** The arguments that lcm_search and lcm_grep share. */
export const SEARCH_FILTERS = {
  limit: z.int().min(1).optional(),
  offset: z.int().min(0).optional().describe("the last page's nextOffset"),
  sessionId: z.string().optional(),
  since: z.string().optional().describe("2026-03-14, an ISO time, 7d, last tuesday"),
  until: z.string().optional(),
};

/** No page holds more, so a larger limit would only cost time. */
const MAX_RESULTS = 100;

/** Runs a search, and gives as much of its result as fits one page. `nextOffset` leads to the rest. */
export function pageResults<Options extends { limit?: number; offset?: number }>(
  options: Options,
  find: (options: Options) => Found,
): ToolResult {
  const found = find({ ...options, limit: options.limit && Math.min(options.limit, MAX_RESULTS) });
  const promoted = found.promoted.map((memory) => ({ ...memory, sources: memory.sources.slice(-MAX_SOURCES) }));
  let page: Found = { ...found, promoted };
  let count = Math.max(promoted.length, found.episodic.length);
  while (count > 1 && Buffer.byteLength(JSON.stringify(page)) > PAGE_BYTES) {
    count -= 1;
    const nextOffset = (options.offset ?? 0) + count;
    page = { promoted: promoted.slice(0, count), episodic: found.episodic.slice(0, count), nextOffset };
  }
  return { text: JSON.stringify(page), data: page };
}
