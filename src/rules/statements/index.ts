// Finds the standing rules and the roles that a person states. docs/rules.md lists the forms.

import { memoize } from "../../lib/memoize.ts";
import { READ_CHARACTERS, sortLines } from "../reader/own-words.ts";
import { anyOf, pattern } from "../reader/patterns.ts";
import { findDirective, isRuleInOtherLanguage, maySpecifyProduct, type PromptKind } from "./forms.ts";
import { findMemo, findRetraction, type MemoSpan } from "./memos.ts";
import {
  disownsText,
  dropSetAside,
  isQuestion,
  type Part,
  parseLines,
  readDoubtful,
  readSentences,
  type Sentence,
} from "./sentences.ts";
import { FOR_GOOD, HUMAN_LANGUAGE, hasRuleKeyword, isTool, THIS_TASK, UNSURE } from "./vocabulary.ts";
import { findScope, LONGEST_RULE, quoteStatement, type Scope, tidyWording } from "./wording.ts";

export interface Statement {
  kind: "rule" | "role";
  /** The words as typed. */
  text: string;
  /** The same as one clean line, without typos and openers. */
  wording: string;
  scope: Scope;
  /** False for what is only plausibly meant to last. */
  certain: boolean;
  /** Set on words that end the rule that they contradict, and are no rule themselves. */
  retracts?: true;
  /** Set on words that may be meant for this once, so that the user should be asked before they end a rule. */
  tentative?: true;
  /** Set on words that may be someone else's, which saying them again does not settle. */
  mayBePasted?: true;
}

type Finding = Pick<Statement, "certain" | "retracts" | "tentative"> & { stated: Part | MemoSpan };

/** The longer a prompt, the more of its orders are details of its own task. */
const REMARK_CHARACTERS = 400;
const REQUEST_CHARACTERS = 1500;
/** Only the plainest forms are worth looking for in what may be a paste. */
const PLAIN_FORM =
  /(?:^|[-*,.:;] )(?:(?:also|and|please) )?(?:always|never)\b|from now on|going forward|in (?:the )?future|without asking/i;

/** The rules and roles in a prompt, each once. Two extractors ask about every prompt, so the last answer is kept. */
export const findStatements = memoize((text): Statement[] => {
  // Of a huge text only the ends are read, which costs less than looking for keywords in all of it.
  if (text.length < READ_CHARACTERS && !hasRuleKeyword(text) && !ABOUT_SELF.test(text)) return [];
  const { own, doubtful } = sortLines(text.normalize());
  const sentences = parseLines(own);
  const length = sentences.reduce((sum, sentence) => sum + sentence.text.length, 0);
  const promptKind = length > REQUEST_CHARACTERS ? "assignment" : length > REMARK_CHARACTERS ? "request" : "remark";
  return [...collect(sentences, promptKind), ...collectDoubtful(doubtful, sentences)];
}, 1);

/** These are candidates. Only "from now on" in a prompt that introduces no paste is surely the person's own. */
function collectDoubtful(lines: string[], own: Sentence[]): Statement[] {
  const sentences = readDoubtful(lines, (text) => PLAIN_FORM.test(text));
  if (sentences.length === 0 || disownsText(own)) return [];
  return collect(sentences, "assignment")
    .filter(({ kind, certain }) => kind === "rule" && certain)
    .map((rule) =>
      own.length === 0 && /\bfrom now on\b/i.test(rule.text) ? rule : { ...rule, certain: false, mayBePasted: true },
    );
}

/** The rules and roles in what a person typed when refusing a tool call or a plan. */
export function findStatementsInFeedback(text: string): Statement[] {
  return collect(readSentences(text), "refusal");
}

function collect(sentences: Sentence[], promptKind: PromptKind): Statement[] {
  const statements = new Map<string, Statement>();
  let addressed: Set<Sentence> | undefined;
  for (const sentence of sentences) {
    for (const [kind, finding] of [
      ["role", findRole(sentence)],
      ["rule", findRule(sentence, promptKind)],
    ] as const) {
      if (!finding) continue;
      addressed ??= new Set(dropSetAside(sentences));
      const text = addressed.has(sentence) && quoteStatement(sentence, finding.stated);
      if (!text) continue;
      const { stated, ...certainty } = finding;
      const certain = finding.certain && text.length <= LONGEST_RULE;
      const wording = tidyWording(text);
      statements.set(kind + text, { kind, text, wording, scope: findScope(wording, sentence), ...certainty, certain });
    }
  }
  return [...statements.values()];
}

/** "Remove from CLAUDE.md: never use npm" quotes a rule in order to withdraw it. */
const QUOTES_TO_REMOVE =
  /\b(?:remove|delete|drop|forget|ignore|scrap)\b.{0,40}(?:\b(?:rule|instruction|memory)|\.md)\b[^,]*:/;

/** "Use npm instead of pnpm" and "don't use pnpm, it's hanging" may last, but are too little to end a rule with. */
const MAY_PASS = /\b(?:use .{1,40} (?:instead of|rather than) |(?:is|are|keeps) (?:\w+ing|broken|down|stuck|slow)\b)/;
const LASTS = /\b(?:always|never|we|prefer|stop)\b/;

function findRule(sentence: Sentence, promptKind: PromptKind): Finding | undefined {
  const { words, heading, previous, next } = sentence;
  const isWorthReading =
    promptKind === "refusal" || [sentence, heading, previous, next].some((each) => each && hasRuleKeyword(each.text));
  if (!isWorthReading || isQuestion(sentence) || UNSURE.test(words)) return undefined;
  if (heading && (THIS_TASK.test(heading.words) || QUOTES_TO_REMOVE.test(`${heading.words}:`))) return undefined;
  const isForGood = FOR_GOOD.test(words);
  const mayLast = isForGood || !THIS_TASK.test(words);

  if (!QUOTES_TO_REMOVE.test(words)) {
    const memo =
      mayLast && (!sentence.isEnglish && isRuleInOtherLanguage(sentence) ? { start: 0 } : findMemo(sentence));
    if (memo) return { stated: memo, certain: !(isForGood && maySpecifyProduct(sentence, memo)) };
  }
  const directive = QUOTES_TO_REMOVE.test(words) ? undefined : findDirective(sentence, promptKind);
  const retraction = mayLast && directive?.strength !== "rule" ? findRetraction(sentence) : undefined;
  // "Stop using yarn" is a rule whether or not there is one to take back. "Stop running the linter" only ends one.
  if (directive && !retraction) {
    const tentative =
      !isForGood && !LASTS.test(words) && [sentence, previous, next].some((each) => each && MAY_PASS.test(each.words));
    const certain = directive.strength === "rule" && !maySpecifyProduct(sentence, directive.part);
    return { stated: directive.part, certain, ...(tentative && { tentative }) };
  }
  if (!retraction) return undefined;
  const { part: stated, tentative } = retraction;
  return isForGood
    ? { stated, certain: true }
    : { stated, certain: false, retracts: true, ...(tentative && { tentative }) };
}

const ABOUT_SELF = /\b(?:i ?['’]?a?m|i['’]?ve|i have|i work|as (?:an?|the)|my (?:\w+ language|background|role|job))\b/i;
const OCCUPATION = anyOf(`
  developer, dev, engineer, programmer, coder, architect, scientist, analyst, researcher, designer, manager, lead, owner,
  maintainer, (?:co-?)?founder, ceo, cto, pm, sre, dba, devops, sysadmin, admin, administrator, tester, consultant,
  freelancer, contractor, student, intern, teacher, professor, lecturer, postdoc, writer, journalist, lawyer, doctor,
  nurse, accountant, marketer, beginner, novice, newbie, noob, expert, specialist, \\w+(?:ologist|ician), physicist,
  chemist, economist, hobbyist, artist, native (?:\\w+ )?speaker, (?:technical|backend|frontend) (?:person|guy)`);
const JOB = pattern`(?:an?|the) (?:(?!(?:bit|little|lot|fan|to|of|with|in|as|for|that|by)\b)\S+ ){0,4}?${OCCUPATION}`;
const ROLES = [
  pattern`^i (?:am|work as) (?:also |not |just |really |still |currently ){0,2}${JOB}`,
  pattern`^as ${JOB}(?: \w+){0,5},? i (?!want|would like|can|need to|should)`,
  /^i have (?:(?:\w+ )?\S+ years of|no (?:\w+ )?(?:experience|background)|been (?:writing|using|doing|coding|programming|working)\b.{0,40} for (?:\w+ )?\S+ years)/,
  pattern`^${HUMAN_LANGUAGE} is (?:not )?my (?:first|native|second) language`,
  /^i am (?:colou?r[ -]?blind|blind$|dyslexic|deaf|(?:not |non[ -])(?:very )?technical)|^my (?:background is in|role is|job is)/,
];
const KNOWS =
  /^i (?:am (?:\w+ )?(?:new to|(?:not |un)familiar with|learning|experienced (?:in|with))|have never (?:used|written)) (\S+)/;
const FIELD = /^(?:go|c\+\+|c#|sql|programming|coding|front-?end|back-?end)$/;
const PRETENDS = anyOf("imagine, pretend, assume, suppose, say, as if, if, when, logged in, signed in");

/** A lasting fact about who the speaker is, without the errand after it: "I'm a nurse and need a rota page". */
function findRole({ masked, words, parts }: Sentence): Finding | undefined {
  if (!ABOUT_SELF.test(masked)) return undefined;
  const part = parts.find(({ point, tokens }) => {
    const at = words.indexOf(point);
    const field = KNOWS.exec(point)?.[1];
    const knowsField = field && (FIELD.test(field) || tokens.some((word) => word.plain === field && isTool(word)));
    return (knowsField || ROLES.some((role) => role.test(words.slice(at)))) && !PRETENDS.test(words.slice(0, at));
  });
  const errand = masked.search(
    /,? and (?:I )?(?:need|want|would like) |[;,] (?:fix|add|build|make|write) (?:the|this|my) /,
  );
  return part && { stated: { start: 0, end: errand > part.start ? errand : undefined }, certain: true };
}
