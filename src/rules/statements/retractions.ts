// Sentences that take a rule back: "emojis are fine now", "we switched back to npm", "forget the rule about npm".
import type { Clause } from "./clauses.ts";
import { mayRetract } from "./cues.ts";
import { formOf } from "./forms.ts";
import { isQuestion } from "./orders.ts";
import { anyOf, pattern } from "./phrases.ts";
import type { Sentence } from "./reading.ts";
import type { Verdict } from "./rules.ts";
import { markTools, PRODUCT, SHRUG, STANDING, STYLE, THIS_TASK, TOOL } from "./vocabulary.ts";

const ALLOWED = anyOf("fine, ok, okay, allowed, permitted, acceptable");
const GRANTS = pattern`^(?:you (?:can|may)|we (?:can|may)(?= now| use)|feel free to|(?:it is|you are|we are) (?:now )?(?:${ALLOWED}|free) to) (?!not )`;
const SUBJECT = /(?!(?:it|this|that|they|everything|all|i|we|you|if|when|whether|the|my)\b)(?:\S+ ){1,6}/;
const IS_ALLOWED = pattern`^${SUBJECT}(?:is|are) (?:now )?(?:${ALLOWED}|optional|no longer (?:banned|forbidden))`;
const WAIVES =
  /^(?:(?:you|we) (?:no longer|do not) (?:need|have) to|(?:there is )?no (?:longer any )?need (?:to|for)) /;
const IS_WAIVED = pattern`^${SUBJECT}(?:is|are) (?:no longer|not) (?:required|needed|necessary|mandatory)`;
const HAS_CHANGED = anyOf("now, again, any ?more, no longer, these days, going forward");
/** "No need to run the tests now" and "… again" are about this run. */
const HAS_ENDED = anyOf("any ?more, no longer, these days, going forward");

const SWITCHES =
  /^(?:we|i(?= (?:have )?switched back)) (?:have |are )?(?:(?:switch|mov|migrat)(?:ed|ing)|went|gone|going|back|(?:now )?(?:use|using)) /;
const STATES_PRESENT_USE = /^we (?:are )?us/;
const PICKS = pattern`(?:to|on|use|using) \W?(?:${TOOL}|tabs|spaces|port \d)|${STYLE}`;
const MOVES_PORT = /^(?:the|our) (?:\w+ ){1,3}(?:(?:runs|listens|is) on port|port is) \d+ (?:from )?now(?: on)?$/;
const WITHDRAWS = /^(?:forget|drop|scrap|remove|delete) (?:(?:the|that|my) (?:old )?rule\b|what i said about )/;
const HAS_LAPSED = /^(?:the|that|my) (?:old )?rule (?:about|against|on) .{1,80} no longer applies$/;
const THINKS_AGAIN = anyOf("i take (?:that|it) back, scratch that, changed my mind");

/** "Looks good, you can push now" lets one piece of work through. */
const APPROVES = anyOf(`
  go ahead, go for it, looks? (?:good|great|fine), lgtm, approved, reviewed, ready, (?:is|are|all) green,
  (?:tests?|ci|checks?|build) (?:is |are )?(?:pass|passe[sd]|passing), (?:good|nice|great) (?:job|work), one[ -]off`);
/** "You can commit now" and "you can merge it now" name no more than the next step. */
const NEXT_STEP = pattern`${GRANTS}(?:now )?\w+(?: now| again)*$|\b(?:it|them|this(?! repo| project)|these|those)$|\b\w+ (?:it|them|this|that|these) (?:now|to|again)\b`;
/** In "you can push to main now", the moment has come. That is no reason to think that the rule has gone. */
const CUES_A_STEP = pattern`^(?:you (?:can|may)|feel free to) (?:now )?${anyOf(
  "push, force[ -]push, commit, merge, rebase, amend, deploy, publish, release, run, install, delete, open",
)}(?!.* (?:without|again|these days)\b)`;
const NOT_A_PERMISSION = anyOf(`
  can (?:now )?(?:see|tell|find|continue|proceed|resume|start|try|retry|stop), maybe, perhaps, probably, might, i guess,
  imagine, suppose, what if, (?:says?|said) (?:that )?(?:you|we|it)`);
const OPENS_ERRAND = /^(?:so|and|please|now|then|can you|could you)\b/;

/** Certain only if it says that it lasts, which makes it a rule even where there is none to take back. */
export function retractionIn(sentence: Sentence): Verdict | undefined {
  const { text, words, clauses, previous, next } = sentence;
  if (!mayRetract(`${previous?.text ?? ""} ${text}`)) return undefined;
  const clause = clauses.find((each) => retracts(each, sentence));
  if (!clause || isQuestion(sentence) || /[?:]$/.test(text)) return undefined;
  if ([THIS_TASK, SHRUG, NOT_A_PERMISSION, PRODUCT].some((sign) => sign.test(words))) return undefined;

  const standing = STANDING.test(words) && isPermission(clause);
  const isGoAhead = [previous, sentence, next].some((each) => each && APPROVES.test(each.words));
  if (!standing && isPermission(clause) && (isGoAhead || NEXT_STEP.test(clause.core))) return undefined;

  const errand = clauses.find((each) => each.start > clause.start && isErrand(each));
  const lead = clauses.findLastIndex((each) => each.start < clause.start && formOf(each.core)?.name === "order");
  const start = lead < 0 || !/^(?:and|also|btw|by the way)\b/.test(clause.words) ? 0 : clause.start;
  return { certain: standing, stated: { start, end: errand?.start } };
}

function retracts(clause: Clause, { words, previous }: Sentence): boolean {
  const { core } = clause;
  if (WITHDRAWS.test(core)) return /\b(?:rule|said)(?::| (?:about|against|on|that|to)) /.test(words);
  if (MOVES_PORT.test(core) || HAS_LAPSED.test(core)) return true;
  if (SWITCHES.test(core)) {
    return PICKS.test(markTools(core)) && (!STATES_PRESENT_USE.test(core) || HAS_CHANGED.test(core));
  }
  if (!isPermission(clause)) return false;
  const change = [WAIVES, IS_WAIVED, CUES_A_STEP].some((shape) => shape.test(core)) ? HAS_ENDED : HAS_CHANGED;
  if (THINKS_AGAIN.test(`${previous?.words ?? ""}. ${words}`)) return true;
  return change.test(clause.words) || STANDING.test(words) || WITHDRAWS.test(previous?.clauses[0]?.core ?? words);
}

function isPermission({ core }: Clause): boolean {
  return [GRANTS, IS_ALLOWED, WAIVES, IS_WAIVED].some((shape) => shape.test(core));
}

function isErrand({ words, core }: Clause): boolean {
  return OPENS_ERRAND.test(words) && formOf(core)?.name === "order";
}
