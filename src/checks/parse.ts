// From a rule's words to the checks that they certainly mean. Most rules have none.

import type { Check } from "../domain/check.ts";
import { isKnownProgram } from "../lib/shell/programs.ts";
import { type Clause, oncePerRule, type Phrase } from "../rules/reader/clauses.ts";
import { isTerm } from "../rules/reader/tokens.ts";
import { keySet } from "../rules/reader/words.ts";
import { parseCommonActions } from "./common-actions.ts";
import { parseBranch } from "./kinds/branch.ts";
import { parseCommand } from "./kinds/command.ts";
import { parseContent } from "./kinds/content.ts";
import { parseManager } from "./kinds/manager.ts";
import { parseOrder } from "./kinds/order.ts";
import { parsePath } from "./kinds/path.ts";
import { parseTool } from "./kinds/tool.ts";
import { forbidWhatFollows } from "./spelling.ts";

/** Each reads one clause, with the whole rule beside it, and must account for every word of the clause. */
const PARSERS: ((clause: Clause, rule: Clause[]) => Check[])[] = [
  parseCommand,
  parseCommonActions,
  parseManager,
  parsePath,
  parseBranch,
  parseContent,
  parseOrder,
  parseTool,
];

/** "min" is the key of "at least". */
const HEDGES = keySet("only min exception possible usually generally mostly normally sometimes ideally maybe probably");
/** A condition that is the user's consent has one of these words, and none but these and `CONSENT_FILLERS`. */
const CONSENTS = keySet(`ask say tell told request approve approval permission confirm confirmation consent instruct
  instruction go-ahead sign-off agree allow check`);
const CONSENT_FILLERS = keySet(`me my user user's first explicit explicitly specifically express expressly it that
  being be been get getting prior otherwise`);

/** In "before pushing run the tests", only a comma would tell the reader where the condition ends. */
const MISSING_COMMA =
  /(?<=^|[.!] )(before \w+ing(?: (?:an?|the|to) \w+)?) (?:(?:we|you) (?:want|need|have) to )?(?=run )/gim;

export const parseChecks = (rule: string): Check[] => readChecks(rule.replace(MISSING_COMMA, "$1, "));

const readChecks = oncePerRule((written): Check[] => {
  const clauses = written.map((clause) => dropConsent(clause) ?? clause);
  if (clauses.some(makesException)) return [];
  // In "never commit and never push without asking" the condition may belong to both, and asking is the milder reading.
  const asks = clauses.some((clause, index) => clause !== written[index]);
  return clauses
    .flatMap((clause) => parseClause(clause, clauses))
    .map((check) => (asks ? { ...check, ask: true } : check));
});

export function parseClause(clause: Clause, rule: Clause[]): Check[] {
  const parse = (one: Clause, others: Clause[]): Check[] => PARSERS.flatMap((parser) => parser(one, others));
  const folder = findFolder(clause);
  const neighbours = rule.filter((other) => [folder, undefined].includes(findFolder(other)));
  const checks = parse(clause, neighbours);
  if (checks.length > 0 || !folder) return checks;
  const here = neighbours.filter((other) => findFolder(other) === folder).map(dropFolder);
  return parse(dropFolder(clause), here).map((check) => ({ ...check, folder }));
}

/** The folder of "in apps/mobile" or "in the api folder". */
export function findFolder({ phrases }: Clause): string | undefined {
  return phrases.map(readFolder).find(Boolean);
}

function readFolder({ link, words }: Phrase): string | undefined {
  const [name, ...rest] = words.filter(isTerm);
  if (link !== "in" || !name || !/^[\w.@-][\w.@/-]*$/.test(name.text) || /^(this|that)$/.test(name.text))
    return undefined;
  const isFolder = rest.length === 0 ? /\/[\w@-]*$/.test(name.text) : rest.length === 1 && rest[0]?.key === "folder";
  return isFolder ? name.text.replace(/^\.\/|\/$/g, "") : undefined;
}

function dropFolder(clause: Clause): Clause {
  return { ...clause, phrases: clause.phrases.filter((phrase) => !readFolder(phrase)) };
}

/** The ban in "never push without asking", "ask before pushing" or "only push when I say so". Nothing for other clauses. */
function dropConsent(clause: Clause): Clause | undefined {
  const { stance, core, phrases } = clause;
  const before = phrases.findIndex(({ link }) => link === "before");
  if (stance === "require" && before >= 0 && isConsent([{ link: "with", words: core }, ...phrases.slice(0, before)])) {
    return forbidWhatFollows(phrases.slice(before));
  }
  const words = [...core, ...phrases.flatMap((phrase) => phrase.words)];
  const isOnly = stance === "require" && words.some(({ key }) => key === "only");
  const links = isOnly ? ["when", "after", "with"] : stance === "forbid" ? ["unless", "without", "before"] : [];
  const start = phrases.findIndex(({ link }) => links.includes(link));
  if (start < 0 || !isConsent(phrases.slice(start))) return undefined;
  const dropOnly = (list: Clause["core"]): Clause["core"] => list.filter(({ key }) => key !== "only");
  const scope = phrases.slice(0, start).map(({ link, words }) => ({ link, words: dropOnly(words) }));
  const [first, ...rest] = dropOnly(core);
  const action = first?.role === "run" ? { verb: first.role, core: rest } : { core: dropOnly(core) };
  return { ...clause, ...action, stance: "forbid", phrases: scope };
}

function isConsent(phrases: Phrase[]): boolean {
  const keys = phrases.flatMap(({ words }) => words.filter(isTerm).map(({ key }) => key));
  // "Without checking" may be about anything, unlike "without checking with the user".
  const isNamed = keys.some((key) => CONSENTS.has(key) && (key !== "check" || keys.includes("user")));
  return isNamed && keys.every((key) => CONSENTS.has(key) || CONSENT_FILLERS.has(key));
}

/** "Never push to main, but hotfixes are fine"; "never commit and never push unless the tests pass". */
function makesException(clause: Clause): boolean {
  const { stance, core, phrases } = clause;
  // A permission for one folder is an exception there, and leaves the rest of the rule standing.
  if (stance === "permit") return !findFolder(clause);
  const isConditional = phrases.some(({ link }) => link === "unless" || link === "without");
  if (stance === "forbid" && isConditional) return parseOrder(clause).length === 0;
  // "Never npm, only pnpm"
  if (core.length === 2 && core.some(({ text }) => isKnownProgram(text))) return false;
  return core.some((word) => word.quotation === undefined && HEDGES.has(word.key));
}
