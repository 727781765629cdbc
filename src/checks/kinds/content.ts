// "never use console.log", "don't import lodash", "never add Co-Authored-By lines to commits"

import type { Check, CheckOfKind } from "../../domain/check.ts";
import { isKnownProgram } from "../../lib/shell/programs.ts";
import { wordSet } from "../../lib/text.ts";
import { type Clause, type Phrase, splitList } from "../../rules/reader/clauses.ts";
import { isTerm, type Token } from "../../rules/reader/tokens.ts";
import { keySet, toKey } from "../../rules/reader/words.ts";
import { escapePattern, isSourceFile, listMessages, listVersions, stripSource } from "../added-text.ts";
import { CONTENT_CUE, toCue } from "../cues.ts";
import { consentIf, type Matcher } from "../matcher.ts";
import { compilePathPattern } from "../path-pattern.ts";
import type { TouchedFile } from "../steps.ts";

type Content = CheckOfKind<"content">;
type TextPlace = Content["in"];

const ADDS = keySet("add leave insert import mention");
const FRAMING = keySet("statement call line trailer footer comment directive keyword function method hook api type");
const MODULE_WORDS = keySet("library package module crate");
/** Libraries that are known by their name alone, and are not everyday words. */
const LIBRARIES = wordSet("lodash underscore moment axios jquery ramda enzyme styled-components redux pandas numpy");
/** Plain words that can only be code, where a rule says "use", quotes them or calls them statements. */
const KEYWORDS = wordSet("var eval enum goto unwrap panic print println alert debugger");
const TYPESCRIPT = ["*.ts", "*.tsx", "*.mts", "*.cts"];
/** `console.log`, `useEffect`, `os.system()`, `dbg!`; but not a file, a site, a product or a naming style. */
const IDENTIFIER =
  /^[A-Za-z_$][\w$]*(?:(?:\.|::)[\w$]+)+$|^[a-z]{2,}[A-Z]\w+$|^[a-z]+(?:_[a-z\d]+)+$|^[\w.]+(?:\(\)|!)$/;
const NOT_CODE =
  /\.(?:[cm]?[jt]sx?|json|ya?ml|toml|md|txt|lock|py|sh|css|html|com|org|io|dev|net|ai|cfg|ini|xml)$|case$|^node_|^mcp__|^e\.g|^i\.e/i;
const DIRECTIVE = /^@?ts-(?:ignore|nocheck|expect-error)$|^(?:eslint-disable|biome-ignore|noqa|nolint)[\w-]*$/;
const CLASSES: Record<string, string> = {
  "<emoji>": "\\p{Emoji_Presentation}|\\p{Extended_Pictographic}\\uFE0F",
  "<issue>": "(?<![\\w&])#\\d{1,5}\\b",
};

export function parseContent({ stance, verb, core, phrases }: Clause): Check[] {
  const adds = core[0]?.quotation === undefined && ADDS.has(core[0]?.key ?? "");
  if (stance !== "forbid" || verb === "run") return [];
  const imports = core[0]?.key === "import";
  // "never import from lodash"
  const source = imports && core.length === 1 && phrases[0]?.link === "from" ? phrases[0] : undefined;
  const places = readPlaces(phrases.filter((phrase) => phrase !== source && phrase.link !== "directly"));
  if (!places || (imports && phrases.some(({ link }) => link === "directly"))) return [];
  return splitList(source?.words ?? core.slice(adds ? 1 : 0)).flatMap((words) =>
    readContent(words, places, imports, verb === "use"),
  );
}

/** Where the text is banned: none if the clause does not say, and nothing if it says something else. */
function readPlaces(phrases: Phrase[]): TextPlace[] | undefined {
  const places = phrases.flatMap(({ link, words }) =>
    splitList(words).map((member): TextPlace | undefined => {
      const name = member
        .filter(isTerm)
        .map(({ key }) => key)
        .join(" ");
      if (link !== "in" && link !== "to") return undefined;
      if (/^(?:git )?commit(?: messag)?$/.test(name)) return "commit";
      if (/^pr(?: (?:description|body|text))?$/.test(name)) return "pr";
      return /^(?:sourc )?(?:cod|codebas)$/.test(name) ? "code" : undefined;
    }),
  );
  return places.every((place) => place !== undefined) ? places : undefined;
}

function readContent(words: Token[], places: TextPlace[], imports: boolean, isUsed: boolean): Content[] {
  const isFraming = ({ key, quotation }: Token): boolean =>
    quotation === undefined && (FRAMING.has(key) || MODULE_WORDS.has(key));
  const named = words.filter((word) => isTerm(word) && !isFraming(word));
  const [first] = named;
  const isQuoted = first?.quotation !== undefined;
  if (!first || named.slice(1).some(({ quotation }) => !isQuoted || quotation !== first.quotation)) return [];
  const text =
    first.key === "console.log"
      ? first.key
      : named
          .map((word) => word.text)
          .join(" ")
          .replace(/(?<=\w)\($/, "()");
  const ban = (where: TextPlace[], ...texts: string[]): Content[] =>
    where.map((one) => ({ kind: "content", in: one, texts }));
  const messages = places.filter((place) => place !== "code");

  if (first.key === toKey("emoji")) {
    return ban(places.length > 0 ? places.map((one) => (one === "code" ? "file" : one)) : ["commit", "pr"], "<emoji>");
  }
  if (/^(?:co-authored-by|signed-off-by):?$/i.test(text)) {
    return ban(places.length > 0 ? messages : ["commit"], text.replace(/:?$/, ":"));
  }
  if (messages.length > 0) return isQuoted ? ban(messages, text) : [];
  const isModule = words.some(({ key }) => MODULE_WORDS.has(key)) && (isQuoted || /[@/-]\w+[/-]/.test(text));
  if (isModule || LIBRARIES.has(first.plain) || (imports && (isQuoted || /^@|-js$/.test(text)))) {
    return /^[\w@][\w@./:-]*$/.test(text) ? ban(["import"], isQuoted ? text : first.plain) : [];
  }
  if (imports || isKnownProgram(text)) return [];
  if (DIRECTIVE.test(text)) return ban(["file"], text.replace(/^ts-/, "@ts-"));
  if (first.key === "any")
    return [{ kind: "content", in: "code", texts: [": any", "as any", "<any>"], paths: TYPESCRIPT }];
  if (KEYWORDS.has(text) && (isUsed || isQuoted || words.some(isFraming))) {
    return ban(["code"], /^(?:var|enum|goto|debugger)$/.test(text) ? text : `${text}(`);
  }
  return IDENTIFIER.test(text) && !NOT_CODE.test(text) ? ban(["code"], text.replace(/\(\)$/, "(")) : [];
}

export function compileContent({ in: place, texts, paths }: Content): Matcher {
  const isMessage = place === "commit" || place === "pr";
  const source = texts.map((text) => (place === "import" ? toImportPattern(text) : toPattern(text))).join("|");
  const pattern = new RegExp(source, isMessage ? "giu" : "gu");
  const count = (text: string): number => text.match(pattern)?.length ?? 0;
  const patterns = paths?.map(compilePathPattern);
  const names = texts.map(
    (text) =>
      text
        .toLowerCase()
        .match(/[\w$][\w$.@/-]*/g)
        ?.at(-1) ?? text,
  );

  const isAddedTo = (file: TouchedFile): boolean => {
    const { edits = [], excerpt, absolute, within } = file;
    // Nearly every edit ends here, without its file being read.
    const mayAdd = edits.some((edit) =>
      texts.some((text) => (Object.hasOwn(CLASSES, text) ? count(edit.added) : (excerpt ?? edit.added).includes(text))),
    );
    if (!mayAdd || !within || (patterns && !patterns.some((one) => one.covers(file)))) return false;
    if (!isSourceFile(absolute) && !(patterns && place === "file")) return false;
    const [before, after] = listVersions(file).map((text) =>
      count(place === "file" ? text : stripSource(text, absolute, place === "import")),
    );
    return (after ?? 0) > (before ?? 0);
  };
  const where = { code: "code", import: "imports", file: "files", commit: "a commit message", pr: "a pull request" };
  return {
    description: `adding ${texts.map((text) => `"${text}"`).join(", ")} to ${where[place]}${paths ? ` (${paths.join(", ")})` : ""}`,
    cues: [isMessage ? place : CONTENT_CUE, ...names.map(toCue)],
    texts: isMessage ? [] : texts,
    judge(step) {
      const breaks = isMessage ? listMessages(step, place).some(count) : step.files.some(isAddedTo);
      return breaks ? "breaks" : undefined;
    },
    findConsent({ words, isExplicit }) {
      const isNamed = words.some(({ key, text }) => names.some((name) => [key, toCue(text)].includes(toCue(name))));
      return consentIf(
        isNamed && (isExplicit || /^(?:add|insert|import|log|debug|keep|commit)$/.test(words[0]?.key ?? "")),
      );
    },
  };
}

/** The text as whole words, so that `print(` is not found in `sprint(`. A call of a method counts: `.unwrap(`. */
function toPattern(text: string): string {
  if (Object.hasOwn(CLASSES, text)) return CLASSES[text] as string;
  const start = /^(?:print|eval|alert)\($/.test(text)
    ? "(?<![\\w$.]|def |function )"
    : /^\w/.test(text)
      ? "(?<![\\w$])"
      : "";
  return `${start}${escapePattern(text)}${/\w$/.test(text) ? "(?![\\w$])" : ""}`;
}

/** A module or its submodules: quoted after `import`, `from` or `require`, or bare at the start of a statement. */
function toImportPattern(module: string): string {
  const name = escapePattern(module);
  const quoted = `\\b(?:from|import|require)[ (]{0,2}["']${name}["'/]`;
  return `${quoted}|(?<=(?:^|\\n)[ \\t]{0,40})(?:import|from|use) ${name}(?![\\w-]| from )`;
}
