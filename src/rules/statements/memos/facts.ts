// Facts that the person tells the agent to remember: "Remember that staging lives at stage.example.com".
import { anyOf, pattern } from "../phrases.ts";
import type { Sentence } from "../reading.ts";
import { markTools, PRODUCT, TOOL } from "../vocabulary.ts";

const COURTESY = /(?:(?:and|also|oh|ok|btw|please|(?:can|could) you|i (?:want|need) you to),? ){0,3}/;
const REMINDS = /remember|memori[sz]e|(?:keep|bear) in mind|do not forget|note for (?:later|next time)/;
const REMINDER = pattern`^${COURTESY}(${REMINDS}(?: that|[,:])?) (?!to |not |about |when |how |what )(.+)`;

export const STATIVE_VERB = anyOf(
  "is, are, can, uses?, needs?, requires?, runs?, lives?, goes, go, means?, owns?, has to, have to",
);
const SUBJECT = /(?:(?!(?:it|this|that|there|i|we|you|since|because|if)\b)\S+ ){1,6}?/;
const FACT = pattern`^${SUBJECT}(?!(?:is|are) \w+ing\b)${STATIVE_VERB} \S`;
/** How things stand today. */
const PASSING = anyOf(
  "now, still, already, currently, broken, down, open, done, this, these, line \\d+, errors?, bugs?",
);

const ADDRESS = /https?:\/\/|[\w-]\.[a-z]{2,}\b|[ `][~.]{0,2}\/\w|\w\/(?: |$)/;
const LOCATES = pattern`\b(?:(?:lives?|runs?|hosted|located|kept) (?:at|in|on|under)|(?:is|are) (?:at|under)|(?:url|host|address) is)\b`;

/**
 * Beside a request, or without its "that", a reminder is mostly background for the task. Then it has to say where
 * something is kept, or which tool is the one.
 */
export function isFactToRemember({ words, previous, next }: Sentence): boolean {
  if (!/remember|memori|in mind|forget|note for/.test(words)) return false;
  const [, request, fact = ""] = REMINDER.exec(words) ?? [];
  if (!FACT.test(fact) || PASSING.test(fact) || PRODUCT.test(fact)) return false;
  if (LOCATES.test(fact) && ADDRESS.test(fact)) return true;
  if (previous || next) return false;
  return /^(?:remember that|memori|note)/.test(request ?? "") || TOOL.test(markTools(fact));
}
