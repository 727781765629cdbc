// Signs that an order is tied to the task in hand, or describes the product being built.
import { ELSEWHERE } from "../elsewhere.ts";
import { anyOf, pattern } from "../phrases.ts";
import { PRACTICE, PRODUCT } from "../vocabulary.ts";
import { concernsPractice, forbids, hasForm, type Order } from "./order.ts";
import { handlesProductThing } from "./requirement.ts";
import { GENERIC_OBJECT } from "./topic.ts";

const POINTS = anyOf(`
  this(?! (?:repo|repository|project|codebase|machine)), these, those, above, below, (?:it|that|them|there)$, in that \\w+,
  ^\\w+ (?:it|them)`);
const NAMES_ONE =
  /^(?:\w+ )?(?:the|that|a (?:different|new|simpler|better)|another|option|\d|[b-d]|a(?=$| over))\b|@\S|https?:/;
const SELECTS = /^\w+ the (?:same|first|last|latest|other|wrong|old|\w+ one)\b/;
/** "no emojis in the title" is about one title. */
const IN_ONE_PLACE = /\b(?:in|for|on) the (?!code|repo|project|future)(\w+(?: \w+)?)$/;
const HEDGE = anyOf(
  "maybe, perhaps, probably, might, i guess, i feel, what if, how about, suppose, imagine, theoretically",
);
/** "use curl instead of the browser to check" picks a means for one step. */
const PURPOSE = /\bto (?:check|test|verify|see|find|get|look|debug|investigate|fix|do|confirm|reproduce)\b/;
/** "we use redis, so check there" gives background for a request. */
const GOES_ON = /\b(?:so (?!use|never|always|do not)\w+|and now|and the|and \S+ (?:is|are)|why)\b/;
/** "… so we don't lose it" is the aim of a request. */
const STATES_AIM = /^so (?:that )?(?:we|you|i) (?:do not|will not|can|never)/;
/** "try again, but don't use sudo" */
const QUALIFIES_ERRAND = /^(?:so|but) /;
/** "we never close the connection" reports a fault. */
const REPORTS_OMISSION = /^we never (?!use|touch|edit|modify|mock)\w+ the /;

const SHOWN_BY_AGENT = anyOf(
  "me, your, diffs?, plans?, commands?, secrets?, passwords?, keys, tokens, credentials, errors",
);
/** Whatever else it shows, even commits or tests, it is the product that shows it. */
const DISPLAYS = pattern`^(?:only )?(?:show|display|render|hide|draw|highlight) (?!(?:\w+ )?${SHOWN_BY_AGENT})`;
/** Hardly ever the agent's own work. */
const RUNTIME_VERB = anyOf(`
  ^(?:redirect|exit|emit|sort|retry|center|zoom|scroll|appear|play|prompt|trigger|receive|calculate),
  ^auto[ -]?(?:save|play|load|select|fill|scroll|refresh)`);
const PRODUCT_VERB = anyOf(`
  ^(?:return|send|select|load|open|fill),
  ^(?:fall ?back|default to|overwrite|print|warn|pass|get|have|be|see|reach|take),
  ^(?:end up|set|save|allow|start|compute|fetch|require|enable|disable)`);
/** What a developer does to a project, and a product does not. */
const AUTHORS_VERB = /^(?:touch|edit|refactor|reformat|import|mock|hard-?code) /;
/** The product has no "you" to speak to, and nothing to give "me". */
const BETWEEN_US = /\b(?:your(?:self)?|(?:give|remind|ask|warn|prompt) me|you (?:are|were|have|make|finish|need))\b/;
const RUNTIME_CONDITION = /^(?:if|when|whenever|once|otherwise|on) (?!you|we|i\b|in doubt|possible|unsure|\w+ing\b)/;
const ENDS_ON_RUNTIME_CONDITION = / (?:if|when) (?:the|there|an?|no|it(?! is (?:possible|available)| makes)|they) /;
const BEHAVIOUR = /\b(?:it|they|this|that) (?:should|must|needs? to|will|always|never)\b/;
const ABOUT_THE_PRODUCT = pattern`${PRODUCT}|${BEHAVIOUR}`;
const SPECIFICATION = /\b(?:acceptance criteria|requirements|expected(?: behaviou?r)?|user story)\./;
const ABOUT_A_THING = /^(?:the|it|they) /;
/** "let's always…" and "make sure to always…" mostly ask for a change to the code. */
const PROPOSES = /\b(?:let us|sure|ensure)\b/;
const CONTINUES = /^(?:and|but|so|then|or)\b/;

export function weighDoubts(order: Order): number {
  const { scope, clause, before, after, form, setting } = order;
  const isAboutWork = concernsPractice(order) || (hasForm(order, "absolute") && isAgentsOwn(form.action));
  let doubt = isAboutWork ? 0 : weighProductBehaviour(order);
  if (DISPLAYS.test(form.action)) doubt += 5;
  if (setting === "request" && form.weight < 4) doubt += 1;
  if (setting === "assignment") doubt += 2;
  if (hasForm(order, "convention") && PURPOSE.test(clause.core)) doubt += 3;
  if (POINTS.test(clause.core)) doubt += 2;
  if (NAMES_ONE.test(form.action) && !hasForm(order, "absolute", "policy", "reminder", "order")) doubt += 1;
  if (ENDS_ON_RUNTIME_CONDITION.test(form.action)) doubt += isAboutWork ? 2 : 4;
  if (SELECTS.test(form.action)) doubt += 2;
  if (form.weight < 4 && isForOnePlace(order)) doubt += 2;
  if (HEDGE.test(`${before} ${scope}`)) doubt += 4;
  if (hasForm(order, "custom") && GOES_ON.test(`${clause.core} ${after}`)) doubt += 2;
  if (before && STATES_AIM.test(clause.words)) doubt += 4;
  if (form.weight < 4 && before.includes(" ") && QUALIFIES_ERRAND.test(clause.words)) doubt += 1;
  if (borrowsSubject(order) && ABOUT_A_THING.test(before)) doubt += 4;
  if (forbids(order) && after.startsWith("just ")) doubt += 1;
  if (/^(?:we|i) /.test(clause.core) && ELSEWHERE.test(order.scope)) doubt += 9;
  if (REPORTS_OMISSION.test(clause.core)) doubt += 2;
  return doubt;
}

function isAgentsOwn(action: string): boolean {
  return AUTHORS_VERB.test(action) || (BETWEEN_US.test(action) && !PRODUCT.test(action));
}

function isForOnePlace(order: Order): boolean {
  const { action } = order.form;
  const place = IN_ONE_PLACE.exec(action)?.[1];
  return place ? !PRACTICE.test(place) : hasForm(order, "ban") && action.endsWith(" here");
}

/** With no subject of its own, "it starts, but never finish" borrows that of the clause before. */
function borrowsSubject({ before, clause }: Order): boolean {
  return before.includes(" ") && !/^(?:we|you|i) /.test(clause.core);
}

function weighProductBehaviour(order: Order): number {
  const { scope, clause, before, nearby, form, setting } = order;
  const isChoice = /^us(?:e|ing) /.test(form.action);
  let doubt = 0;
  if (!isChoice) {
    if (PRODUCT.test(scope)) doubt += 4;
    if (ABOUT_THE_PRODUCT.test(`${before}. ${nearby}`)) doubt += 2;
    if (PROPOSES.test(clause.lead)) doubt += 2;
    if (setting === "request" || setting === "assignment") doubt += 1;
  }
  if (PRODUCT_VERB.test(form.action) && !hasForm(order, "preference")) doubt += NAMES_ONE.test(form.action) ? 4 : 2;
  else if (hasForm(order, "absolute") && handlesProductThing(form.action)) doubt += 4;
  // A plural counts towards a rule elsewhere, but not after these.
  if (RUNTIME_VERB.test(form.action)) doubt += GENERIC_OBJECT.test(form.action) ? 5 : 4;
  if (RUNTIME_CONDITION.test(before || clause.words) || BEHAVIOUR.test(before)) doubt += 5;
  if (hasForm(order, "norm") && ABOUT_A_THING.test(clause.core)) doubt += 4;
  if (SPECIFICATION.test(nearby)) doubt += 5;
  if (borrowsSubject(order) && CONTINUES.test(clause.words)) doubt += 4;
  return doubt;
}
