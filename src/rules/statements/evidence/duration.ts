// Signs of how long, and how widely, an order is meant to hold.
import { namesNotebook } from "../memos/notebook.ts";
import { anyOf, pattern } from "../phrases.ts";
import { HUMAN_LANGUAGE, STANDING, WORK } from "../vocabulary.ts";
import { concernsPractice, forbids, hasForm, isPlainRequest, type Order } from "./order.ts";

/** A word from each sign of time, so that other orders are spared those patterns. */
const SPEAKS_OF_TIME =
  /from |forward|forth|future|as a |ever|when|if |time|each|before|after|general|always|exceptions/;
/** As often about plans for the product, so it counts only in an order to the agent. */
const LATER = anyOf("(?:in|for) (?:the )?future, next time(?! (?:i|the|it|an?|they) ), in general, at all times");
const OPENS_WITH_LATER = pattern`^(?:(?:and|but|so|also|ok|please),? )?${LATER}`;
const ENDS_WITH_LATER = pattern`${LATER}(?<!in general)(?:$|,)`;
const GOING_FORWARD = /(?<!before |keeps? |for |to |is |are |am )\b(?:going|moving) forwards?\b(?! with| to| on)/;
/** In "add a test that catches this in future", the future is that of the test. */
const PLANS = anyOf(`
  we (?:can|could|might|may|will(?! use)), so (?:that|we|i|its?), easier, easy, how, which, that (?:will|would|can|\\w+s), for (?:later|use),
  to (?:avoid|prevent|catch|help|make), in case, useful, helpful`);

const BUILDS = /^(?:add|build|implement|create|support|make(?! sure)|prevent|fix|let|allow|design|plan)\b/;

const AUTHORING = /(?:mak|writ|add|creat|open|chang|edit|touch|modify|updat|fix|implement)(?:e|ing)?/;
const EACH_TIME = /(?:whenever|(?:every|each|any) time) (?:you|i (?:ask|say|tell)|we (?=make|add|change|commit))/;
const RECURRENCES = [
  pattern`\b${EACH_TIME}(?! can| are (?:ready|done)| want| need| feel| think)|^when i say `,
  pattern`\b(?:(?:before|after) (?:every|any)|before each|(?:for|with|on) every) (?:\w+ )?${WORK}`,
  // "when you add a route" and "when writing tests" will happen again; "when you add the route" happens once.
  pattern`^(?:when|whenever|if) (?:you |(?=\w+ing ))${AUTHORING} (?:an? |any |new |code\b|.{1,40}, you must|\w+[^\Wsu]s\b)`,
  /^when (?:you )?(?:commit(?:ting)?(?! th| it)|run(?:ning)? (?:the )?tests)\b/,
];
/** As opposed to the "you" who uses the product: "whenever you click…". */
const AGENT_AT_WORK = pattern`(?:whenever|time) (?:you|we) (?:${AUTHORING}|finish|need|find|learn|are)\b`;
const ONE_OFF_VERB = /^(?:drop|remove|show|display|insert|send|trigger|there) /;
const AS_FAR_AS_POSSIBLE = /\b(?:as much as|whe(?:re|n)(?:ever|ver)?) possible\b|\bat all costs\b|\bin general\b/;
const TRAILING_ALWAYS = /(?:^| )(?:always|every (?:single )?time|no exceptions)$/;

const FINISHING = /(?:commit|push|merg|deploy|releas)(?:e|ing|ting)?|(?:open|creat)(?:e|ing) a pr/;
const ROUTINE = pattern`\bbefore (?:(?:you|we) )?${FINISHING}\b(?! (?:the|this|that|it|them|these|those)\b)|\bafter each ${WORK}`;

const CHORE = /^(?:run|check|lint|format|test|ask|verify|update|rebase|pull|build|bump|commit|review)\b/;

const WHOLE_PROJECT = anyOf(`
  (?:in|for|across|throughout|on) (?:this|our|my|all(?: my| our)?) (?:repo|repository|monorepo|project|codebase|team)s?,
  (?:across|throughout|in) the (?:repo|project|codebase)$, (?:project|repo)[ -]wide, on (?:this|my) (?:machine|computer|laptop)`);
const OPENS_WITH_PROJECT = /^(?:in|for) (?:this|our) (?:repo|repository|project|codebase)\b/;
const EVERY_CASE = anyOf(`
  everywhere, anywhere, anything (?:in|under), (?:all|every|any) new, (?:for|keep) (?:all|everything), exclusively, ever,
  anymore, no longer, ^only use`);

const CONSENT = anyOf(`
  without (?:first )?(?:asking|my \\w+|(?:explicit )?(?:permission|approval|confirmation)|being (?:asked|told)),
  without (?:me \\w+ing|checking with me|telling me), unless (?:i|explicitly|asked|told|specifically),
  i (?:did|have) not (?:\\w+ly )?(?:ask|asked|request|requested)`);
const ASKS_FIRST = anyOf(`
  ^only .{1,40}(?:when|if|after) i (?:explicitly )?(?:ask|tell you|say|approve), ^ask (?:me )?(?:first )?before \\w+ing`);
const MANNER = anyOf("yourself, on your own, automatically, manually, by hand");

const SPEAKS = anyOf(
  "answer, respond, reply, speak, talk, communicate, (?:write|all) (?:\\w+ )?(?:comments|docs|documentation)",
);
const SETS_LANGUAGE = pattern`(?:${SPEAKS}|commit messages|everything)\b(?! th| it| for).{0,20} in ${HUMAN_LANGUAGE}`;
const CHANGES_PRODUCT = /^(?:make|translate|change|show)\b/;

const INSISTS = anyOf("i (?:already |just )?(?:told|said), i have (?:told|said), how many times, you keep");
const AFTERTHOUGHT = /^(?:and|also|but)\b|\bto also\b|\b(?:when|once) (?:you are )?(?:done|finished)/;

export function weighDuration(order: Order): number {
  return weighTime(order) + weighReach(order) + weighStance(order);
}

/** "from now on", "whenever you…" */
function weighTime(order: Order): number {
  const { scope } = order;
  if (!SPEAKS_OF_TIME.test(scope)) return 0;
  if (STANDING.test(scope)) return 7;
  if (recurs(order)) return concernsPractice(order) || AGENT_AT_WORK.test(scope) ? 7 : 4;
  if (OPENS_WITH_LATER.test(scope) && (addressesAgent(order) || setsPolicy(order))) return 6;
  if (ENDS_WITH_LATER.test(scope) && addressesAgent(order)) return 5;
  if (GOING_FORWARD.test(scope) && !isPlan(order)) return 4;
  if (TRAILING_ALWAYS.test(scope) && concernsPractice(order) && !forbids(order)) return 4;
  return ROUTINE.test(scope) ? weighRoutine(order) : 0;
}

/** "in this repo", "everywhere" */
function weighReach(order: Order): number {
  const { scope } = order;
  if (hasForm(order, "habit", "convention") && OPENS_WITH_PROJECT.test(scope)) return 5;
  if (isPlainRequest(order)) return 0;
  let weight = 0;
  if (WHOLE_PROJECT.test(scope)) weight += hasForm(order, "custom", "ban") ? 4 : 3;
  if (EVERY_CASE.test(scope)) weight += 2;
  if (hasForm(order, "ban", "preference") && AS_FAR_AS_POSSIBLE.test(scope)) weight += 2;
  return weight;
}

/** How the person wants to be worked with, and how much they insist. */
function weighStance(order: Order): number {
  const { scope, clause, before, after, nearby } = order;
  let weight = 0;
  if (ASKS_FIRST.test(clause.core)) weight += 6;
  if (scope.includes(" in ") && SETS_LANGUAGE.test(scope) && !CHANGES_PRODUCT.test(order.form.action)) weight += 6;
  if (isPlainRequest(order)) return weight;

  if (forbids(order) && CONSENT.test(scope)) weight += 4;
  if ((forbids(order) || hasForm(order, "preference")) && MANNER.test(scope) && concernsPractice(order)) weight += 2;
  if (namesNotebook(`${nearby} ${before} ${after}`)) weight += 2;
  if (INSISTS.test(`${nearby} ${before} ${clause.words}`)) weight += 2;
  // At the end of a request, "remember to…" is one more step of it.
  if (
    hasForm(order, "reminder") &&
    (order.form.weight > 4 || !(before || order.previous)) &&
    !AFTERTHOUGHT.test(clause.words)
  )
    weight += 1;
  return weight;
}

/** "run the linter before committing" is said both for today and for good. */
function weighRoutine(order: Order): number {
  if (!hasForm(order, "order")) return 3;
  if (!CHORE.test(order.form.action)) return 0;
  return order.clause.lead.includes("sure") ? 5 : 4;
}

function addressesAgent(order: Order): boolean {
  return order.clause.core.startsWith("you ") || !(hasForm(order, "duty", "habit", "wish", "norm") || isPlan(order));
}

/** "In future we should avoid…" and "in future all tests should…" plan no feature. */
function setsPolicy(order: Order): boolean {
  const isOfAKind = hasForm(order, "norm") && /^(?:all|every|each|any|no) /.test(order.clause.core);
  return (hasForm(order, "ban") || isOfAKind) && concernsPractice(order);
}

function isPlan({ scope, form }: Order): boolean {
  return PLANS.test(scope) || BUILDS.test(form.action);
}

function recurs(order: Order): boolean {
  if (ONE_OFF_VERB.test(order.form.action) || hasForm(order, "habit")) return false;
  if (hasForm(order, "norm") && !concernsPractice(order) && !AGENT_AT_WORK.test(order.scope)) return false;
  return RECURRENCES.some((recurrence) => recurrence.test(order.scope));
}
