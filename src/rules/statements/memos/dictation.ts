// Words dictated for later sessions: "add to CLAUDE.md that …", "new rule: …".
// They are matched on a sentence's `lowered` text, because what is dictated is cut from the original by position.
import { anyOf, pattern } from "../phrases.ts";
import { GOING_FORWARD, PRODUCT } from "../vocabulary.ts";
import { INTO_NOTEBOOK, NOTE, NOTEBOOK, namesNotebook, RECORD, RULE, WRITE } from "./notebook.ts";

export interface Span {
  start: number;
  end?: number;
}

// "New rule: …", "From now on, …"
const LABEL = anyOf(`
  (?:an? |my |our )?(?:new|general|ground|house|golden|hard|standing|project|team|coding) (?:rule|convention|preference)s?,
  (?:one |(?:make this |add )?an? )?(?:important )?(?:rule|convention), (?:add (?:an? )?)?learning, remember(?: this| that)?,
  (?:note |remember )?for (?:the )?future(?: reference| sessions)?, (?:note|remember) for next time,
  (?:add|save) to (?:memory|rules)`);
const FROM_NOW_ON = anyOf(`
  from now on, ${GOING_FORWARD.source}, for future reference, as a (?:general )?rule(?! of)`);
const OPENING = /^\W{0,4}(?:(?:also|and|but|so|please|ok|btw),? ){0,2}/;
const LABELLED = pattern`${OPENING}${LABEL}(?: for this \w+| #?\d)?\**(?::\**| [-–—])(?: |$)`;
const DATED = pattern`${OPENING}${FROM_NOW_ON}[,:]?(?: |$)`;

// "Update CLAUDE.md to say that …"
const SAY = anyOf(`
  says?, saying, states?, stating, mentions?, note, noting, specify, clarify, make (?:it )?clear, indicate,
  make sure(?= (?:that )?(?:you|we|claude|to|always|never) ),
  (?:remind|instruct|tell)(?:s|ing)?(?: you| yourself| claude| (?:the )?agents?)?, remember`);
const AND_ELSEWHERE = /(?:and|or) (?:the |your )?(?:\S+\.md|memory|readme|docs)/;
const TO_SHOW = /(?:to|and) (?:reflect|document|include|add|explain)/;
const PADDING = anyOf("please, too, also, as well, with, as, the following, for (?:the )?future");
const ASIDE = pattern`^,? (?:${AND_ELSEWHERE}|${TO_SHOW}|${PADDING}|(?:(?:to|and|but|that|which) )?(${SAY})|(${NOTE}))`;
const THAT = /: | [-–—]{1,2} |,? that (?!(?:is|are|was|file|too|as well)\b)/;
const STANDING_ORDER = /always|never|not|require|enforce|prefer(?:ring)?|avoiding/;
const CONNECTIVE = pattern`^(?:${THAT}|,? (?:to |about |on |for )?(?=${STANDING_ORDER} )|, (?=i (?:use|prefer) ))`;
const ANY_ORDER = /not|don['’]?t|do not|only|use|avoid|when(?:ever)?|before|you|we|i/;
const WHEN_TO_WRITE = /.{0,12}(?:done|finish|ready|(?:merge|commit|yet)\W*$)/;
/** After "add to CLAUDE.md" or "a note" these open the line. After "update CLAUDE.md" they describe the edit. */
const LOOSE_CONNECTIVE = pattern`^,? (?:to (?!avoid|prevent|help)|(?:about |on )?(?=${ANY_ORDER} (?!${WHEN_TO_WRITE})))`;
/** "so that you always …" states a rule; "so that we don't forget" only gives the reason for keeping one. */
const LOOKS_BACK = anyOf(
  "forget, remember, lose, miss, repeat, waste, have to, need to, this, that, it, these, mistakes?",
);
const AS_A_HABIT =
  /(?:should |will )?(?:always|never|only|stop|don['’]?t|do not) |.{0,60}\b(?:every|each|before|whenever) /;
const AIM = pattern`^,? so (?:that )?(?=(?:you|we|claude) ${AS_A_HABIT})(?!.*${LOOKS_BACK})`;
/** "CLAUDE.md should say", "make sure CLAUDE.md says", "in CLAUDE.md, add" */
const SHOULD_SAY = pattern`,? (?:(?:should|to|we|please|needs?) )?(?:add|put)\b|(?:,|,? (?:should|to|we|please|needs?))(?= ${SAY}| ${NOTE})`;
const NOTEBOOK_FIRST = pattern`${NOTEBOOK}${SHOULD_SAY}|sure (?:the )?@?${NOTEBOOK}(?= ${SAY})`;
const ADDS_TO = pattern`^\w+ (?:${NOTE} )?(?:to|in) `;

// "Put "…" in CLAUDE.md", "add a rule that … to CLAUDE.md"
const BEFORE_NOTEBOOK = pattern`(?=(?: as ${NOTE})? (?:to|in|into) (?:the |our |my )?@?${NOTEBOOK})`;
/** Several words, or speech that has been masked. */
const QUOTED = /(?=x{8}|[^"“” ]+ )[^"“”]{10,300}/;
const QUOTED_FIRST = pattern`(${WRITE} (?:\w+ ){0,3}["“])(${QUOTED})["”]${BEFORE_NOTEBOOK}`;
const STATED_FIRST = pattern`(${WRITE} (?:${NOTE} (?:that|to(?! the | our | my )|saying)|that) )(?!to |in |into )(.{10,})${BEFORE_NOTEBOOK}`;

// With no notebook named.
const MAKES_A_RULE = /\bmake (?:it|this) a rule (?:that|to) |\bmemori[sz]e(?: that|:) /;
const ADDS_A_RULE = pattern`${WRITE} ${NOTE}(?: that| to| saying|:) (?=(?:(?:you|we) (?:should |must )?)?(?:always|never) )`;
/** A skill is as often the thing being built, so what is dictated for one must be about the people who work here. */
const FOR_A_SKILL = /\bskill\b.{0,60}? (?:that|say|mention) (?=.{0,40}\bwe (?:only|always|never|must|should) )/;

/** An edit to the file, or an account of it, rather than a line for it. */
const EDITS = anyOf(`
  ^(?:remove|delete|drop|fix|add|update|move|shorten|(?:make|keep) it),
  ^(?:this(?! repo| project| codebase)|that|it|these|they|there|will|would|can|should),
  ^(?:reflect|describe|explain|cover|document|list|show|outline|contain|include|point|link|reference|help|match|summari[sz]e)(?:e?s)?,
  ^the (?:new|latest|recent|changes)`);
/** "to avoid this in future" points at a lesson and does not state it. */
const POINTS_BACK =
  /^(?:\S+ ){0,3}(?:this(?! repo| project| codebase)|these|such|similar|the same|future|(?:it|that)\W*$|that again)/;
const REPORTS = anyOf(`
  (?:is|are) (?:still )?(?:failing|broken|not working|done(?=\\W*$)|finished), it works, worked,
  (?:was|were|has been|have been) (?:renamed|moved|removed|added|changed|fixed), we are (?:now )?working on`);
/** "from now on it should log to a file" */
const BEHAVIOUR = /^(?:it|they|this|the \S+) (?:should|will)\b/;
const NOT_A_STATEMENT = /^(?:what|how|why|does|should|i (?:will|am|can)|i['’](?:ll|m))\b/;

/** The part of a sentence that it says to keep. "Add this to CLAUDE.md" alone holds nothing to store. */
export function dictatedIn(lowered: string): Span | undefined {
  const label = labelOf(lowered);
  if (label) {
    const stated = lowered.slice(label.length);
    return isWorthKeeping(stated) && !BEHAVIOUR.test(stated) && !PRODUCT.test(lowered) ? { start: 0 } : undefined;
  }

  const isForNotebook = namesNotebook(lowered);
  const first = isForNotebook ? dictatedFirst(lowered) : undefined;
  if (first) return first;

  const requests = [MAKES_A_RULE, FOR_A_SKILL, ...(RECORD.test(lowered) ? [ADDS_A_RULE] : [])];
  const starts = [
    isForNotebook ? afterNotebook(lowered) : undefined,
    ...requests.map((each) => endOf(each.exec(lowered))),
  ];
  const start = starts.find((at) => at && isLine(lowered.slice(at)));
  return start ? { start } : undefined;
}

/** Whether a line that ends in a colon says to keep the items under it. */
export function dictatesList(lowered: string): boolean {
  if (labelOf(lowered) === lowered) return true;
  return namesNotebook(lowered) && INTO_NOTEBOOK.test(lowered) && (!lowered.includes("update") || RULE.test(lowered));
}

/** Whether some words say something (a masked quotation does), and are neither a question nor news. */
export function isWorthKeeping(words: string): boolean {
  return /\S \S|x{8}/.test(words) && !NOT_A_STATEMENT.test(words) && !REPORTS.test(words);
}

function isLine(dictated: string): boolean {
  return isWorthKeeping(dictated) && !EDITS.test(dictated) && !POINTS_BACK.test(dictated);
}

function labelOf(lowered: string): string | undefined {
  return (DATED.exec(lowered) ?? (/:| [-–—]/.test(lowered) ? LABELLED.exec(lowered) : null))?.[0];
}

function dictatedFirst(lowered: string): Span | undefined {
  const match = (/["“]/.test(lowered) ? QUOTED_FIRST.exec(lowered) : null) ?? STATED_FIRST.exec(lowered);
  if (!match) return undefined;
  const [, request = "", dictated = ""] = match;
  const start = match.index + request.length;
  return { start, end: start + dictated.length };
}

/** Walks from the notebook's name over asides ("…, please, with a note to say") to where the dictated words start. */
function afterNotebook(lowered: string): number | undefined {
  const request = INTO_NOTEBOOK.exec(lowered) ?? NOTEBOOK_FIRST.exec(lowered);
  if (!request) return undefined;
  let at = request.index + request[0].length;
  let start: number | undefined;
  let expectsLine = ADDS_TO.test(request[0]);
  for (;;) {
    const rest = lowered.slice(at);
    const connective = CONNECTIVE.exec(rest) ?? AIM.exec(rest) ?? (expectsLine ? LOOSE_CONNECTIVE.exec(rest) : null);
    if (connective) start = at + connective[0].length;
    const aside = ASIDE.exec(rest);
    if (!aside) return start;
    const [words, says, note] = aside;
    at += words.length;
    expectsLine ||= Boolean(says || note);
    if (says) start = at + 1;
  }
}

function endOf(match: RegExpExecArray | null): number | undefined {
  return match ? match.index + match[0].length : undefined;
}
