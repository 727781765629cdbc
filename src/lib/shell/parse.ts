// The only file that knows unbash, whose syntax tree changes between major versions.
import { posix } from "node:path";
import type { AndOr, Command, CommandArgument, Pipeline, Redirection, Statement, SyntaxNode, WordPart } from "unbash";
import { forEachChild, parse } from "unbash";
import type { Span } from "../text.ts";
import type { Invocation, Script } from "./script.ts";
import { hidesStatus } from "./status.ts";
import { programName, unwrap } from "./wrappers.ts";

export type { Invocation, Script } from "./script.ts";

const MAX_DEPTH = 100;
const MAX_NESTED_SHELLS = 4;
const MAX_INVOCATIONS = 2000;
const MAX_DIRECTORY_LENGTH = 1024;
/** Each level of `$(…)` scans its text again, so nesting is paid for by the character. */
const MAX_SCANNED_CHARACTERS = 2_000_000;
/** unbash takes seconds over thousands of heredocs opened on one line, or of `$(` never closed. */
const MAX_LEFT_OPEN = 100;
const REMEMBERED_SCRIPTS = 64;
const MAX_REMEMBERED_LENGTH = 100_000;
const SHELLS = ["bash", "sh", "zsh", "dash"];
/** A word without these holds no substitution, so it is not taken apart. */
const MAY_RUN_COMMAND = /[$`(]/;
const WRITING = [">", ">>", ">|", "&>", "&>>"];

/** What a subshell inherits, and cannot change for its parent. */
interface Shell {
  directory?: string;
  errexit?: boolean;
  pipefail?: boolean;
}

interface Scope {
  script: Script;
  budget: { characters: number };
  shell: Shell;
  vouched: boolean;
  substituted: boolean;
  depth: number;
  nestedShells: number;
  /** Inside a script given as a string, positions index that string, so this span of the source stands in. */
  within?: Span;
}

const remembered = new Map<string, Script>();

/** Never throws: of broken, huge or absurdly nested input it gives what it could read. */
export function parseShell(source: string): Script {
  const known = remembered.get(source);
  if (known) return known;
  const script = read(source);
  // One hook asks about a huge command several times, but it must not stay in memory for long.
  for (const old of remembered.keys()) if (old.length > MAX_REMEMBERED_LENGTH) remembered.delete(old);
  remembered.set(source, script);
  if (remembered.size > REMEMBERED_SCRIPTS) remembered.delete(remembered.keys().next().value ?? "");
  return script;
}

function read(source: string): Script {
  const script: Script = { invocations: [], heredocs: [], statusHidden: false };
  try {
    const budget = { characters: MAX_SCANNED_CHARACTERS };
    visitSource(source, { script, budget, shell: {}, vouched: true, substituted: false, depth: 0, nestedShells: 0 });
    script.statusHidden = hidesStatus(script.invocations);
  } catch {
    // The rest is unread, so anything after a `<<` may be a file's contents.
    script.heredocs.push({ start: 0, end: source.length });
    script.statusHidden = true;
    script.broken = true;
  }
  script.heredocs = heredocBodies(source, script.heredocs);
  return script;
}

/** Merges the spans found. One that only encloses a heredoc is narrowed to what follows the line of its `<<`. */
function heredocBodies(source: string, found: Span[]): Span[] {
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

function visit(node: SyntaxNode, outer: Scope): void {
  if (outer.depth > MAX_DEPTH || outer.script.invocations.length >= MAX_INVOCATIONS) throw new RangeError("Too big");
  if (node.type === "Word" && !MAY_RUN_COMMAND.test(node.text)) return;
  const scope = { ...outer, depth: outer.depth + 1 };
  if (node.type === "Script" || node.type === "CompoundList") visitList(node.commands, scope);
  else if (node.type === "AndOr") visitAndOr(node, scope);
  else if (node.type === "Pipeline") visitPipeline(node, scope);
  else if (node.type === "Command") visitCommand(node, scope);
  else {
    if (node.type === "HereDocBody") scope.script.heredocs.push(spanOf(node, scope));
    const inner = scopeInside(node, scope);
    forEachChild(node, (child) => visit(child, inner));
  }
}

function scopeInside(node: SyntaxNode, scope: Scope): Scope {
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
      const within = node.script?.source === undefined ? scope.within : spanOf(node, scope);
      return { ...scope, shell: { ...scope.shell }, vouched: false, substituted: true, within };
    }
    default:
      return { ...scope, vouched: false };
  }
}

function visitList(statements: readonly Statement[], scope: Scope): void {
  for (const statement of statements) {
    const decisive = statement === statements.at(-1) || scope.shell.errexit === true;
    visit(statement.command, { ...scope, vouched: scope.vouched && decisive && !statement.background });
  }
}

function visitAndOr({ commands, operators }: AndOr, scope: Scope): void {
  // In `a || b && c`, success says nothing of a or b.
  const lastOr = operators.lastIndexOf("||");
  for (const [index, command] of commands.entries()) {
    visit(command, { ...scope, vouched: scope.vouched && (lastOr < 0 || index > lastOr + 1) });
  }
}

function visitPipeline({ commands, prefixes }: Pipeline, scope: Scope): void {
  const { invocations } = scope.script;
  const vouched = scope.vouched && !prefixes.some((prefix) => prefix.type === "Negation");
  let previous: Invocation | undefined;
  for (const command of commands) {
    const from = invocations.length;
    const decisive = command === commands.at(-1) || scope.shell.pipefail === true;
    visit(command, { ...scope, vouched: vouched && decisive });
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
  const words = wordNodes.map(argumentValue);
  const { index, wrappers, env } = unwrap(words);
  for (const item of node.prefix) {
    if (item.type === "Assignment") env[item.name] ??= assignedValue(item);
  }
  const invocation: Invocation = {
    program: programName(words[index] ?? "", wrappers),
    args: words.slice(index + 1),
    wrappers,
    words,
    env,
    directory: scope.shell.directory,
    writes: node.redirects.flatMap(writtenPath),
    stdin: stdinOf(node),
    vouched: scope.vouched,
    substituted: scope.substituted,
    span: spanOf(node, scope),
    argSpans: wordNodes.slice(index + 1).map((word) => spanOf(word, scope)),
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
    const rooted = /^(?:[/~$]|[A-Za-z]:)/.test(target);
    const directory = rooted ? target : posix.join(shell.directory ?? ".", target);
    shell.directory = directory.slice(0, MAX_DIRECTORY_LENGTH);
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
    visitSource(stdin ?? "", { ...inner, within: spanOf(heredoc.body, scope) });
  }
}

function spanOf(node: { pos: number; end: number }, scope: Scope): Span {
  return scope.within ?? { start: node.pos, end: node.end };
}

function writtenPath(redirect: Redirection): string[] {
  if (redirect.type !== "Redirect" || !redirect.target) return [];
  return WRITING.includes(redirect.operator) ? [redirect.target.value] : [];
}

function stdinOf({ redirects }: Command): string | undefined {
  const input = redirects.findLast((redirect) => redirect.type !== "Redirect");
  return input?.type === "HereDoc" ? input.body.text : input?.target?.value;
}

function assignedValue({ value, text }: Extract<CommandArgument, { type: "Assignment" }>): string {
  return value.type === "Word" ? argumentValue(value) : text.slice(text.indexOf("=") + 1);
}

function argumentValue(word: CommandArgument): string {
  if (word.type === "Assignment") return word.text.slice(0, word.text.indexOf("=") + 1) + assignedValue(word);
  return word.text.includes("<<") && word.parts ? word.parts.map(partValue).join("") : word.value;
}

function partValue(part: WordPart): string {
  if (part.type === "DoubleQuoted") return part.parts.map(partValue).join("");
  const command = part.type === "CommandExpansion" ? part.script?.commands[0]?.command : undefined;
  const text = command?.type === "Command" && command.name?.value === "cat" ? stdinOf(command) : undefined;
  return text?.trimEnd() ?? ("value" in part ? part.value : part.text);
}
