import type { Clause } from "./clauses.ts";
import { mayStateRule } from "./cues.ts";
import { weighDoubts } from "./evidence/doubts.ts";
import { weighDuration } from "./evidence/duration.ts";
import { hasForm, isPlainRequest, type Order, type Setting } from "./evidence/order.ts";
import { weighTopic } from "./evidence/topic.ts";
import { dictatedIn, dictatesList, type Span } from "./memos/dictation.ts";
import { isFactToRemember } from "./memos/facts.ts";
import { keptByRequest } from "./memos/requests.ts";
import { isForThisTask, isQuestion, ordersIn } from "./orders.ts";
import { isRuleInOtherLanguage } from "./other-languages.ts";
import type { Sentence } from "./reading.ts";
import { SHRUG } from "./vocabulary.ts";

export interface Verdict {
  certain: boolean;
  /** The clause that gives the order, or else the words that were dictated. */
  stated: Clause | Span;
}

const CERTAIN = 6;
const PLAUSIBLE = 5;

const HEADS_ORDERS = /^(?:please )?(?:always|never)$/;
/** "- **Config**: always use the getter" is how a model lists its findings, and hardly how a person types. */
const LABELLED_FINDING = /^\*\*[^*]{1,60}(?:\*\*:|:\*\*)/;
/** "remove the old rule: never use npm" quotes a rule in order to withdraw it. */
const WITHDRAWS =
  /\b(?:remove|delete|drop|forget|ignore|scrap|undo)\b.{0,40}(?:\b(?:rule|instruction|memory)|\.md)\b[^,]*:/;

/** Whether a sentence states a standing rule. */
export function judge(sentence: Sentence, setting: Setting): Verdict | undefined {
  const { words, heading, next } = sentence;
  if (SHRUG.test(words) || WITHDRAWS.test(words)) return undefined;
  if (heading && (isForThisTask(heading.words) || WITHDRAWS.test(heading.lowered))) return undefined;
  if (next?.heading === sentence && dictatesList(sentence.lowered)) return undefined;

  const outright = statedOutright(sentence);
  if (outright) return { certain: true, stated: outright };

  if (heading && LABELLED_FINDING.test(sentence.text)) return undefined;
  if (setting !== "refusal" && !mayStateRule(sentence.text)) return undefined;
  let plausible: Verdict | undefined;
  for (const order of ordersIn(sentence, setting)) {
    const score = weigh(order);
    if (score >= CERTAIN) return { certain: true, stated: order.clause };
    if (score >= PLAUSIBLE) plausible ??= { certain: false, stated: order.clause };
  }
  return plausible;
}

function weigh(order: Order): number {
  const duration = weighDuration(order);
  // Whatever it is about, a bare "do this" or "we should do this" is an errand unless something says that it lasts.
  if (isPlainRequest(order) && !hasForm(order, "norm") && duration === 0) return 0;
  const evidence = order.form.weight + duration + weighTopic(order);
  return evidence < PLAUSIBLE ? evidence : evidence - weighDoubts(order);
}

/** What the person says in so many words is to be kept, so that it needs no weighing. */
function statedOutright(sentence: Sentence): Span | undefined {
  const { lowered, words, heading } = sentence;
  if (isForThisTask(words) || isQuestion(sentence)) return undefined;
  const isListed = heading && (dictatesList(heading.lowered) || HEADS_ORDERS.test(heading.words));
  if ((isListed && words.includes(" ")) || isRuleInOtherLanguage(words)) return { start: 0 };
  if (isFactToRemember(sentence)) return { start: 0 };
  return dictatedIn(lowered) ?? keptByRequest(sentence);
}
