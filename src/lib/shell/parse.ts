// The only file that knows unbash, whose syntax tree changes between major versions.
import { posix } from "node:path";
import type { AndOr, Command, CommandArgument, Pipeline, Redirection, Statement, SyntaxNode, WordPart } from "unbash";
import { forEachChild, parse } from "unbash";
import { type Span, wordSet } from "../text.ts";
import { unwrap } from "./wrappers.ts";

/** A command line, flattened to the programs that it runs. Results are shared, so treat them as read-only. */
export interface Script {
  /** In execution order. */
  invocations: Invocation[];
  /** Heredoc bodies at any depth, in order and without overlaps. */
  heredocs: Span[];
  /** The exit status is not the main command's: `| tail`, `|| true`, `; echo`, `&`. */
  statusHidden: boolean;
  /** It has a syntax error, or is too big to read to its end. */
  broken?: boolean;
}

/** One simple command, as the shell sees it. `readCommands` adds what its words mean to the program. */
export interface Invocation {
  /** A base name, after looking through wrappers. Empty for a bare assignment or redirection. */
  program: string;
  /** Unquoted. `"$(cat <<'EOF' … EOF)"` gives the heredoc's text; other expansions stay as written. */
  args: string[];
  /** Where each wrapper, such as `sudo` or `uv run`, starts in `words`. The outermost comes first. */
  wrapperIndexes: number[];
  /** The whole simple command, wrappers included. */
  words: string[];
  env: Record<string, string>;
  /** Where earlier `cd`s in this line led. */
  directory?: string;
  /** The files after `<`. */
  reads: string[];
  /** The targets of `>` and `>>`. */
  writes: string[];
  /** A heredoc or here-string. */
  stdin?: string;
  /** The next program in the pipe. */
  pipedTo?: string;
  /** The previous program in the pipe. */
  pipedFrom?: string;
  /** If the whole line succeeded, this ran and succeeded. */
  provenBySuccess: boolean;
  /** It runs inside `$(…)` or `<(…)`, to give another command a value. */
  substituted: boolean;
  /** Inside `bash -c "…"`, this and `argSpans` are the span of that whole argument. */
  span: Span;
  argSpans: Span[];
}

const MAX_DEPTH = 100;
const MAX_NESTED_SHELLS = 4;
const MAX_INVOCATIONS = 2000;
const MAX_DIRECTORY_LENGTH = 1024;
/** Each level of `$(…)` scans its text again, so nesting is paid for by the character. */
const MAX_SCANNED_CHARACTERS = 2_000_000;
/** unbash takes seconds over thousands of heredocs opened on one line, or of `$(` never closed. */
const MAX_LEFT_OPEN = 100;
const MAX_CACHED_SCRIPTS = 64;
const MAX_CACHED_LENGTH = 100_000;
const SHELLS = ["bash", "sh", "zsh", "dash"];
/** A word without these holds no substitution, so it is not taken apart. */
const MAY_RUN_COMMAND = /[$`(]/;
const WRITING = [">", ">>", ">|", "&>", "&>>"];
const FILTERS =
  wordSet(`tail head grep egrep fgrep rg sed awk tee cat sort uniq wc cut tr jq yq less more column fold nl tac strings
   xcpretty xcbeautify`);
const FILLERS = new Set(["", ":", "true", "echo", "printf", "sleep", "cd", "pushd", "popd", "set", "exit", "wait"]);

/** What a subshell inherits, and cannot change for its parent. */
interface Shell {
  directory?: string;
  errexit?: boolean;
  pipefail?: boolean;
}

interface Scope {
  script: Script;
  /** What is left of the limits. */
  budget: { characters: number; depth: number };
  shell: Shell;
  provenBySuccess: boolean;
  substituted: boolean;
  nestedShells: number;
  /** Inside a script given as a string, positions index that string, so this span of the source stands in. */
  within?: Span;
}

const cache = new Map<string, Script>();

/** Never throws: of broken, huge or absurdly nested input it gives what it could read. */
export function parseShell(source: string): Script {
  const known = cache.get(source);
  if (known) return known;
  const script = read(source);
  // One hook asks about a huge command several times, but it must not stay in memory for long.
  for (const old of cache.keys()) if (old.length > MAX_CACHED_LENGTH) cache.delete(old);
  cache.set(source, script);
  if (cache.size > MAX_CACHED_SCRIPTS) cache.delete(cache.keys().next().value ?? "");
  return script;
}

/** Whether it only pads the line, as `echo done` does, or gives another command a value. */
export function isFiller({ program, substituted }: Invocation): boolean {
  return substituted || FILLERS.has(program);
}

/** Whether it trims another command's output, as `| tail -5` does. */
export function isFilter({ program, pipedFrom }: Invocation): boolean {
  return pipedFrom !== undefined && FILTERS.has(program);
}

/** Where a `cd` or `-C` to `target` leads from `folder`. Either may be relative, or start with `~` or a variable. */
export function enterFolder(folder: string | undefined, target: string): string {
  return /^(?:[/~$]|[A-Za-z]:)/.test(target) ? target : posix.join(folder ?? ".", target);
}

function read(source: string): Script {
  const script: Script = { invocations: [], heredocs: [], statusHidden: false };
  try {
    const budget = { characters: MAX_SCANNED_CHARACTERS, depth: MAX_DEPTH };
    visitSource(source, {
      script,
      budget,
      shell: {},
      provenBySuccess: true,
      substituted: false,
      nestedShells: 0,
    });
    const main = script.invocations.findLast((invocation) => !isFiller(invocation) && !isFilter(invocation));
    script.statusHidden = main?.provenBySuccess === false;
  } catch {
    // The rest is unread, so anything after a `<<` may be a file's contents.
    script.heredocs.push({ start: 0, end: source.length });
    script.statusHidden = true;
    script.broken = true;
  }
  script.heredocs = mergeHeredocs(source, script.heredocs);
  return script;
}

/** Merges the spans found. One that only encloses a heredoc is narrowed to what follows the line of its `<<`. */
function mergeHeredocs(source: string, found: Span[]): Span[] {
  const bodies: Span[] = [];
  for (const span of found.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (span.end <= (bodies.at(-1)?.end ?? 0)) continue;
    let start = span.start;
    if (source[start - 1] !== "\n") {
      const text = source.slice(start, span.end);
      const operator = text.indexOf("<<");
      if (operator < 0) continue;
      start += Math.max(text.indexOf("\n", operator) + 1, operator + 2);
    }
    if (start < span.end) bodies.push({ start: Math.max(start, bodies.at(-1)?.end ?? 0), end: span.end });
  }
  return bodies;
}

function visitSource(source: string, scope: Scope): void {
  spend(source.length, scope);
  if (leavesTooMuchOpen(source)) throw new RangeError("Too much left open");
  const tree = parse(source);
  if (tree.errors?.length && scope.nestedShells === 0) scope.script.broken = true;
  visit(tree, scope);
}

function leavesTooMuchOpen(source: string): boolean {
  const count = (text: string, mark: string): number => text.split(mark).length - 1;
  if (count(source, "$(") - count(source, ")") > MAX_LEFT_OPEN) return true;
  return source.includes("<<") && source.split("\n").some((line) => count(line, "<<") > MAX_LEFT_OPEN);
}

function spend(characters: number, { budget }: Scope): void {
  budget.characters -= characters;
  if (budget.characters < 0) throw new RangeError("Too long");
}

function visit(node: SyntaxNode, scope: Scope): void {
  if (node.type === "Word" && !MAY_RUN_COMMAND.test(node.text)) return;
  if (--scope.budget.depth < 0 || scope.script.invocations.length >= MAX_INVOCATIONS) throw new RangeError("Too big");
  if (node.type === "Script" || node.type === "CompoundList") visitList(node.commands, scope);
  else if (node.type === "AndOr") visitAndOr(node, scope);
  else if (node.type === "Pipeline") visitPipeline(node, scope);
  else if (node.type === "Command") visitCommand(node, scope);
  else {
    if (node.type === "HereDocBody") scope.script.heredocs.push(locate(node, scope));
    const inner = enterScope(node, scope);
    forEachChild(node, (child) => visit(child, inner));
  }
  scope.budget.depth++;
}

function enterScope(node: SyntaxNode, scope: Scope): Scope {
  switch (node.type) {
    case "Subshell":
      return { ...scope, shell: { ...scope.shell } };
    case "BraceGroup":
    case "Redirected":
      return scope;
    case "CommandExpansion":
    case "ArithmeticCommandExpansion":
    case "ProcessSubstitution": {
      spend(node.end - node.pos, scope);
      const within = node.script?.source === undefined ? scope.within : locate(node, scope);
      return { ...scope, shell: { ...scope.shell }, provenBySuccess: false, substituted: true, within };
    }
    default:
      return provenIf(false, scope);
  }
}

/** The scope of a part, which success proves to have run only if it proves that of the whole. */
function provenIf(isDecisive: boolean, scope: Scope): Scope {
  return isDecisive || !scope.provenBySuccess ? scope : { ...scope, provenBySuccess: false };
}

function visitList(statements: readonly Statement[], scope: Scope): void {
  for (const statement of statements) {
    const decisive = statement === statements.at(-1) || scope.shell.errexit === true;
    visit(statement.command, provenIf(decisive && !statement.background, scope));
  }
}

function visitAndOr({ commands, operators }: AndOr, scope: Scope): void {
  // In `a || b && c`, success says nothing of a or b.
  const lastOr = operators.lastIndexOf("||");
  for (const [index, command] of commands.entries()) {
    visit(command, provenIf(lastOr < 0 || index > lastOr + 1, scope));
  }
}

function visitPipeline({ commands, prefixes }: Pipeline, scope: Scope): void {
  const { invocations } = scope.script;
  const isNegated = prefixes.some((prefix) => prefix.type === "Negation");
  let previous: Invocation | undefined;
  for (const command of commands) {
    const from = invocations.length;
    const decisive = command === commands.at(-1) || scope.shell.pipefail === true;
    visit(command, provenIf(decisive && !isNegated, scope));
    const stage = invocations.slice(from).filter(({ substituted }) => substituted === scope.substituted);
    if (previous && stage[0]) {
      previous.pipedTo = stage[0].program;
      stage[0].pipedFrom = previous.program;
    }
    previous = stage.at(-1);
  }
}

function visitCommand(node: Command, scope: Scope): void {
  forEachChild(node, (child) => visit(child, scope));
  const wordNodes = node.name ? [node.name, ...node.args] : [];
  const words = wordNodes.map(readArgument);
  const { index, program, wrapperIndexes, env } = unwrap(words);
  for (const item of node.prefix) {
    if (item.type === "Assignment") env[item.name] ??= readAssignment(item);
  }
  const invocation: Invocation = {
    program,
    args: words.slice(index + 1),
    wrapperIndexes,
    words,
    env,
    directory: scope.shell.directory,
    reads: node.redirects.flatMap((redirect) => listRedirected(redirect, ["<"])),
    writes: node.redirects.flatMap((redirect) => listRedirected(redirect, WRITING)),
    stdin: readStdin(node),
    provenBySuccess: scope.provenBySuccess,
    substituted: scope.substituted,
    span: locate(node, scope),
    argSpans: wordNodes.slice(index + 1).map((word) => locate(word, scope)),
  };
  scope.script.invocations.push(invocation);
  applyBuiltin(invocation, scope.shell);
  if (SHELLS.includes(invocation.program)) visitNestedShell(invocation, node, scope);
}

function applyBuiltin({ program, args }: Invocation, shell: Shell): void {
  if (program === "set") {
    if (args.includes("pipefail")) shell.pipefail = !args.includes("+o");
    const errexit = args.find((arg) => /^[-+][a-df-z]*e/.test(arg));
    if (errexit) shell.errexit = errexit.startsWith("-");
  } else if (program === "popd" || (program === "cd" && args[0] === "-")) {
    shell.directory = undefined;
  } else if (program === "cd" || program === "pushd") {
    const target = args.find((arg) => !arg.startsWith("-")) ?? "~";
    shell.directory = enterFolder(shell.directory, target).slice(0, MAX_DIRECTORY_LENGTH);
  }
}

/** Reads on into `bash -c "…"` and `bash <<EOF`. */
function visitNestedShell({ args, argSpans, stdin }: Invocation, node: Command, scope: Scope): void {
  if (scope.nestedShells >= MAX_NESTED_SHELLS) return;
  const inner = { ...scope, shell: { directory: scope.shell.directory }, nestedShells: scope.nestedShells + 1 };
  const flag = args.findIndex((arg) => /^-[abd-z]*c[a-z]*$/.test(arg));
  const heredoc = node.redirects.find((redirect) => redirect.type === "HereDoc");
  if (flag >= 0) visitSource(args[flag + 1] ?? "", { ...inner, within: argSpans[flag + 1] });
  else if (heredoc && args.every((arg) => arg.startsWith("-"))) {
    visitSource(stdin ?? "", { ...inner, within: locate(heredoc.body, scope) });
  }
}

function locate(node: { pos: number; end: number }, scope: Scope): Span {
  return scope.within ?? { start: node.pos, end: node.end };
}

function listRedirected(redirect: Redirection, operators: string[]): string[] {
  if (redirect.type !== "Redirect" || !redirect.target) return [];
  return operators.includes(redirect.operator) ? [redirect.target.value] : [];
}

function readStdin({ redirects }: Command): string | undefined {
  const input = redirects.findLast((redirect) => redirect.type !== "Redirect");
  return input?.type === "HereDoc" ? input.body.text : input?.target?.value;
}

function readAssignment({ value, text }: Extract<CommandArgument, { type: "Assignment" }>): string {
  return value.type === "Word" ? readArgument(value) : text.slice(text.indexOf("=") + 1);
}

function readArgument(word: CommandArgument): string {
  if (word.type === "Assignment") return word.text.slice(0, word.text.indexOf("=") + 1) + readAssignment(word);
  return word.text.includes("<<") && word.parts ? word.parts.map(readPart).join("") : word.value;
}

function readPart(part: WordPart): string {
  if (part.type === "DoubleQuoted") return part.parts.map(readPart).join("");
  const command = part.type === "CommandExpansion" ? part.script?.commands[0]?.command : undefined;
  const text = command?.type === "Command" && command.name?.value === "cat" ? readStdin(command) : undefined;
  return text?.trimEnd() ?? ("value" in part ? part.value : part.text);
}
