// Keeps rules and answers out of a restored summary, along with the agent's sentences that repeat them. They may since
// have been superseded or forgotten, and those that still hold are in the insights block. A forgotten plan or fix is
// kept out in the same way.
import type { Digest } from "../archive/digest.ts";
import type { Memory } from "../domain/memory.ts";
import { queryTerms } from "../lib/language/search-terms.ts";
import { splitSentences } from "../lib/language/sentences.ts";
import { stem } from "../lib/language/stem.ts";
import { STOP_WORDS } from "../lib/language/stop-words.ts";
import { anyOf, pattern } from "../rules/reader/patterns.ts";
import { findStatements, findStatementsInFeedback } from "../rules/statements/index.ts";
import type { Turn } from "../store/archive/turns.ts";

const FOR_GOOD = anyOf("always, never, from now on, from here on, going forward, in (?:the )?future");
const OPENS_AS_RULE = pattern`^(?:(?:and|also|please|but),? ){0,3}${FOR_GOOD}`;
const DEFERS = anyOf(`
  remember, (?:keep|bear) (?:\\w+ )?in mind, your (?:\\w+ )?(?:rules?|preferences?|choices?|answers?|decisions?),
  you (?:chose|picked|selected|prefer|preferred|decided|told me)`);
const ECHO = pattern`${FOR_GOOD}|${DEFERS}`;
const NOT_KEYWORDS = new Set(["always", "never", "use", "using", "now", "instead", "yes", "recommended"]);
/** This many words in a row from a rule are the rule. */
const PHRASE_WORDS = 3;
/** A sentence with this share of a rule's or an answer's words repeats it. */
const ECHOED_SHARE = 0.5;

/** Recognises the rules and answers that the user gave in some turns, and the sentences that repeat them. */
export class DecisionFilter {
  private readonly rulesByTurn = new Map<number | undefined, string[]>();
  private readonly keywordSets: string[][];
  private readonly forgotten: string[][];

  /** `forgotten` are the plans and fixes of these turns that are no longer wanted. */
  constructor(turns: Turn[], forgotten: Memory[]) {
    this.forgotten = forgotten.flatMap(splitMemory).map(extractKeywords);
    for (const { place, prompt, statesNothing, cutsIn } of turns) {
      // In a new process, judging the first prompt costs more than all the rest of a session's start.
      if (!prompt || statesNothing) continue;
      const statements = [...findStatements(prompt), ...(cutsIn ? findStatementsInFeedback(prompt) : [])];
      this.rulesByTurn.set(
        place,
        statements.map(({ text }) => text.toLowerCase()),
      );
    }
    const answers = turns.flatMap(({ answers }) => answers.flatMap((lines) => lines.split("\n")));
    const rules = [...this.rulesByTurn.values()].flat();
    this.keywordSets = [...rules.map(extractKeywords), ...answers.flatMap(listAnswerKeywords), ...this.forgotten];
  }

  get isEmpty(): boolean {
    return this.keywordSets.length === 0;
  }

  /** The digest without those rules and answers. A turn that only stated rules is dropped whole. */
  without({ exchanges, files, open }: Digest): Digest {
    const isNews = (sentence: string): boolean => !this.isEchoedBy(sentence);
    const kept = exchanges.flatMap((exchange) => {
      const rules = this.rulesByTurn.get(exchange.place) ?? [];
      const asked = exchange.asked
        ?.filter((sentence) => !repeats(sentence, this.forgotten))
        .flatMap((sentence) => keepTask(sentence, rules));
      if (asked?.length === 0 && (rules.length || exchange.asked?.length)) return [];
      return { ...exchange, asked, said: exchange.said.filter(isNews) };
    });
    return { exchanges: kept, files, open: open.filter(isNews) };
  }

  isEchoedBy(sentence: string): boolean {
    return ECHO.test(sentence.toLowerCase()) || repeats(sentence, this.keywordSets);
  }
}

function repeats(sentence: string, keywordSets: string[][]): boolean {
  if (keywordSets.length === 0) return false;
  const words = new Set(extractKeywords(sentence));
  return keywordSets.some((keywords) => {
    const shared = keywords.filter((word) => words.has(word)).length;
    return shared > 0 && shared >= keywords.length * ECHOED_SHARE;
  });
}

/** What could each be repeated alone: a plan's title and its sentences, or what a fix says worked. */
function splitMemory({ body, text }: Memory): string[] {
  if ("title" in body) return [body.title, ...splitSentences(body.summary)];
  return "commands" in body && body.commands.length ? body.commands : [text];
}

/** What a sentence asks before it turns to a rule, as in "fix the build, and always use tabs". */
function keepTask(sentence: string, rules: string[]): string[] {
  const lowered = sentence.toLowerCase().replace(/[.!;:]$/, "");
  if (OPENS_AS_RULE.test(lowered) || rules.some((rule) => rule.includes(lowered))) return [];
  if (rules.length === 0) return [sentence];
  const starts = [
    lowered.search(FOR_GOOD.regExp),
    ...rules.flatMap(listPhrases).map((phrase) => lowered.indexOf(phrase)),
  ];
  const start = Math.min(...starts.filter((index) => index >= 0));
  if (start >= sentence.length) return [sentence];
  const task = sentence.slice(0, start).replace(/[ ,;:(–—-]{0,5}(?:\b(?:and|but|also|please)[ ,]{1,2}){0,3}$/i, "");
  return task.split(" ").length >= PHRASE_WORDS ? [`${task}.`] : [];
}

function listPhrases(rule: string): string[] {
  const words = rule.replace(/[.!;:]$/, "").split(" ");
  const starts = words.slice(0, Math.max(1, words.length - PHRASE_WORDS + 1));
  return starts.map((_, index) => words.slice(index, index + PHRASE_WORDS).join(" "));
}

/** The line is a question, then its answer. "Yes" has no words of its own, so the question's count too. */
function listAnswerKeywords(line: string): string[][] {
  const questionEnd = line.search(/[?？:] [^?？]*$/) + 1;
  const choices = line.slice(questionEnd).split(/, | \(| - /);
  // Without a mark between them, the answer is somewhere at the end.
  return [extractKeywords(line), ...(questionEnd ? choices.map(extractKeywords) : [extractKeywords(line).slice(-2)])];
}

function extractKeywords(text: string): string[] {
  return queryTerms(text)
    .filter((word) => !STOP_WORDS.has(word) && !NOT_KEYWORDS.has(word))
    .map(stem);
}
