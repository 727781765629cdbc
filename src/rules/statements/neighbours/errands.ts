// Orders that belong to an errand: text to be put in a file or a prompt, and the behaviour of what is being built.
import type { Clause } from "../clauses.ts";
import { concernsPractice } from "../evidence/order.ts";
import { formOf } from "../forms.ts";
import { namesNotebook } from "../memos/notebook.ts";
import { anyOf, pattern } from "../phrases.ts";
import type { Sentence } from "../reading.ts";
import { STANDING } from "../vocabulary.ts";
import { passagesAfter } from "./passages.ts";

const ADDS = /add|append|put|insert|paste|write|draft|create|include|mention|document|note/;
const EDITS = /update|change|edit|set|replace|rewrite|extend|make|give|tell/;
const BUILDS = /implement|build|fix|handle|refactor|finish/;
/** "I need a prompt…", "System prompt for the bot:", "README addition:" */
const WITHOUT_A_VERB =
  /(?:i|we) (?:need|want) an? |(?:new )?(?:system|bot) prompt(?: for |$)|readme (?:addition|text)$/;
const OPENS_ERRAND = pattern`^(?:(?:now )?(?:${ADDS}|${EDITS}|${BUILDS}) |${WITHOUT_A_VERB})`;

const MODEL = /(?:chat)?bot|assistant|llm|model|gpt/;
const PROMPT = anyOf(`
  (?<!(?:shell|bash|zsh|password|login|confirmation|install) )prompts?, persona, system message,
  (?:${MODEL.source})(?:'s)? (?:these |the following )?(?:instructions|rules)`);
const WRITES_PROMPT = pattern`^(?!${BUILDS}).{0,60}?${PROMPT}`;
const DOCUMENT = anyOf(`
  readme(?:\\.md)?, contributing(?:\\.md)?, [\\w/-]+\\.(?:md|txt|rst|html), docs, documentation, wiki, faq, guide, handbook,
  changelog, template, checklist, docstring, comment, banner, tooltip, help text, slide, post, e-?mail`);
const HANDS_OVER = /:(?: |$)| (?:to say|saying|that says|(?<=readme |docs |\.md )that|so (?:that )?it says) /;
const ADDS_TEXT = pattern`^(?:now )?${ADDS} `;

const BUILT_THING = anyOf(`
  tests?, endpoints?, routes?, handlers?, functions?, methods?, api, parser, validat\\w+, middleware, service, script,
  command, job, webhook, form, component, feature, helper, class, query, cache, export, import, logic, ^implement`);
const BEHAVES = anyOf(`
  return(?! early), respond(?= with), reject, accept, throw, raise, redirect, retry, round, sort, trim, send, emit, exit,
  fall ?back, default to, cache, truncate, paginate, charge, expire, lowercase, uppercase, strip, allow, block`);
const ANYWHERE = anyOf(
  "in (?:this|our) (?:repo|project|codebase), everywhere, anywhere, (?:all|every|any) (?:new |our )\\w+",
);

/** The sentences that are text for a document or for another model: "Add to the README: always run make first". */
export function dictatedElsewhere(sentences: Sentence[]): Sentence[] {
  const dictating = new Set(sentences.filter(dictates));
  const goesOn = (sentence: Sentence): boolean => {
    if (!dictating.has(sentence)) return false;
    // "Update the README: it is stale" explains the errand.
    return sentence.text.endsWith(":") || ADDS_TEXT.test(errandIn(sentence)) || PROMPT.test(errandIn(sentence));
  };
  const forAModel = passagesAfter(sentences, (sentence) => WRITES_PROMPT.test(errandIn(sentence)));
  return [
    ...dictating,
    ...passagesAfter(sentences, goesOn),
    ...forAModel.filter(({ words }) => !concernsPractice({ scope: words })),
  ];
}

/** The sentences that ask for a piece of the product, or follow such a request. */
export function besideBuilding(sentences: Sentence[]): Sentence[] {
  const builds = (sentence: Sentence): boolean => BUILT_THING.test(errandIn(sentence));
  const beside = sentences.filter((sentence) => builds(sentence) || (sentence.next && builds(sentence.next)));
  return [...beside, ...passagesAfter(sentences, builds)];
}

/** "always return 404 for unknown ids" */
export function describesBehaviour({ words, core }: Clause): boolean {
  if (BEHAVES.exec(formOf(core)?.action ?? "")?.index !== 0) return false;
  return !STANDING.test(words) && !ANYWHERE.test(words) && !concernsPractice({ scope: words });
}

/** The request that a sentence opens with, or "". */
function errandIn({ clauses }: Sentence): string {
  const [first = "", second = ""] = clauses.map(({ core }) => core).filter(Boolean);
  // "In the README, add: …"
  const request = first.startsWith("in ") && !second.includes(" ") ? `${second} ${first}` : first;
  return OPENS_ERRAND.test(request) && !namesNotebook(request) ? request : "";
}

export function asksForWork(sentence: Sentence): boolean {
  return errandIn(sentence) !== "";
}

function dictates(sentence: Sentence): boolean {
  const errand = errandIn(sentence);
  const handover = errand && HANDS_OVER.exec(sentence.lowered);
  if (!handover || STANDING.test(sentence.words)) return false;
  const request = sentence.lowered.slice(0, handover.index);
  // "Update the docs, and remember: never push to main"
  if (namesNotebook(request) || /\b(?:remember|always|never|and note|in mind)\b/.test(request)) return false;
  return PROMPT.test(errand) || DOCUMENT.test(errand);
}
