// One label that stands for many values: a list's name, a column's heading, a manifest's kind.

import type { Span } from "../../text.ts";
import { classifyName } from "../credential-names.ts";
import { describesCredential, isStandIn, looksInvented } from "../literals.ts";
import { lineBefore, matchEnd, type SecretFormat, secretsInBody } from "./format.ts";

const LIST_ITEM =
  /(?:(?<quote>["'])|[-:[,] +|\[)(?<secret>(?!["'])\S{1,4000}?)(?=["']?(?:[,\]]?(?:\s|$)|,["'])|\k<quote>,)/g;
const YAML_VALUE = /\n +(?:[\w.-]+:(?: +|$))?["']?(?<secret>[^\r\n]*[^\s"'])?/gm;

/** What separates the columns of Markdown, TSV, CSV and aligned tables, and what a cell is in each. */
const CELLS: [separator: RegExp, cell: RegExp][] = [
  [/\|/, /[^|]+/g],
  [/\t/, /[^\t]+/g],
  [/\w"?[,;]"?\w/, /[^,;]+/g],
  [/\S {2}/, /\S+(?: \S+)*/g],
];
const COLUMN_NAME = /^[ "*`]*[A-Za-z_][A-Za-z_ -]{0,30}[ "*`]*$/;

/** A list of secrets may as well list their names, such as `db_password_2`. */
function isListedSecret(item: string): boolean {
  return looksInvented(item) && !/:$|^(?:[a-z]+[_.-])+[a-z]*\d{0,2}$/i.test(item);
}

function findColumnSecrets(match: RegExpExecArray): Span[] {
  const start = match.index - lineBefore(match.input, match.index).length;
  const table = match.input.slice(start, match.index) + match[0];
  const heading = table.slice(0, table.indexOf("\n"));
  const cell = CELLS.find(([separator]) => separator.test(heading))?.[1];
  const names = (cell && heading.trim().match(cell)) ?? [];
  // Words that introduce the table may stand before its first heading.
  if (!cell || names.length < 2 || !(heading.includes("|") || names.slice(1).every((name) => COLUMN_NAME.test(name))))
    return [];
  const isSecret = names.map(
    (name) => COLUMN_NAME.test(name) && /password|token/.test(classifyName(name.trim()) ?? ""),
  );
  const spans: Span[] = [];
  for (const row of [...table.matchAll(/\S.*\S/g)].slice(1)) {
    const cells = [...row[0].matchAll(cell)];
    const skipped = names.length - cells.length;
    if (skipped !== 0 && !(skipped === 1 && row[0].startsWith("|"))) continue;
    for (const { 0: padded, index } of cells.filter((_, column) => isSecret[column + skipped])) {
      const text = padded.trim().replace(/^(["`])(.*)\1$/, "$2");
      const isWord =
        /\|/.test(heading) && /^\p{L}{5,}[!?]*$/u.test(text) && !describesCredential(text) && !isStandIn(text);
      const from = start + row.index + index + padded.indexOf(text);
      if (isWord || (looksInvented(text) && !/\s/.test(text))) spans.push({ start: from, end: from + text.length });
    }
  }
  return spans;
}

export const STRUCTURES: SecretFormat[] = [
  {
    name: "List of credentials",
    keywords: ["keys", "tokens", "secrets", "passwords"],
    pattern: String.raw`(?:(?:api|access|secret|private|license|signing)[ _-]?keys|(?:api|access|auth|bearer|\b)[_-]?tokens(?<!_tokens|design tokens)|(?:api|access|auth)_tokens|secrets|passwords)["']? ?[:=](?<body> ?\[[^[\]]{1,8000}\]|(?:\r?\n(?: {0,40}-| {1,40}[\w-]{1,40}:) [^\r\n]{1,4000}){1,200})`,
    ignoreCase: true,
    locate: secretsInBody(LIST_ITEM, isListedSecret),
  },
  {
    name: "Column of credentials",
    keywords: ["passw", "pw", "token", "secret", "api key", "api_key", "apikey"],
    pattern: String.raw`(?:passw(?:or)?d|pwd?|token|secret|api[ _]?key)["*\x60]{0,2}(?: {0,40}[|\t,;][^\n]{0,200}|(?: {2}[\w -]{0,200}| )?)\r?(?:\n(?=[^\n]{0,400}?(?:[|\t,;+]|\S {2}))[^\n]{1,1000}){1,500}`,
    ignoreCase: true,
    locate: findColumnSecrets,
  },
  {
    name: "Data of a Kubernetes Secret in JSON",
    keywords: ['"secret"'],
    pattern: String.raw`"(?:stringData|data)": ?\{(?<body>[^{}]{1,20000})`,
    locate: (match) =>
      /"kind": ?"Secret"/.test(match.input.slice(Math.max(0, match.index - 2000), matchEnd(match) + 200))
        ? secretsInBody(/": ?"(?<secret>[^"]+)/g, (text) => !isStandIn(text))(match)
        : [],
  },
  {
    name: "Data of a Kubernetes Secret",
    keywords: ["kind: secret"],
    pattern: String.raw`(?:^|\n)(?<indent> {0,20})(?:stringData|data):(?<body>(?:\r?\n\k<indent> [^\r\n]{1,20000}){1,500})`,
    locate: (match) => {
      const isSecret = (text = ""): boolean => /\bkind: Secret\b/.test(text);
      const before = match.input
        .slice(Math.max(0, match.index - 2000), match.index)
        .split("\n---")
        .at(-1);
      const after = match.input.slice(match.index, match.index + match[0].length + 200).split("\n---")[0];
      return [before, after].some(isSecret) ? secretsInBody(YAML_VALUE, (text) => !isStandIn(text))(match) : [];
    },
  },
];
