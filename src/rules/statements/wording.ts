// Chooses the words to keep: all that a rule needs to stand alone, and no errand that was only for today.
import { oneLine } from "../../lib/text.ts";
import type { Clause } from "./clauses.ts";
import { formOf } from "./forms.ts";
import { dictatesList, type Span } from "./memos/dictation.ts";
import { exceptionAfter, QUALIFIER, scopeBefore } from "./neighbours/exceptions.ts";
import { anyOf, pattern } from "./phrases.ts";
import type { Sentence } from "./reading.ts";
import { SHRUG, THIS_TASK } from "./vocabulary.ts";

const LONGEST_STATEMENT = 300;

const PRONOUN = /(?:that|this|it|them|those|these|so)/;
const AFTER_PRONOUN = anyOf(
  "again, ever, anymore, like, way, from now, going, in, next time, first, before, after, without, unless",
);
/** "never do that again", "always run it first". */
const REFERS_BACK = pattern`^(?!remember|make this an? )(?:\S+ ){1,3}?(?:${PRONOUN}(?:$| ${AFTER_PRONOUN})|(?:that|this|the same) mistake)`;
const OPENS_CONDITION = /^(?:and |but )?(?:if|when|whenever|before|after|for|in|on|while|once|every|each|any)\b/;
const GOVERNS_LIST = pattern`${OPENS_CONDITION}|\b(?:always|never|not|avoid)\b`;
const OPENS_NEW_THOUGHT = /^(?:and|but|also|so|always|from now on)\b/;
const OPENS_NEW_REQUEST = /^(?:and |so )?(?:now|why|what|how about|can you|could you)\b/;
const ACTS_ON_ONE_THING = /^\S+ (?:the|this|that|my|our) /;
const STATES_NEED = /,? and (?:I )?(?:need|want|would like) (?:an?|the|you|to|some|help)\b.*/;
const OPENS_REASON = /^(?:and )?(?:so|because|since|as|coz|otherwise)\b/;

/** The text of a statement, or nothing if it cannot be made both short and whole. */
export function wordingOf(sentence: Sentence, stated: Clause | Span): string | undefined {
  const start = "core" in stated ? startOf(sentence, stated) : stated.start;
  const before = introductionTo(sentence, stated);
  if (before === undefined) return undefined;
  const ends = "end" in stated && stated.end ? [stated.end] : endsOf(sentence, stated.start);
  const opening = before || (scopeBefore(sentence)?.text ?? "");
  return ends
    .map((end) => oneLine(`${opening} ${excerpt(sentence.text, start, end)} ${continuationOf(sentence)}`))
    .find((text) => text.length <= LONGEST_STATEMENT && !text.endsWith(":"));
}

/** A role without the errand that follows it: "I'm a tester; fix the login form". */
export function wordingOfRole(sentence: Sentence, role: Clause): string | undefined {
  const errand = sentence.clauses.find(({ start, core }) => {
    return start > role.start && formOf(core)?.name === "order" && ACTS_ON_ONE_THING.test(core);
  });
  const wording = wordingOf(sentence, errand ? { start: startOf(sentence, role), end: errand.start } : role);
  return wording?.replace(STATES_NEED, "");
}

function excerpt(text: string, start: number, end: number): string {
  const words = text.slice(start, end).replace(/[ ,;(–—-]{1,5}$/, "");
  return start > 0 ? words.replace(/^(?:and|but|so) /i, "") : words;
}

/** Skips the errands before a rule: "fix the build, and always use tabs". */
function startOf({ text, clauses }: Sentence, rule: Clause): number {
  if (REFERS_BACK.test(rule.core)) return 0;
  const earlier = clauses.slice(0, clauses.indexOf(rule));
  const condition = earlier.findIndex(({ words }) => OPENS_CONDITION.test(words) && !THIS_TASK.test(words));
  const isErrand = ({ core, words }: Clause): boolean =>
    text.length > LONGEST_STATEMENT ||
    THIS_TASK.test(words) ||
    (OPENS_NEW_THOUGHT.test(rule.words) && formOf(core)?.name === "order");
  const lastErrand = (condition < 0 ? earlier : earlier.slice(0, condition)).findLastIndex(isErrand);
  return lastErrand < 0 ? 0 : (clauses[lastErrand + 1]?.start ?? 0);
}

/** Where a statement may end, best first. A new request goes; a reason goes if it must; a condition never does. */
function endsOf({ text, clauses }: Sentence, from: number): number[] {
  const later = clauses.filter(({ start }) => start > from);
  const cuts = later.slice(later.findLastIndex(({ words }) => QUALIFIER.test(words)) + 1);
  const end = cuts.find(({ words }) => OPENS_NEW_REQUEST.test(words))?.start ?? text.length;
  const spare = cuts.filter(
    ({ start, words, core }) => start < end && (OPENS_REASON.test(words) || formOf(core)?.weight),
  );
  return [end, ...spare.map(({ start }) => start).reverse()];
}

/** What has to precede the statement: "" if nothing does, undefined if that is missing. */
function introductionTo({ text, heading, previous, clauses }: Sentence, stated: Clause | Span): string | undefined {
  if (heading && GOVERNS_LIST.test(heading.words) && !dictatesList(heading.lowered)) return heading.text;
  const clause = clauses.find(({ start, core }) => start >= stated.start && core);
  if (!clause || !REFERS_BACK.test(clause.core) || OPENS_CONDITION.test(clause.words)) return "";
  if (text.endsWith(":") || clauses.some(({ start, core }) => start < clause.start && core.includes(" "))) return "";
  return previous && previous.words.split(" ").length > 2 && !SHRUG.test(previous.words) ? previous.text : undefined;
}

/** What has to follow: an exception in the next sentence, or the list that a colon announces. */
function continuationOf(sentence: Sentence): string {
  const items: string[] = [];
  for (let item = sentence.next; item?.heading === sentence; item = item.next) items.push(item.text);
  if (items.length) return items.join("; ");
  return exceptionAfter(sentence)?.text ?? "";
}
