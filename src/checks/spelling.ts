// Finds the commands that a clause spells out.

import { isAmbiguousProgram, isFlag, isKnownProgram, isScript } from "../lib/shell/programs.ts";
import { type Clause, type Phrase, splitList } from "../rules/reader/clauses.ts";
import type { Token } from "../rules/reader/tokens.ts";
import { keySet } from "../rules/reader/words.ts";
import { readNamedCommand } from "./named-command.ts";

const MAX_BARE_WORDS = 6;
/** "the `make deploy` command", "bare pytest" */
const FRAMING = keySet("command flag option tool cli bare raw plain");
/** What people "run" that is no program. */
const PROSE = /s$|ing$|^(it|this|that|them|test|build|code|app|server|suite|script|migration|locally|automatically)$/;

/** The words of each listed thing, with a trailing "with --force" put back on it. Nothing if the clause has a scope. */
export function findCommandWords({ core, phrases }: Clause): Token[][] {
  const scope = phrases.filter(({ link }) => link !== "directly");
  const extra = scope.flatMap(({ words }) => unframed(words));
  const addsFlags = scope.every(({ link, words }) => link === "with" && words.length > 0);
  if (!addsFlags || !extra.every(({ text }) => isFlag(text))) return [];
  const members = splitList(core).map(unframed);
  // In "npm or yarn workspaces", the last words may belong to every member.
  const tail = members.at(-1)?.slice(1) ?? [];
  const sharesTail = tail.length > 0 && tail.every(({ text, quotation }) => quotation === undefined && !isFlag(text));
  return members.filter((words) => !sharesTail || words.length > 1).map((words) => [...words, ...extra]);
}

function unframed(words: Token[]): Token[] {
  const start = words.findIndex((word) => word.role !== "article");
  const isFraming = (word: Token): boolean => word.quotation === undefined && FRAMING.has(word.key);
  const inner = words.slice(start).filter((word) => !isFraming(word));
  // "npm commands" are npm; "destructive commands" are no program.
  const isDescription =
    inner[0]?.quotation === undefined && !isKnownProgram(inner[0]?.text ?? "") && !isFlag(inner[0]?.text ?? "");
  return isDescription && words.some(isFraming) ? [] : inner;
}

/** The command that some words spell, if they do. `amongPrograms`: the rule sets it against a known program, as in "use fd instead of find". */
export function spellCommand(words: Token[], verb: Clause["verb"], amongPrograms = false): string | undefined {
  const [first, ...rest] = words.map(({ text }) => text);
  if (!first) return undefined;
  const isQuoted = words[0]?.quotation !== undefined;
  // "`npm install` globally", "kill the server"
  const hasProse = words.some(({ text, quotation, role }) => {
    return isQuoted ? quotation === undefined && !isFlag(text) : role === "article" && !/^(i|all)$/.test(text);
  });
  if (hasProse || (!isQuoted && words.length > MAX_BARE_WORDS)) return undefined;

  const program = isQuoted || isScript(first) ? first : first.toLowerCase();
  const looksLikeShell = isKnownProgram(program) || isScript(program) || rest.some(isFlag);
  const isVouchedFor = isAmbiguousProgram(program) && (amongPrograms || (isQuoted && rest.length > 0));
  const isRun = verb === "run" && (isQuoted || !(PROSE.test(program) || PROSE.test(rest.at(-1) ?? "")));
  if (!/^[\w./@-]+$/.test(program) || isFlag(program) || !(looksLikeShell || isVouchedFor || isRun)) return undefined;
  // "never run npx prisma db push" is about prisma, however it is started.
  const spelled = verb === "run" && program === "npx" && rest.length > 1 ? rest : [program, ...rest];
  return readNamedCommand(spelled.join(" ")) && spelled.join(" ");
}

/** A ban on the action of a condition: "before pushing to main" becomes "never push to main". */
export function forbidWhatFollows([condition, ...phrases]: Phrase[]): Clause {
  const words = (condition?.words ?? []).filter((word, index) => index > 0 || word.role !== "article");
  const role = words[0]?.role;
  const verb = role === "run" || role === "use" ? role : undefined;
  return { stance: "forbid", explicit: true, swap: false, verb, core: words.slice(verb ? 1 : 0), phrases };
}
