// Tells what a person typed from what they pasted, where the client has not marked it.
import { anyOf, pattern } from "./patterns.ts";

// Hardly anyone types more than this, so the middle of longer prose may be a paste.
const TYPED_CHARACTERS = 8000;
/** Of a longer prompt only the ends are read, since a hook is waiting. */
export const READ_CHARACTERS = 100_000;
const PASTED = "\0";

const OPENING_TAG = /^\s*<([a-z][\w-]*)(?: [^<>]*)?>\s*$/i;
const HEADING = /^#{1,6} \S|^\*\*[^*]{3,120}\*\*:?$/;

/** A prompt that was copied from the terminal to be sent again brings the terminal's glyph along. */
const PROMPT_GLYPH = /^❯\s+(?=[a-z])/i;
const QUOTED_LINE = /^\s*(?:>|[│┃|⎿⏺●❯✓✔✗✘⚠├└]|\$ )/;
const TIMESTAMP = /\[?\d{2,4}[-:/]\d\d[-:/]\d\d/;
const LOGGER_NAME = /\[(?!REDACTED|Image|[ x]\])[^\]]{1,40}\]/;
const LOG_LEVEL = /(?:npm )?(?:INFO|WARN|WARNING|ERROR|ERR|DEBUG|FATAL|FAIL)\b/;
const LOG_LINE = pattern`^\s*(?:${TIMESTAMP}|${LOGGER_NAME}|${LOG_LEVEL})`;
const DIAGNOSTIC =
  /^\s*(?:\w*(?:error|exception)|warning|warn|info|hint|fatal|remote|at \S+|\S+\.\w+:\d+)(?::| \()|^npm (?:warn|error)/i;
const OPENS_AS_CODE = /^\s*(?:\/\/|\/\*|\*\/|<!--|"""|[{}]|"[^"]+": |@@ |diff --git|\d+[→\t])/;
const ENDS_AS_CODE = /(?:[{}]|\);)\s*$/;
const INDENTED = /^(?: {4}|\t)\s*(?![-*\d\s])/;
const CODE_LINE = pattern`${OPENS_AS_CODE}|${ENDS_AS_CODE}|${INDENTED}`;
const TURN_OF_ANOTHER = /^\s*(?:assistant|system|claude|ai|bot|reviewer|copilot|human|user):\s/i;
const MACHINE_LINES = [QUOTED_LINE, LOG_LINE, DIAGNOSTIC, CODE_LINE, TURN_OF_ANOTHER];

const SOURCE = anyOf(`
  logs?, output, errors?, trace(?:back)?, messages?, e-?mail, review, comments?, feedback, response, reply, answer, prompt,
  text, article, post, docs?, readme, spec, issue, ticket, report, transcript, notification, summary, plan, file, contents?`);
const REPORTS = anyOf(
  "says?, said, wrote, writes, reads, states, replied, commented, suggested, suggests, prints, got, sent me",
);
const HANDLES = anyOf("translate, summari[sz]e, proofread, rewrite, rephrase, look at, what do you think");
const PRESENTS = anyOf("here(?: is|'s| are), this is, below, following, from, see, read, check, write, this, these");
const SOMEONE_REPORTS = pattern`(?<!\bi (?:\w+ |have to )?|\bwe )${REPORTS}.{0,20}`;
const PRESENTS_SOURCE = pattern`${PRESENTS}.{0,40}${SOURCE}.{0,30}|^${SOURCE}`;
const INTRODUCES_PASTE = pattern`(?:${SOMEONE_REPORTS}|${HANDLES}.{0,40}|${PRESENTS_SOURCE}):(?: |$)`;
const COPY = anyOf("text, title, headline, heading, tagline, slogan, label, copy, caption, string, example");
const INTRODUCES_COPY = pattern`${COPY}(?: to| with| should (?:be|say|read))?:(?: |$)`;
const OWN_RULES =
  /\b(?:rules?|conventions?|preferences?|remember|memory|claude\.md|agents\.md|from now on|always|never)\b/;
const TEMPLATE =
  /^\W*(?:you are (?:an?|the) |your (?:task|job|role|goal) is|implement the following plan|(?:high|medium|low) severity$)/i;

const OWN_VOICE =
  /^(?:also|btw|by the way|and|oh|ok|anyway|from now on|going forward|remember|one more thing|p\.?s)\b/i;
// Shorter than this, a text that starts with "#" is a note and not a document.
const SHORTEST_DOCUMENT = 600;

/** How far the paste at hand reaches. Prose, unlike a log, has no visible end. */
type Paste = "none" | "announced" | "paragraph" | "rest" | "document";

/** The lines of a prompt, less code, logs, quotations and pasted documents. */
export function ownLines(text: string): string[] {
  return sortLines(text).own;
}

/**
 * `doubtful` lines may be typed or pasted, and nothing tells which: those under Markdown headings, and the middle of
 * very long prose.
 */
export function sortLines(text: string): { own: string[]; doubtful: string[] } {
  const [start, , end] = splitEnds(withoutFences(text.replaceAll(PASTED, "")).trim(), READ_CHARACTERS);
  const typed = (end ? `${start}\n${end}` : start).replace(PROMPT_GLYPH, "");
  const lines = withoutTaggedBlocks(typed.split(/\r\n|[\n\r]/));
  const headings = lines.filter((line) => HEADING.test(line)).length;
  const isDocument = headings > (typed.length < SHORTEST_DOCUMENT ? 1 : 0);
  const lastParagraph = lines.findLastIndex((line) => !line.trim()) + 1;
  const own: string[] = [];
  const underHeadings: string[] = [];
  let paste = "none" as Paste;

  for (const [position, line] of lines.entries()) {
    if (!line.trim()) {
      if (paste === "paragraph") paste = "none";
      own.push("");
      continue;
    }
    const isMachines = line === PASTED || MACHINE_LINES.some((shape) => shape.test(line));
    if ((paste === "rest" || paste === "document") && position === lastParagraph && OWN_VOICE.test(line))
      paste = "none";
    if (paste === "announced") paste = line === PASTED ? "none" : isMachines ? "paragraph" : "rest";
    if (TEMPLATE.test(line)) paste = "rest";
    else if (isDocument && HEADING.test(line)) paste = paste === "paragraph" || paste === "rest" ? "rest" : "document";
    if (paste === "document" && !isMachines) underHeadings.push(line);
    if (isMachines || paste !== "none") continue;

    const end = findIntroductionEnd(line);
    own.push(line.slice(0, end));
    if (end !== undefined) paste = line.slice(end).trim() ? "paragraph" : "announced";
  }
  const [head, middle, tail] = splitEnds(own.join("\n"), TYPED_CHARACTERS);
  return {
    own: unwrapped(middle ? `${head}\n${tail}`.split("\n") : own).filter(Boolean),
    doubtful: unwrapped([...middle.split("\n"), ...underHeadings]).filter(Boolean),
  };
}

/** Replaces each fenced block by one marker line. An unclosed fence runs to the end. */
function withoutFences(text: string): string {
  const mark = (code: string): string => (code.includes("\n") ? `\n${PASTED}\n` : `\`${code}\``);
  return text
    .split(/```|^~~~/m)
    .map((piece, position) => (position % 2 ? mark(piece) : piece))
    .join("");
}

/** Drops the lines from a tag that stands alone on its line to its closing tag. */
function withoutTaggedBlocks(lines: string[]): string[] {
  let closer: string | undefined;
  return lines.flatMap((line) => {
    if (closer) {
      if (line.includes(closer)) closer = undefined;
      return [];
    }
    const tag = OPENING_TAG.exec(line)?.[1];
    closer = tag && `</${tag}>`;
    return tag ? PASTED : line;
  });
}

/** Two ends that have at most `most` characters together, and what lies between them. */
function splitEnds(text: string, most: number): [head: string, middle: string, tail: string] {
  if (text.length <= most) return [text, "", ""];
  // The cuts fall between sentences, since a part of one could mean something else.
  const head = /^.*(?:\n|[.!?] )/s.exec(text.slice(0, most / 2))?.[0] ?? "";
  const tail = /(?:\n|[.!?] )(.*)/s.exec(text.slice(-most / 2))?.[1] ?? "";
  return [head, text.slice(head.length, text.length - tail.length), tail];
}

/** Where a line such as "the reviewer wrote:" hands over to someone else's words. */
function findIntroductionEnd(line: string): number | undefined {
  if (!line.includes(":")) return undefined;
  const lowered = line.toLowerCase();
  const match = INTRODUCES_PASTE.exec(lowered) ?? INTRODUCES_COPY.exec(lowered);
  if (!match) return undefined;
  const end = match.index + match[0].length;
  return OWN_RULES.test(lowered.slice(Math.max(0, match.index - 30), end)) ? undefined : end;
}

const LINKING_WORD = anyOf(`
  the, an?, to, of, and, or, in, on, for, with, without, from, by, than, before, after, unless, should, must, will, is,
  are, not, always, never`);
const UNFINISHED = pattern`(?:,|${LINKING_WORD})$`;
const FILLS_A_LINE = /^.{70,100}$/;
const STARTS_AFRESH = /^(?:always|never|also|don'?t|from now on|remember|please)\b/;

/** Rejoins sentences that an editor or a terminal broke across lines. */
function unwrapped(lines: string[]): string[] {
  const joined: string[] = [];
  let previous = "";
  for (const line of lines.map((each) => each.trim())) {
    const wasCut = UNFINISHED.test(previous) || (FILLS_A_LINE.test(previous) && !STARTS_AFRESH.test(line));
    joined.push(wasCut && /^[a-z]/.test(line) ? `${joined.pop()} ${line}` : line);
    previous = line;
  }
  return joined;
}
