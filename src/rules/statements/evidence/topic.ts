// Signs that an order is about a way of working, and about a kind of thing rather than one thing.
import { anyOf, pattern } from "../phrases.ts";
import { markTools, PRACTICE, STYLE, TOOL, VICE, WORK } from "../vocabulary.ts";
import { concernsPractice, forbids, hasForm, isPlainRequest, type Order } from "./order.ts";

const DETERMINER = anyOf(
  "the, this, that, these, those, it, them, an?, my, our, your, its, their, some, both, other, all, so, too",
);
const BARE_WORD = pattern`(?!${DETERMINER})[\w-]+ `;
const PLURAL = /[a-z]{2,}[^\Wsu]s\b(?![./-]\w)/;
const ANY_AT_ALL = /\b(?:any|every) (?!of|time|more|other|changes?|code|files?|issues?|bugs?)\w/;
/** "add debug logs", not "add the logs": a plural with no article names a kind of thing. */
export const GENERIC_OBJECT = pattern`^${BARE_WORD}{0,4}?${PLURAL}|${ANY_AT_ALL}`;
const GENERIC_USE = pattern`^(?:use|using) (?!${DETERMINER})`;
const AUTHORS = /^(?:add|adding|creating|writing|putting|leave|leaving|including) /;

const KEEPS_OUT_OF_GIT = /^(?:commit(?:ting)?|check(?:ing)? in) (?!.*\b(?:changes|until|before)\b)/;

const KIND_OF_WORK = anyOf(
  "tests, commits, prs, pull requests, migrations, comments, components, scripts, imports, code",
);
const IN_KIND_OF_WORK = pattern`\b(?:in|for|inside) ${BARE_WORD}?${KIND_OF_WORK}`;
const HOLDS =
  /(?:should|must|needs?|ha(?:s|ve)|are|always|never|go|live|belong)\b(?!.* (?:pass|green|passing|fixed|now)\b)/;
const WORK_AS_SUBJECT = pattern`^(?:${BARE_WORD}|all )?(?:${PRACTICE}|code|functions|files|names|changes)(?: \w+)? ${HOLDS}`;
const WORK_ALWAYS = pattern`^(?:the|our|my) (?:\w+ )?(?:${KIND_OF_WORK}|pr|changelog|readme) (?:should|must) (?:always|never) `;
const EVERY_PIECE = pattern`^(?:every|each|all|any new|new) ${BARE_WORD}?(?:${WORK}|${KIND_OF_WORK})(?: \w+)? ${HOLDS}`;

const CHOOSES = anyOf("uses?, using, prefer, stick (?:to|with), (?:switched|moved|migrated) (?:to|from)");
const CHOOSES_TOOL = pattern`${CHOOSES} (?:only |the )?\W?${TOOL}`;
const CONTRAST = anyOf("instead of, rather than, over, not(?! the), never");
const OBJECTS = pattern`${CONTRAST}|(?:^| )(?:no|hate|dislike) `;
const SWAPS_TOOL = pattern`${CHOOSES_TOOL}\W?(?: \S+){0,3},? (?:and )?${CONTRAST} \W?${TOOL}`;
const EXCLUDES_OTHERS = pattern`${CHOOSES_TOOL}\W?(?: \S+){0,2},? ${CONTRAST}|instead of \W?${TOOL}|\bonly ${CHOOSES_TOOL}`;
const THIS_NOT_THAT = pattern`\b(?:uses?|using) (?!${DETERMINER}|https?:)[^,]{1,30}(?:,? not|, but|, only| instead of) `;
const SWITCHED = pattern`^we (?:have )?\w+ from ${BARE_WORD}to (?!${DETERMINER})`;
const RANKS = /\bprefer (?!the|this|that|option|\w\b)(?:.{1,60} (?:over|rather than|instead of)|\S+(?: \S+)? to) /;

export function weighTopic(order: Order): number {
  const { form } = order;
  let weight = weighChoice(order) + weighGenerality(order);
  if (concernsPractice(order)) weight += hasForm(order, "policy") ? 2 : 1;
  if ((!isPlainRequest(order) || hasForm(order, "norm")) && concernsHabit(order)) weight += 3;
  if (hasForm(order, "policy") && /^(?:use|follow|prefer) /.test(form.action)) weight += 2;
  if (hasForm(order, "preference", "reminder") && GENERIC_USE.test(form.action)) weight += 1;
  return weight;
}

function concernsHabit(order: Order): boolean {
  const { scope } = order;
  return STYLE.test(scope) || ((forbids(order) || OBJECTS.test(scope)) && VICE.test(scope));
}

function weighTool(order: Order): number {
  const scope = markTools(order.scope);
  if (!TOOL.test(scope) || !CHOOSES_TOOL.test(scope) || hasForm(order, "order")) return 0;
  if (!isPlainRequest(order) && SWAPS_TOOL.test(scope)) return 5;
  return hasForm(order, "custom", "ban") || EXCLUDES_OTHERS.test(scope) ? 3 : 1;
}

function weighChoice(order: Order): number {
  const { scope } = order;
  let weight = weighTool(order);
  if (hasForm(order, "custom") && (THIS_NOT_THAT.test(scope) || SWITCHED.test(scope))) weight += 4;
  if (hasForm(order, "convention") && CONTRAST.test(scope) && concernsHabit(order)) weight += 1;
  if (forbids(order) && GENERIC_USE.test(order.form.action) && GENERIC_USE.test(order.after)) weight += 1;
  if (scope.includes("prefer") && RANKS.test(scope)) weight += 2;
  if (hasForm(order, "preference") && order.form.action.startsWith("you ")) weight += 1;
  if (hasForm(order, "preference") && / (?:before|whenever) you \w/.test(scope)) weight += 2;
  return weight;
}

function weighGenerality(order: Order): number {
  const { scope, form, setting } = order;
  const isGeneric = GENERIC_OBJECT.test(form.action);
  let weight = isGeneric ? 1 : 0;
  // "Don't use icons" is as often about the page in hand, so this alone makes only a candidate.
  if (forbids(order) && GENERIC_USE.test(form.action)) weight = hasForm(order, "ban") ? 3 : weight + 2;
  if (forbids(order) && isGeneric && KEEPS_OUT_OF_GIT.test(form.action)) weight += 3;
  if (hasForm(order, "convention") && order.clause.core.startsWith("only ") && GENERIC_USE.test(form.action))
    weight += 2;
  if (forbids(order) && isGeneric && AUTHORS.test(form.action)) weight += 1;
  if (!isPlainRequest(order) && IN_KIND_OF_WORK.test(scope)) weight += forbids(order) ? 2 : 1;
  if (hasForm(order, "norm") && WORK_AS_SUBJECT.test(form.action)) weight += 2;
  if (hasForm(order, "norm") && WORK_ALWAYS.test(form.action)) weight += 3;
  if (hasForm(order, "norm") && EVERY_PIECE.test(form.action)) weight += 2;

  // "No, keep prices in integer cents" outlives the edit that it refuses.
  if (setting === "refusal" && hasForm(order, "convention") && (isGeneric || weighTool(order) > 0)) weight += 3;
  if (setting === "refusal" && forbids(order) && isGeneric) weight += 1;
  return weight;
}
