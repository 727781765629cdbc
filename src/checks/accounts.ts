// Tells an account of an action from an order for it: who does it, as in "we use npm", or where, as in "at my other job".

import { ELSEWHERE, WORKPLACE } from "../rules/statements/elsewhere.ts";
import { anyOf, pattern } from "../rules/statements/phrases.ts";

/** "At my other job, …" */
const SETS_THE_SCENE = pattern`^(?:\w+ ){0,5}(?:${WORKPLACE}|work|elsewhere)\W*$`;

const LEAD = /(?:(?:and|also|well|usually|normally|(?:in|at|on) (?:\w+ ){1,2}?) ?){0,2}/;
const PERSON = /(?:we|you|i|they|he|she|people)\b/;
/** "CI will build", "users can install it" */
const THIRD_PARTY = /(?!\w+ (?:we|you|it)\b)(?:(?:the|our|my) )?\w+ (?:will|can)\b(?! you)/;
const HAS_SUBJECT = pattern`^${LEAD}(?:${PERSON}|${THIRD_PARTY})`;
/** A clause with a subject is still an order, or leave, with one of these. */
const ASKS = anyOf(`
  (?:you|we)(?: \\w+)? (?:can|could|may|should|must|need|have to|want|allowed|free|switched|moved), (?:you|we)(?:['’]ll| will),
  i(?:['’]d| would)? (?:\\w+ )?(?:want|need|like|said|told|think), please, let['’]?s, here, now, today, this (?:time|once)`);
/** "I'll test it, commit, and push" goes on to the end, where "I tested it, push" does not. */
const FORETELLS = /^.{0,30}(?: will|['’]ll) /;
const GOES_ON = /^(?:and )?then /;
const TURNS_TO_AGENT = anyOf("you, please, just, here");

const STRETCH_END = /(?<=[.!?;]\s|\n)|(?= (?:but|so) )/i;
const CLAUSE_END = /(?<=[,:] | [-–—] )|(?= and (?:we|i|you)\b)/i;

/** The text less the clauses that say what someone does, or what is done in another place. */
export function withoutAccounts(text: string): string {
  return text.split(STRETCH_END).map(ordersOfStretch).join("");
}

function ordersOfStretch(stretch: string): string {
  let reach: "nothing" | "steps" | "rest" = "nothing";
  const kept = stretch.split(CLAUSE_END).map((clause) => {
    const words = clause.toLowerCase().replace(/^\s*(?:but |so )?/, "");
    const continues = reach === "rest" || (reach === "steps" && GOES_ON.test(words));
    if (ELSEWHERE.test(words)) reach = SETS_THE_SCENE.test(words) ? "rest" : "steps";
    else if (HAS_SUBJECT.test(words) && !ASKS.test(words)) reach = FORETELLS.test(words) ? "rest" : "steps";
    else if (!continues || TURNS_TO_AGENT.test(words)) reach = "nothing";
    // The closing mark stays, so that what follows is still a clause or a sentence of its own.
    return reach === "nothing" ? clause : `${/[,:.!?;\n]/.exec(clause.slice(-2))?.[0] ?? ""} `;
  });
  return kept.join("");
}
