// Requests to keep what is said beside them: "We deploy from tags. Add that to CLAUDE.md."
import type { Clause } from "../clauses.ts";
import { formOf } from "../forms.ts";
import { pattern } from "../phrases.ts";
import type { Sentence } from "../reading.ts";
import { SHRUG } from "../vocabulary.ts";
import { isWorthKeeping, type Span } from "./dictation.ts";
import { STATIVE_VERB } from "./facts.ts";
import { INTO_NOTEBOOK, NOTE, NOTEBOOK, namesNotebook, RULE, WRITE } from "./notebook.ts";

const IT = /this|that|it|these/;
const INTO_THE_NOTEBOOK = [
  pattern`${WRITE} ${IT} (?:\w+ ){0,3}?(?:to|in|into) (?:\S+ ){0,2}?@?${NOTEBOOK}`,
  pattern`${WRITE} (?:${NOTE} )?(?:to|in) (?:the )?@?${NOTEBOOK}(?: please| too| about ${IT})?\W*$`,
  pattern`${INTO_NOTEBOOK} (?:accordingly|(?:with|to reflect|to remember) ${IT}\W*$|so (?:that )?(?:you|we|this|it) )`,
];
const AS_A_RULE = pattern`(?:${WRITE}|make) ${IT} (?:as |in )?(?:an? )?(?:\w+ )?${RULE}`;
const REMEMBER_IT = pattern`(?<!\b(?:i|you|we|not|n't) )\b(?:remember|memori[sz]e) ${IT}(?=\W*$|,| for| in the| next| going| from| please)`;

const GENERAL_TRUTH = pattern`^(?!(?:it|this|that|there|i|you|since|because|if) )(?:\S+ ){1,7}${STATIVE_VERB} \S`;
/** With one of these, a plain order is a procedure: "regenerate the client after each schema change". */
const SAYS_WHEN = /\b(?:each|every|whenever|(?:before|after|when) \w+ing)\b/;
const AT_HAND = /\b(?:now|this|these)\b/;

/** The words of a sentence that it, or a neighbour, asks to have kept. */
export function keptByRequest({ lowered, clauses, previous, next }: Sentence): Span | undefined {
  const request = requestToKeep(lowered);
  const isAskedAfter = next && !SHRUG.test(next.words) && requestToKeep(next.lowered) >= 0;
  // A request that follows something worth keeping is about that, and not about what comes next.
  const isAskedBefore =
    previous && !previous.previous && requestToKeep(previous.lowered) >= 0 && !keptByRequest(previous);
  if (request < 0 && !isAskedAfter && !isAskedBefore) return undefined;
  const end = request < 0 ? undefined : clauses.findLast(({ start }) => start <= request)?.start;
  const said = clauses.filter(({ start }) => end === undefined || start < end);
  const candidates = request < 0 && !isAskedAfter ? said.slice(0, 1) : said;
  return candidates.some(isKeepable) && isWorthKeeping(lowered) ? { start: 0, end } : undefined;
}

/** Where a sentence asks to keep what is said beside it, or -1. */
function requestToKeep(lowered: string): number {
  const requests = [
    ...(namesNotebook(lowered) ? INTO_THE_NOTEBOOK : []),
    ...(RULE.test(lowered) ? [AS_A_RULE] : []),
    ...(/remember|memori/.test(lowered) ? [REMEMBER_IT] : []),
  ];
  return requests.map((request) => lowered.search(request.regExp)).find((position) => position >= 0) ?? -1;
}

function isKeepable({ core, words }: Clause): boolean {
  const form = formOf(core);
  if (form && SAYS_WHEN.test(words)) return true;
  const weight = form?.weight ?? 0;
  return weight > 1 || (!AT_HAND.test(core) && (weight > 0 || GENERAL_TRUTH.test(core)));
}
