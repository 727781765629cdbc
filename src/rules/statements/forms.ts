// The shapes in which English gives an order. A form's weight is how far the shape alone goes towards a standing rule.
import { anyOf, type Pattern, pattern } from "./phrases.ts";
import { opensWithPast, opensWithVerb } from "./verbs.ts";

export type FormName =
  | "absolute"
  | "reminder"
  | "preference"
  | "policy"
  | "custom"
  | "ban"
  | "wish"
  | "duty"
  | "habit"
  | "norm"
  | "convention"
  | "order";

export interface Form {
  name: FormName;
  weight: number;
  /** The clause from the verb on: "use tabs" in "you should always use tabs". */
  action: string;
}

/** The pattern consumes what precedes the action, which must then pass the test, if there is one. */
type Shape = [FormName, weight: number, opening: Pattern | RegExp, fits?: (action: string) => boolean];

const ALWAYS = /(?:always|never)(?: (?:always|never|ever|again))*/;
const MUST = /should|must|shall|needs? to|have to|has to|ought to|are (?:supposed )?to/;
const INTEND = pattern`${MUST}|will|want to|are going to|gonna`;
const WISH = /want|like|prefer|expect|need/;
/** Verbs that state a way of doing things rather than a job to do. */
const CONVENTION_VERB = anyOf(`
  use, favou?r, follow, stick (?:to|with), keep, store, name, prefix, indent, treat, default to,
  be (?:concise|brief|terse|direct), (?:write|put)(?= (?:\\w+ ){1,3}(?:in|with|as|using|under|next to) )`);

const ADOPTED = /(?:have )?(?:moved|switched|migrated|standardi[sz]ed|settled|decided|agreed)/;
const PRACTISE = /use(?! to)|follow|prefer|allow|practi[sc]e|do(?! not| have| need| want)/;
/** "we only deploy from tags" is a policy, where "we only have one" is a fact. */
const BY_POLICY = /use|support|target|deploy|release|publish|ship/;
const WE: Shape[] = [
  ["policy", 5, pattern`^we (?:(?:should|must) ${ALWAYS}|never want to) `, opensWithVerb],
  ["policy", 4, pattern`^we (?:${INTEND} )?${ALWAYS} (?:${INTEND} )?`, opensWithVerb],
  ["policy", 4, pattern`^we (?:must not |only (?:ever )?(?=${BY_POLICY} ))`],
  ["custom", 4, /^we (?:have )?(?:decided|agreed) to /, (action) => CONVENTION_VERB.exec(action)?.index === 0],
  ["custom", 2, pattern`^we (?:only |do not |no longer |now )?(?=${PRACTISE} )`],
  ["custom", 2, pattern`^we (?:${ADOPTED} (?:on |to |from )|(?:are|should be) (?:now |only |not )?(?=using ))`],
  ["ban", 3, pattern`^we (?:${MUST} stop (?=\w+ing\b)|(?:${INTEND} )?avoid |should not )`],
  ["duty", 2, /^we (?:do not(?! have| need| know)|no longer|only) /],
  ["duty", 1, pattern`^we (?:${INTEND} |(?=need |want |have ))`, opensWithVerb],
  ["duty", 1, /^we are (?=\w+ing\b)/],
  ["habit", 1, /^we /, opensWithVerb],
];

const YOU: Shape[] = [
  ["absolute", 8, pattern`^you (?:${MUST} ${ALWAYS}|${ALWAYS} ${MUST}|may never|are (?:not|never) allowed to) `],
  ["policy", 4, /^you must not /],
  ["ban", 3, pattern`^you ${MUST} stop (?=\w+ing\b)`],
  ["duty", 2, pattern`^you (?:${MUST}(?: not| only)?|are not supposed to) `],
];

const I: Shape[] = [
  ["absolute", 8, pattern`^i ${ALWAYS} ${WISH} you to `],
  ["preference", 6, pattern`^i ${ALWAYS} want (?:to )?`],
  ["preference", 5, pattern`^i ${ALWAYS} (?:${WISH} (?:to )?|(?=use ))`],
  ["preference", 4, /^i (?:\w+ly |much )?prefer (?:to |that |it when |if )?/],
  ["policy", 4, pattern`^i (?:want|would like) (?:us )?to ${ALWAYS} `, opensWithVerb],
  ["ban", 3, /^i (?:do not want you(?: to|(?= \w+ing\b))|would (?:prefer|rather) (?:that )?you (?:did |do )?not) /],
  ["ban", 3, /^i (?:want|would like|prefer|try) to avoid /],
  ["wish", 2, /^i (?:do not (?:want|like)|like(?! th| it)|hate|dislike|only (?:want|use)) (?:to )?/],
  ["wish", 2, /^i would (?:prefer|rather) (?:you to |to )?/],
  ["wish", 1, pattern`^i (?:${WISH}|would like|use) (?:to )?`],
];

const REMEMBER = /^(?:remember|(?:keep|bear) in mind)(?: that)?[,:]{0,2} /;
const NEEDS = /(?:\S+ ){1,3}(?:must|needs? to|ha(?:s|ve) to|should) /;
const RUNS_ON = /(?:\w+ )?(?:(?:work|run|build) on|support|compatible)\b/;
const REMINDERS: Shape[] = [
  ["reminder", 5, pattern`${REMEMBER}(?=${NEEDS}${RUNS_ON})`],
  ["reminder", 3, pattern`${REMEMBER}(?=${NEEDS}(?!always|never))`],
  ["reminder", 5, /^remember[,:]? (?:that )?(?=(?:we|i|you|always|never) )/, isLasting],
  ["reminder", 4, /^remember (?:not )?to (?=\S+ )/],
  ["reminder", 4, pattern`${REMEMBER}(?=we |i )`, isLasting],
  ["duty", 1, REMEMBER],
];

/** "Always Allow button does nothing" names a setting, "never see the log" reports, and "never give up" urges on. */
const NO_ABSOLUTE =
  /\S+ (?:button|option|mode|setting|checkbox|does|did)\b|(?:see|receive) |stop (?:until|before)|give up/;
const ABSOLUTES: Shape[] = [
  ["absolute", 9, pattern`^(?:${ALWAYS}|under no circumstances?(?: should you)?) (?!${NO_ABSOLUTE})`, opensWithVerb],
  ["absolute", 8, pattern`^${ALWAYS} you ${MUST} `],
  ["absolute", 5, /^never (?=(?:in|on|from|via|inside|through) )/],
];

const BANS: Shape[] = [
  ["absolute", 6, /^do not (?=do (?:that|this) again)/],
  ["duty", 1, /^do not forget(?: that| to)?[,:]? /],
  ["ban", 3, /^(?:(?:stop|quit) (?=\w+ing\b)|no more )/],
  ["ban", 2, /^(?:do not|avoid(?: to)?|refrain from|not to) (?!need|have|know|think|see|understand|always)/],
  ["ban", 2, /^no (?!need)(?!.* (?:is|are|was|were|should|found|in (?:that|this))\b)/],
];

const PROJECT = /(?:this|our) (?:repo|repository|project|codebase|team|shop)/;
const CONVENTION = /(?:our|my) (?:\w+ )?(?:convention|policy|rule|standard)|the (?:convention|policy|rule)/;
const CUSTOMS: Shape[] = [
  ["absolute", 8, /^make (?:it )?a (?:habit|rule|point) (?:to|of) /],
  ["custom", 5, pattern`^${CONVENTION}(?: here)? is (?:to |that )?`],
  ["preference", 4, /^(?:prefer (?:to |that )?|my preference is )/],
  ["custom", 2, pattern`^${PROJECT} (?:only |always )?(?=uses|follows|requires)`],
];

const SUBJECT = /(?!(?:i|it|this|that|they|which|what|why|how|if|when)\b)(?:\S+ ){1,6}?/;
const BANNED = /forbidden|banned|prohibited|not allowed|off[ -]limits|mandatory|non-negotiable/;
const NORMS: Shape[] = [
  ["policy", 4, pattern`^${MUST} ${ALWAYS} `, opensWithVerb],
  ["norm", 3, pattern`^(?=${SUBJECT}(?:${MUST} ${ALWAYS}|${ALWAYS} (?:${MUST}|go|goes)|(?:is|are) ${BANNED}))`],
  ["norm", 2, pattern`^(?=${SUBJECT}(?:must|lives?|belongs?) )`],
  ["norm", 1, pattern`^(?=${SUBJECT}${MUST} )`],
];

const HAS_OWN_VERB = /\S+ (?:\S+ )?(?:is|are|was|were|has|does|did|will|can|always|never)\b/;
const REQUESTS: Shape[] = [
  ["norm", 1, /^(?:make sure|ensure)(?: that)? /],
  ["norm", 2, /^(?=(?:every|each) (?:\S+ ){1,2}(?:needs|requires) )/],
  ["habit", 1, /^(?=all (?:\S+ ){1,2}(?:are|use) )/],
  ["convention", 2, pattern`^(?:only )?(?=${CONVENTION_VERB} )`],
  ["order", 0, pattern`^(?:only )?(?=[a-z]+\b)(?!${HAS_OWN_VERB})`, opensWithVerb],
];

/** The first match wins. A family is compiled only for a clause that has its sign. */
const FAMILIES: [sign: RegExp, Shape[]][] = [
  [/^we /, WE],
  [/^you /, YOU],
  [/^i /, I],
  [/^(?:always|never|under) /, ABSOLUTES],
  [/^(?:remember|\w+ in mind)/, REMINDERS],
  [/^(?:do not|not?|avoid|stop|quit|refrain) /, BANS],
  [/^(?:make (?:it )?a|prefer|our|my|this|the (?:convention|policy|rule)) /, CUSTOMS],
  [/\b(?:should|must|shall|(?:needs?|have|has|ought|are|supposed) to|always|never|lives?|belongs?|is|are) /, NORMS],
  [/^/, REQUESTS],
];

/** The form of a clause's core, or nothing if it gives no order and states no custom. */
export function formOf(core: string): Form | undefined {
  if (isRegret(core)) return undefined;
  for (const [name, weight, opening, fits] of FAMILIES.flatMap(([sign, shapes]) => (sign.test(core) ? shapes : []))) {
    const match = opening.exec(core);
    const action = match && core.slice(match[0].length);
    if (action !== null && (!fits || fits(action))) return { name, weight, action };
  }
  return undefined;
}

/** "you should never have touched it" */
function isRegret(core: string): boolean {
  const verb = /\bshould (?:always |never |not )?have (\w+)/.exec(core)?.[1];
  return verb !== undefined && (opensWithPast(verb) || verb.endsWith("en"));
}

/** Not so "remember we changed the schema" or "remember you can search", which are news for the task in hand. */
function isLasting(reminder: string): boolean {
  const news = /^(?:we|i|you) (?:just |have )?(.*)/.exec(reminder)?.[1];
  if (news === undefined || /^(?:agreed|decided|moved|switched) /.test(news)) return true;
  return !opensWithPast(news) && !/^\w+ (?:can|could|have|already|am|are|want (?:it|this)) /.test(reminder);
}
