// The third step of reading: cuts tokens into sentences, and those into the runs that may each be a clause.

import { isCondition, isLink, isTerm, type Token } from "./tokens.ts";

export interface SentencePart {
  /** Without fillers. */
  tokens: Token[];
  /** With the fillers around it and the conjunction before it, which tell who speaks and for how long. */
  said: Token[];
  /** It ended in a colon, like "Backend:". */
  label: boolean;
  /** It follows "but", so it is no item of a list. */
  contrary: boolean;
}

const SEPARATORS = new Set(["pause", "colon", "but"]);
const OPENS_CLAUSE = new Set(["always", "never", "may", "needless", "use", "run", "adopt", "abandon", "instead"]);

/** The plain words of some tokens, for patterns to match. Of punctuation only commas and colons stay. */
export function joinPlain(tokens: Token[]): string {
  const spaced = ({ role, plain }: Token): string => (role === "pause" ? "," : role === "colon" ? ":" : ` ${plain}`);
  const words = tokens.filter(({ role }) => role !== "stop").map(spaced);
  return words.join("").replace(/^[ ,:]+|[,:]{1,3}$/g, "");
}

export function splitSegments(tokens: Token[]): SentencePart[][] {
  const sentences: Token[][] = [[]];
  for (const token of tokens) {
    if (token.role === "stop") sentences.push([]);
    else sentences.at(-1)?.push(token);
  }
  return sentences.map(splitSentence);
}

function splitSentence(all: Token[]): SentencePart[] {
  const tokens = all.flatMap((token, index): Token | Token[] => {
    const startsAfresh = token.role === "and" && /^(?:we|you|i)\b/.test(all[index + 1]?.plain ?? "");
    return token.role === "filler" ? [] : startsAfresh ? { ...token, role: "pause" } : token;
  });
  let [from, to] = [0, 0];
  const segments: SentencePart[] = [];
  let run: Token[] = [];
  let contrary = false;
  const cut = (by?: Token): void => {
    const last = run.at(-1);
    if (last) {
      for (from = to; all[to]?.role === "filler" || (all[to]?.start ?? Infinity) <= last.start; ) to++;
      segments.push({ tokens: run, said: all.slice(from, to), label: by?.role === "colon", contrary });
    }
    contrary = by?.role === "but";
    run = [];
  };
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    const joinsClauses = token.role === "and" && (run.length === 0 || OPENS_CLAUSE.has(next?.role ?? ""));
    if (joinsClauses || SEPARATORS.has(token.role)) {
      if (!isInterruptedBan(run)) cut(token);
    } else if (token.role === "ratherThat") {
      run.unshift({ ...token, role: "insteadOf" });
      cut();
    } else {
      const opening = asOpening(token, run, next);
      if (opening) cut();
      run.push(opening ?? token);
    }
  }
  cut();
  return segments;
}

/** "Never, ever push" and "do not, under any circumstances, push" go on after the comma; "no, push" does not. */
function isInterruptedBan(run: Token[]): boolean {
  const last = run.at(-1);
  return run.length <= 2 && !run.some(isTerm) && last?.role === "never" && !/^(no|non|não|nao|不)$/i.test(last.text);
}

/** The token in its role as the start of a new clause, when it starts one without any punctuation. */
function asOpening(token: Token, run: Token[], next: Token | undefined): Token | undefined {
  if (token.role === "insteadOf" || token.role === "because") return token;
  const [first] = run;
  // Only the start of a run is looked at, so that a long one costs no more.
  const start = run.slice(0, 12);
  if (!first || !start.some(isTerm)) return undefined;
  if (first.role === "abandon" && (token.role === "to" || token.role === "with")) return { ...token, role: "adopt" };
  if (first.role === "insteadOf" && token.role === "use") return token;
  const verb = start.findIndex((word) => word.role === "use" || word.role === "run");
  const hasObject = verb >= 0 && start.slice(verb).some(isTerm);
  if (!hasObject || start.some((word) => isCondition(word.role))) return undefined;
  if (token.key === "over" && /prefer|favo/i.test(start[verb]?.text ?? "")) return { ...token, role: "insteadOf" };
  // "use pnpm not npm", but not "verwende npm nie in CI".
  return token.role === "never" && next && !isLink(next.role) ? token : undefined;
}
