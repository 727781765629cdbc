// The words that are kept of a statement, its clean wording, and its scope.

import { oneLine } from "../../lib/text.ts";
import { anyOf, Pattern, pattern } from "../reader/patterns.ts";
import { EVERY_PROJECT, FROM_NOW_ON } from "../reader/phrasebooks/english.ts";
import { joinPlain } from "../reader/segments.ts";
import { tokenise } from "../reader/tokens.ts";
import { correctTypo } from "../reader/words.ts";
import { findMood } from "./forms.ts";
import { introducesRules, type MemoSpan } from "./memos.ts";
import { isQuestion, OPENER, type Part, type Sentence } from "./sentences.ts";
import { isTool, THIS_TASK } from "./vocabulary.ts";

/** `folder` is as the person named it: a path ("apps/mobile") or only a name ("api"). */
export type Scope = { type: "folder"; folder: string } | { type: "project" } | { type: "global" };

/** A longer statement loses its reason. */
const LONGEST_STATEMENT = 300;
/** A longer one would crowd other rules out of the block, so it waits for the user as a candidate. */
export const LONGEST_RULE = 500;

/** "never do that again", "always run it first" */
const REFERS_BACK =
  /^(?!remember)(?:\S+ ){1,3}?(?:that|this|it|them|those|these)(?:$| (?:again|ever|anymore|way|from now|going|in|first|before|after|mistake)\b)/;
const OPENS_CONDITION = /^(?:and |but )?(?:if|when|whenever|before|after|for|in|on|while|once|every|each|any)\b/;
const OPENS_REQUEST = /^(?:and |so )?(?:now|why|what|how about|can you|could you)\b|^(?:so|and) (?:fix|need) /;
const QUALIFIER = anyOf(
  "unless, except, exceptions?, exempt, until, instead$, ^instead, does not apply, but (?:not|only|if|when)",
);
const PLACE = /(?:in|on|for|to|when|while|if)/;
/** "That's only for prod", "in prod only", "I mean in prod" */
const ONLY_THERE = pattern`^(?!.* this (?:repo|project))(?:(?:(?:that|this|it) (?:is )?(?:only|just)(?: applies)?|only|i mean(?: only)?) ${PLACE} |${PLACE} .{1,40} only$)`;
/** "Docs are fine though", "but you can for hotfixes". "The rest is fine" judges the work instead. */
const ALLOWS_A_CASE = pattern`^(?!(?:the|this|everything|all|tests|it is \w+$)\b)(?:(?:\S+ ){1,6}(?:(?:is|are) (?:still )?(?:fine|ok|okay|allowed)|can go)\b|fine ${PLACE} |(?=but |${PLACE} |.* though$).{0,50}you can(?! start| continue| not))`;

/** All that a statement needs in order to stand alone, without the errands around it. */
export function quoteStatement(sentence: Sentence, stated: Part | MemoSpan): string | undefined {
  const { text, parts } = sentence;
  const before = findIntroduction(sentence, stated);
  if (before === undefined) return undefined;
  const start = "point" in stated ? skipErrands(sentence, stated) : stated.start;
  // A new request goes; a reason goes if it must; a condition never does.
  const later = parts.filter((part) => part.start > stated.start);
  const cuts = later.slice(later.findLastIndex(({ words }) => QUALIFIER.test(words)) + 1);
  const end = ("end" in stated && stated.end) || cuts.find(({ words }) => OPENS_REQUEST.test(words))?.start;
  const reason = cuts.find(({ tokens, contrary }) => contrary || tokens[0]?.role === "because");
  const quotes = [end, reason?.start ?? end]
    .map((each) => text.slice(start, each).replace(/[ ,;(–—-]{1,5}$/, ""))
    .map((words) =>
      oneLine(`${before} ${start ? words.replace(/^(?:and|but|so) /i, "") : words} ${findContinuation(sentence)}`),
    )
    .filter((words) => !words.endsWith(":"));
  return quotes.find((words) => words.length <= LONGEST_STATEMENT) ?? quotes.at(-1);
}

/** Where the rule starts in "fix the build, and always use tabs". */
function skipErrands({ text, parts }: Sentence, rule: Part): number {
  if (REFERS_BACK.test(rule.point)) return 0;
  const earlier = parts.slice(0, parts.indexOf(rule));
  const condition = earlier.findIndex(({ words }) => OPENS_CONDITION.test(words) && !THIS_TASK.test(words));
  const isNewThought = /^(?:and|but|also|so|always|from now on|by the way|btw)\b/.test(rule.words);
  const isErrand = ({ point, words }: Part): boolean =>
    text.length > LONGEST_STATEMENT ||
    THIS_TASK.test(words) ||
    (isNewThought && point.includes(" ") && findMood(point)?.mood === "imperative");
  const last = (condition < 0 ? earlier : earlier.slice(0, condition)).findLastIndex(isErrand);
  return last < 0 ? 0 : (parts[last + 1]?.start ?? 0);
}

/** What has to precede the statement: "" if nothing does, undefined if that is missing. */
function findIntroduction({ text, heading, previous, parts }: Sentence, stated: MemoSpan): string | undefined {
  const governs =
    heading && (OPENS_CONDITION.test(heading.words) || /\b(?:always|never|not|avoid)\b/.test(heading.words));
  if (governs && !introducesRules(heading)) return heading.text;
  if (previous && !previous.previous && ONLY_THERE.test(previous.words)) return previous.text;
  const [first] = parts;
  if (
    !first ||
    stated.start > first.start ||
    text.endsWith(":") ||
    OPENS_CONDITION.test(first.words) ||
    !REFERS_BACK.test(first.point)
  )
    return "";
  return previous && previous.words.split(" ").length > 2 ? previous.text : undefined;
}

/** What has to follow: the list that a colon announces, or an exception, without which the rule would be false. */
export function findContinuation(sentence: Sentence): string {
  const items: string[] = [];
  for (let item = sentence.next; item?.heading === sentence; item = item.next) items.push(item.text);
  if (items.length > 0) return items.join("; ");
  const { next } = sentence;
  const pastReason = /^(?:it|that|this|they|because)\b/.test(next?.words ?? "") ? next?.next : undefined;
  return [next, pastReason].find((other) => other && isException(other))?.text ?? "";
}

function isException(sentence: Sentence): boolean {
  const { words, parts } = sentence;
  // An exception for today leaves the rule as it is, and "pnpm is fine" names what to use instead.
  if (isQuestion(sentence) || THIS_TASK.test(words) || parts[0]?.tokens.slice(0, 1).some(isTool)) return false;
  const isOwnRule = /\b(?:always|never)\b/.test(words);
  return !isOwnRule && [QUALIFIER, ONLY_THERE, ALLOWS_A_CASE].some((shape) => shape.test(words));
}

const OPENERS = new Pattern(pattern`^(?:${OPENER}[,:!.]* +){1,8}(?:remember(?: that| to|[,:])? +)?`.source, "i");
const SIGN_OFF = /(?:[ ,]{1,3}(?:please|thanks|i said|from now on|going forward)){0,3}[ .!,;]{0,20}$/i;

/** The statement as one tidy line: "ugh, nevr push to main!!" is "Never push to main." */
export function tidyWording(text: string): string {
  const corrected = text.replace(
    /`[^`]*`|"[^"]*"|(?<![^\s(])[a-z']+(?![\w/@=-]|\.\w)/gi,
    (word) => correctTypo(word) ?? word,
  );
  const line = corrected.replace(OPENERS.regExp, "").replace(SIGN_OFF, (end) => (end.startsWith(" .") ? " ." : ""));
  const [first] = tokenise(line).tokens;
  // The name of a tool or a path keeps its case.
  const isName = !first || isTool(first) || /[^a-z' ]/i.test(first.text);
  const opening = isName ? line : line.charAt(0).toUpperCase() + line.slice(1);
  return /[\w`"')/]$/.test(opening) ? `${opening}.` : opening || text;
}

/** "Everywhere" means every project only as a label. In "use tabs everywhere" it means all of this one. */
const GLOBAL = anyOf(
  `${EVERY_PROJECT}, (?:no matter|regardless of) (?:the|which|what) (?:repo|project), global (?:rule|memory|claude.md),
  ^(?:(?:${FROM_NOW_ON})\\W? )?(?:globally|everywhere(?=[:,]))`,
);
const FOLDER_PATH = /(?:\.\/)?((?:[\w@-]+\/)+[\w-]*)(?![\w./*-])/;
const FOLDER = pattern`(?:the )?(?:${FOLDER_PATH}|(?!this |that |the |an? |same |every |each |any |new |\w+ own )([\w@/-]+) (?:package|folder|directory|dir|workspace|app|service|crate|module)\b)`;
/** Where a rule holds, unlike where something goes ("put tests in test/") or what is protected ("never edit files in dist/"). */
const IN_FOLDER = [
  pattern`(?:^|, )(?:in|inside|within|under|for) ${FOLDER}`,
  pattern`^${FOLDER} (?:only |always |never )?(?:uses?|follows|should|must)\b`,
  pattern`\b(?:use|run|using) (?!.*\b(?:files?|scripts?|helpers?|config)\b).{1,60}? (?:in|inside|within|under|for) ${FOLDER}(?:$|,)`,
];

export function findScope(wording: string, { words }: Sentence): Scope {
  if (GLOBAL.test(words)) return { type: "global" };
  const plain = joinPlain(tokenise(wording).tokens);
  const [, path, name] = IN_FOLDER.map((form) => form.exec(plain)).find(Boolean) ?? [];
  const folder = (path ?? name)?.replace(/\/$/, "");
  if (!folder) return { type: "project" };
  const at = wording.toLowerCase().indexOf(folder);
  return { type: "folder", folder: at < 0 ? folder : wording.slice(at, at + folder.length) };
}
