// Tells an answer that decides something for good from one that means nothing in a later session.

import { memoize } from "../../lib/memoize.ts";

const MAX_CHARACTERS = 1000;

const oneOf = (list: string): string => `(?:${list.split(/,\s+/).join("|")})`;

const FOR_GOOD = oneOf("by default, from now on, going forward, in (?:the )?future, every time, whenever");
const LASTING = oneOf(`always, never(?! mind), ${FOR_GOOD}, convention, policy, standard`);
const YES = oneOf("yes, yeah, yep, ok, okay, sure");
const VERDICT =
  oneOf(`${YES}, no, nope, confirm(?:ed)?, approved?, correct, sí, si, sim, não, oui, non, ja, nein, 是的?,
  好的?, 否, 可以, はい, いいえ`);
const GO_AHEAD = oneOf(`continue, proceed, go ahead, go on, go for it, do it, cancel, abort, stop, wait, retry,
  try again, not now, not yet, done, looks good, sounds good, lgtm, ship it, leave it, keep going,
  i'll do it(?: myself)?`);
/** What may follow a go-ahead and leave it one: "skip it for now", but not "skip and log bad rows". */
const AFTERTHOUGHT = oneOf(`it, this, that, them, for now, anyway, please, as is, as planned, with it, here, one,
  question, to me, yet, really, much, either way, is fine, works, for me, thanks`);
const POINTER = oneOf(`other, all of (?:them|the above), (?:option|approach|plan) \\w,
  the (?:first|second|third|last)(?: one| option)?`);
const SHRUG =
  oneOf(`(?:it )?(?:doesn'?t|does not) (?:really )?matter, (?:i )?(?:don'?t|do not) (?:really )?(?:care|mind|know),
  (?:i'm |i am )?(?:not sure|unsure|undecided), (?:i have )?no (?:strong )?(?:preference|opinion|idea), idk, dunno, hm+,
  (?:it's |that's )?up to you, your (?:call|choice), you (?:can )?(?:decide|choose|pick|tell me), surprise me, either,
  (?:do |use |pick )?(?:whatever|whichever|what)(?: is| you)?(?: think| want| like| prefer| recommend)?(?: is)?(?: best| easiest)?,
  use your (?:best )?judge?ment, any, both are fine, skip, pass, n/a, tbd, never ?mind, (?:i'll |let's )?decide later,
  (?:ask me |maybe )?later`);

const DESTRUCTIVE = oneOf(`delete, remove, drop(?! support), wipe, erase, purge, destroy, truncate, reset, clear, prune,
  force[- ]\\w+, overwrite, discard, revert, roll back, kill, terminate, tear down, uninstall, revoke, nuke, flush, bypass`);
/** Done to one thing, once, so that "which … should I fix?" settles nothing. */
const ONE_OFF = oneOf(`${DESTRUCTIVE}, fix, edit, rerun, restart, restore, rename, close, review, cherry-pick, undo,
  investigate, tackle, look at`);
const CHORE = oneOf(`${ONE_OFF}, commit, push, merge, rebase, stash, apply, run, retry, update, create, open, install,
  deploy, start, begin, continue, proceed, go ahead, implement, clean, include, move, add, write, split, squash, work on,
  focus on, show, save, amend`);
const CHOICE = oneOf(
  "use, using, enable, adopt, support, require, switch to, migrate to, standardi[sz]e, follow, go with",
);
const RISKY_MEANS = oneOf(
  "sudo, force, no-verify, hard, rm, (?:production|prod|your) (?:\\w+ )?(?:credentials|keys?|token)",
);
const IN_HAND =
  oneOf(`these, those, them, this(?! (?:project|repo|repository|codebase|app|service|team)), now, first, next(?!\\.js),
  the (?:changes?|plan|pr|diff|fix|edits?|above|remaining|rest), uncommitted, unstaged, failing`);
const NEXT_STEP = oneOf(`proceed, continue, what next, do next, next step, ready (?:to|for), looks? (?:good|right|ok),
  anything else, like (?:me )?to do, want (?:me )?to do, should i do`);
/** It asks what happened or what was meant, or which of the things on the screen is to go. */
const CLARIFIES = oneOf(`you (?:mean|referring to|seeing), did (?:you|it|that),
  which .{0,60} should (?:go|stay|be (?:removed|deleted|dropped|reverted))(?=\\?)`);

const SENTENCE_START = "(?:^|[.!?:;,—–] ?|- )(?:(?:so|and|also|now|then) )?";
const ASKS_LEAVE = oneOf(`(?:should|shall|can|could|may) i, (?:do you |would you )?(?:want|like|need) me to,
  (?:is it |are you )?(?:ok|okay|fine|alright|safe) (?:to|if i|for me to|with me), (?:do you )?mind if i,
  (?:do i have (?:your )?)?permission to`);
const PROPOSES = oneOf(
  `${ASKS_LEAVE}, (?:should|shall|can) we, (?:do you |would you )?(?:want|like) to, sure you want to`,
);
const HEDGE = "(?:(?:also|just|really|now|permanently|first|go ahead and) ){0,3}";

/** Whether an answer only steers the task in hand, or declines to decide. */
export function approvesTaskInHand(question: string, answer: string): boolean {
  const asked = question.slice(-MAX_CHARACTERS).toLowerCase().trim();
  const said = answer.slice(0, MAX_CHARACTERS).toLowerCase().replace("(recommended)", "").replaceAll("’", "'").trim();

  if (declines(said)) return true;
  if (proposesDestruction(asked, said)) return !isStandingOrder(asked, said);
  if (has(asked, LASTING) || has(said, LASTING)) return false;
  if (opens(said, `${GO_AHEAD}(?:,? ${AFTERTHOUGHT})*[.!]?$`) || opens(said, `${POINTER}\\.?$`)) return true;
  if (has(asked, CLARIFIES) || has(asked, `(?:which|what) .{0,60}${PROPOSES} ${ONE_OFF}`)) return true;
  if (asksLeave(asked) && (opens(said, `${YES}\\b`) || !has(said, CHOICE))) return true;
  if (has(said, CHOICE) && !has(said, IN_HAND)) return false;
  if (has(asked, NEXT_STEP)) return true;
  const isAboutWorkInHand = has(asked, IN_HAND);
  if (has(asked, CHOICE)) return (isAboutWorkInHand || has(asked, RISKY_MEANS)) && isVerdict(said);
  if (!isVerdict(said)) return isAboutWorkInHand && (has(asked, CHORE) || opens(said, `${CHORE}\\b`));
  const offersChore = opens(asked, `${CHORE}\\b`) || has(asked, `(?:i|me to|ok to|okay to) ${HEDGE}${CHORE}`);
  // A yes is kept only for a question that is seen to be about the product: "Should the API be versioned?"
  return isAboutWorkInHand || offersChore || !has(asked, "(?:should|we|is|are|do|does)");
}

/** Every part is a shrug: "not sure, up to you", but not "not sure, probably Redis". */
function declines(answer: string): boolean {
  const parts = answer.split(/[,.;!?—–]| - | so /).flatMap((part) => part.trim() || []);
  return parts.every((part) => opens(part, `${SHRUG}(?: ${AFTERTHOUGHT}){0,4}$`));
}

/** Without "should I" and its kin, only a yes or no shows that "Reset link?" or "Delete strategy?" is a proposal. */
function proposesDestruction(question: string, answer: string): boolean {
  const proposal = `(?:are you )?(?:${PROPOSES} )${isVerdict(answer) ? "?" : ""}`;
  return compile(`${SENTENCE_START}${proposal}${HEDGE}${DESTRUCTIVE} `).test(question);
}

/** Leave to destroy lasts only when that is said of the leave itself, not of "files that are never used". */
function isStandingOrder(question: string, answer: string): boolean {
  return (
    has(question, FOR_GOOD) || has(answer, FOR_GOOD) || opens(answer, "(?:\\w+,? )?(?:always\\W*$|never(?! mind))")
  );
}

/** "Should I restart the server?", but not "Should I use tabs?" or "Should I test with Jest or Vitest?" */
function asksLeave(question: string): boolean {
  const leave = compile(`${SENTENCE_START}${ASKS_LEAVE} (?!${HEDGE}${CHOICE}\\b)`);
  return leave.test(question) && !has(question, "or(?! not)");
}

/** V8 forgets its compiled patterns at a full garbage collection, and these take long to compile. */
const compile = memoize((source) => new RegExp(source), Infinity);
const has = (text: string, pattern: string): boolean => compile(`\\b${pattern}\\b`).test(text);
const opens = (text: string, pattern: string): boolean => compile(`^${pattern}`).test(text);
const isVerdict = (answer: string): boolean =>
  opens(answer, `(?:${YES} |${VERDICT}(?:$|[,.!，。、]| [-—–] | please| thanks))`);
