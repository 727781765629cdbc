// What the person asks outright to have kept ("add to CLAUDE.md: …", "new rule: …"), or to have dropped ("forget what I said…").

import { anyOf, Pattern, pattern } from "../reader/patterns.ts";
import { THIS_PROJECT } from "../reader/phrasebooks/english.ts";
import { findMood } from "./forms.ts";
import type { Part, Sentence } from "./sentences.ts";
import { EXPERIMENT, FOR_GOOD, isTool, PRODUCT } from "./vocabulary.ts";

/** Offsets in a sentence. */
export interface MemoSpan {
  start: number;
  end?: number;
}

const NOTES_FILE =
  /(?:claude|agents?|gemini)(?:\.local)?[. -]?md|cursor ?rules?|(?:your|project|global) (?:memory|rules|instructions)|(?<=(?:to|as a) )memory(?=:| that)/;
/** "Did you add…" asks, and "the installer should add…" describes the product. */
const WRITE =
  /(?<!(?:not|n['’]t|never|did you|(?<!we |you )should) )\b(?:add|put|note|save|write|record|update|edit|document|mention|remember|said|create|make sure)\b/;
const SAYING =
  /:| [-–—]|,? (?:that(?! (?:is|are|was|file)\b)|(?:to say|saying|says|mentions?|to mention)(?: that)?)|,? (?:so (?:that )?|to |about )?(?=(?:(?:you|we) )?(?:always|never|not) )|,? so (?:that )?(?=you .{1,60} (?:every|each) )/;
/** "… and add a note", "… to tell the agent" */
const ASIDE =
  /,? (?:(?:and add|with) an? (?:note|rule|line|instruction)|(?:and|or) (?:the )?(?:readme|\S+\.md)|to (?:tell|remind) (?:the agent|you\w*|claude))/;
const caseless = ({ source }: Pattern): Pattern => new Pattern(source, "i");
/** The dictated words are cut from the sentence as typed, so these two match that and not its plain words. */
const DICTATED_AFTER = caseless(
  pattern`${WRITE}(?:.{0,60}?${NOTES_FILE}(?: file)?${ASIDE}?${SAYING} ?| a rule (?:to|that) (?=(?:(?:you|we) )?(?:always|never) ))`,
);
const DICTATED_BEFORE = caseless(
  pattern`(${WRITE} (?:an? (?:rule|note) (?:that|to) |(?:\w+ ){0,2}["“](?=\S+ |x{8})))(.{10,}?)["”]? (?:to|in|into) (?:the )?@?${NOTES_FILE}`,
);
const KEEP_THAT = pattern`${WRITE} (?:this|that|it) (?:\w+ ){0,2}?(?:to|in|into) (?:\S+ ){0,2}?@?${NOTES_FILE}|^(?:please )?remember (?:this|that)$|make (?:this|that) (?:an? )?(?:rule|standard|habit)`;
/** "New rule: …", "Code standard: …", "From now on, …", "Our convention is …" */
const LABEL = pattern`^(?:(?:also|and|but|so|please|ok|btw|again)[,:]? ){0,2}(?:(?:(?:\w+ ){0,2}(?:(?:new|general|ground|house|golden|hard|standing|project|team|cod\w+) (?:rule|convention|preference|standard|order|item|instruction)s?)|remember(?: this)?|note for (?:later|next time)|for (?:the )?future(?: reference)?)(?::|$)|${FOR_GOOD}|(?:our|my) (?:convention|policy|rule) is|${anyOf(THIS_PROJECT)}(?=,? (?:all|every|we (?!have|need|are|want|should|will|can|\w+ed\b))))`;
/** News, a question, or an edit to the file rather than a line for it. */
const NOTHING_TO_KEEP = anyOf(`
  ^(?:what|how|why|does|should|i will|this|that|it|these|they|there|remove|delete|fix|add|update|(?:document|describe|explain|reflect|list)s?),
  (?:is|are) (?:still )?(?:failing|broken|not working|down|done|open|wrong), worked, (?:was|were) \\w+ed, (?:this|these|that) again, (?:this|these) in`);
/** "Remember that staging lives at stage.example.com" */
const REMEMBER_THAT =
  /^(?:please |i want you to )?(?:remember|do not forget)(?: that|,)? (?!(?:to|it|this|that|i|we|you|how|when)\b)((?:\S+ ){1,5}?(?:is|are|uses?|needs?|runs?|lives?|goes|go|owns?) .+)/;
const ADDRESS = /(?<!(?:error|bug) is)(?: at| in| on) (?:https?:|\S*[\w.][./]\w)/;

/** The words of a sentence that it, its heading or the next sentence asks to have kept. */
export function findMemo(sentence: Sentence): MemoSpan | undefined {
  const { masked, words, parts, heading, previous, next } = sentence;
  if (next?.heading === sentence) return undefined;
  if (heading && (introducesRules(heading) || /^(?:always|never)$/.test(heading.words))) return keepIfWorthIt(words, 0);
  const label = LABEL.exec(words)?.[0];
  if (label)
    return PRODUCT.test(words)
      ? undefined
      : keepIfWorthIt(words.slice(label.length).replace(/^[,: ]+(?:add|update)?/, ""), 0);

  const [, fact] = REMEMBER_THAT.exec(words) ?? [];
  // Beside a request, a reminder is mostly background for it, unless it gives an address.
  if (
    fact &&
    !PRODUCT.test(fact) &&
    (ADDRESS.test(fact) ||
      (!previous && !next && (/ that /.test(words) || parts.some(({ tokens }) => tokens.some(isTool)))))
  )
    return keepIfWorthIt(fact, 0);

  if (/md\b|rule|memory|instructions/.test(words)) {
    const before = DICTATED_BEFORE.exec(masked);
    const start = before ? before.index + (before[1]?.length ?? 0) : 0;
    if (before) return { start, end: start + (before[2]?.length ?? 0) };
    const after = DICTATED_AFTER.exec(masked);
    const end = after ? after.index + after[0].length : 0;
    if (after && end < masked.length) return keepIfWorthIt(masked.slice(end).toLowerCase(), end);
  }
  if (!/md\b|rule|memory|instructions|remember|make th/.test(`${words} ${next?.words}`)) return undefined;
  const request = parts.find((part) => KEEP_THAT.test(part.words));
  if (!request && !(next && KEEP_THAT.test(next.words))) return undefined;
  const said = request ? parts.slice(0, parts.indexOf(request)) : parts;
  const isKeepable = ({ point }: Part): boolean =>
    (findMood(point)?.mood ?? "imperative") !== "imperative" ||
    /\b(?:each|every|whenever|(?:before|after|when) \w+ing)\b/.test(point);
  return said.some(isKeepable) ? { start: 0, end: request?.start } : undefined;
}

/** Whether a line that ends in a colon says to keep the items under it. */
export function introducesRules({ masked, words }: Sentence): boolean {
  return LABEL.exec(words)?.[0] === words || (DICTATED_AFTER.test(masked) && !words.startsWith("update"));
}

function keepIfWorthIt(words: string, start: number): MemoSpan | undefined {
  return /\S \S|x{8}/.test(words) && !NOTHING_TO_KEEP.test(words) ? { start } : undefined;
}

const WITHDRAWS =
  /^(?:forget|drop|scrap|remove|delete|disregard|scratch) (?:the|that|my) (?:old )?rule\b|^(?:forget|drop|scrap|disregard|ignore|scratch|never mind) (?:what|everything) i (?:said|told you) (?:earlier |before )?about |^(?:forget(?: about)?|drop|scrap|scratch|disregard) (?:the|that|my) (?:\S+ ){1,3}rule$|^the rule .{1,80} no longer applies$/;
const GRANTS =
  /^(?:you (?:can|may)|feel free to|(?:it is|you are|we are) (?:now )?(?:fine|ok|okay|allowed|free) to) (?!not|see|click)|^(?!(?:it|this|that|they|everything|all|i|we|you|if|the|my)\b)(?:\S+ ){1,6}(?:is|are) (?:now )?(?:fine|ok|okay|allowed|optional|no longer (?:banned|forbidden))/;
const WAIVES =
  /^(?:(?:you|we) (?:no longer|do not) (?:need|have) to|no need to) |(?:is|are) (?:no longer|not) (?:required|needed|necessary)/;
const SWITCHES =
  /^(?:we|i) (?:have |are )?(?:(?:switched|moved|migrated|went|gone)(?: back)? to|back (?:on|to)|(?:use|using) \S+ (?:now|again)$)/;
const MOVES_PORT = /^the (?:\w+ ){1,3}(?:runs on port|port is) \d+ now$/;
const HAS_ENDED = anyOf(
  "any ?more, no longer, these days, i take (?:that|it) back, scratch that, changed my mind, forget that rule",
);
/**
 * "You can push now" and "looks good, it's fine to merge now" only say that the moment has come. "You can push to main
 * now" names a place, which a rule may have forbidden.
 */
const GO_AHEAD = anyOf(`
  go ahead, looks? (?:good|great|fine), lgtm, (?:is|are) green, (?:it|them) (?:now|to|again),
  (?:you can|you may|feel free to) (?:now )?(?:force )?(?:push|commit|merge|rebase|deploy|publish|release|run|install|delete)(?!.* without| (?:directly |straight )?(?:to|on|into) )`);

/**
 * The part of a sentence that takes a rule back. It is `tentative` when no word says that the change lasts:
 * "it's fine to push to main now" may mean this once.
 */
export function findRetraction({ words, parts, previous }: Sentence): { part: Part; tentative: boolean } | undefined {
  const lasts = FOR_GOOD.test(words) || HAS_ENDED.test(`${previous?.words}. ${words}`);
  for (const part of parts) {
    const point = part.point.replace(/^i (?:changed my mind|take that back), /, "");
    if (WITHDRAWS.test(point) || (lasts && (GRANTS.test(point) || WAIVES.test(point))))
      return { part, tentative: false };
    if (/^i (?:have )?changed my mind about /.test(point)) return { part, tentative: true };
    const stops =
      /^(?:you can )?(?:stop|quit) \w+ing /.test(point) && !EXPERIMENT.test(words) && !/ (?:and|just) /.test(point);
    const switches = SWITCHES.test(point) && part.tokens.some(isTool);
    if (stops || switches || MOVES_PORT.test(point)) return { part, tentative: false };
    const grantsNow = /\b(?:now|again)\b/.test(words) && GRANTS.test(point);
    if (grantsNow && !GO_AHEAD.test(`${previous?.words}. ${words}`)) return { part, tentative: true };
  }
  return undefined;
}
