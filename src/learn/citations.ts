// The files, scripts and dependencies that a memory names. Those that exist when it is learned are noted in its body, so
// that one which has gone can later be told from one that never existed, such as a file that a rule says to create.

import { existsSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { type Body, getFolder, type Kind, renderBody } from "../domain/memory.ts";
import { listFolder, readText } from "../lib/files.ts";
import { asObject, parseJson } from "../lib/json.ts";
import { STOP_WORDS } from "../lib/language/stop-words.ts";
import { memoize } from "../lib/memoize.ts";
import { TASK_CALL } from "../lib/shell/programs.ts";
import { literalPattern, wordSet } from "../lib/text.ts";

/** After the colon comes a path from the project's root, or a name that is declared in the memory's folder or at the root. */
type Citation = `${"file" | "script" | "dependency"}:${string}`;

const MAX_TEXT = 2000;
const MAX_MANIFEST_BYTES = 256 * 1024;
/** Plans, commits and installs are history, which stays true when the files go. */
export const CITING_KINDS: Kind[] = ["rule", "note", "finding", "decision", "fix", "command"];

const WORD = /[\p{L}\p{N}_@./:-]+/gu;
const PATH = /^(?!\/|\.\.)(?:[\w@.-]+\/[\w@./-]*|[\w.-]+\.[a-z]\w{0,7}|[A-Z]\w+file)$/;
/** These come and go in a healthy project. */
const TRANSIENT =
  /(?:^|\/)(?:node_modules|dist|_?build|out|target|coverage|tmp|\.?venv|\.(?:git|env|next|turbo|\w*cache))(?:[/.]|$)|\.(?:pid|sock|log)$/;
const CLAUSE_END = /[,;!?]\s|\.\s|\s(?:but|so|because)\s/;
/** What follows is unwanted, so the memory still holds when it is gone. "Never edit X" is about an X that exists. */
const REJECTS =
  /\b(?:(?:never|not|don'?t)(?! (?:edit|modify|touch|change))|no|avoid|stop|instead of|rather than|(?:remov|delet|replac)\w+|drop\w*|(?:migrat|mov|switch)\w+ (?:away )?from)\b.*/is;
const ORDINARY_NAMES = wordSet("next path test debug open request requests events process time log config util color");

const TASK_FILE = /^(?:(?:GNU)?makefile|\.?justfile|Taskfile\.ya?ml|\.?mise\.toml)$/i;
const DEPENDENCY_FILE = /^(?:(?:pyproject|Cargo)\.toml|requirements.*\.txt|go\.mod|Gemfile|mix\.exs)$/;

/** A body with the citations that hold in a project's folder. */
export function addCitations(body: Body, root: string): Body {
  if (!CITING_KINDS.includes(body.kind) || !existsSync(root)) return body;
  const exists = createCitationTest([root]);
  const text = readAffirmedText(body);
  const words = listWords(text).filter((word) => word.length > 2 && !STOP_WORDS.has(word) && !ORDINARY_NAMES.has(word));
  const named: Citation[] = [
    ...listNamedPaths(body).map((path) => `file:${path}` as const),
    ...[...text.matchAll(TASK_CALL)].map(([, task]) => `script:${task}` as const),
    ...words.map((word) => `dependency:${word}` as const),
  ];
  const cites = [...new Set(named)].filter((citation) => exists(citation, getHomeFolder(body)));
  return cites.length ? { ...body, cites } : body;
}

/** The paths that a memory relies on, whether or not they ever existed. */
export function listNamedPaths(body: Body): string[] {
  if (!CITING_KINDS.includes(body.kind)) return [];
  const folder = "command" in body ? body.folder : ".";
  const named = listWords(readAffirmedText(body)).filter((word) => PATH.test(word));
  return [...named.map((path) => posix.join(folder, path)), ...("files" in body ? (body.files ?? []) : [])]
    .map((path) => path.replace(/\/$/, ""))
    .filter((path) => path !== "." && !TRANSIENT.test(path));
}

/** The folder whose manifests declare the scripts and dependencies that a memory names. */
export function getHomeFolder(body: Body): string {
  return getFolder(body) || ".";
}

/** Tells whether something is in any of a project's working trees. It reads each folder's manifests once. */
export function createCitationTest(roots: string[]): (citation: string, folder: string) => boolean {
  const readOnce = memoize(readManifests, 100);
  return (citation, folder) => {
    const [type, name = ""] = citation.split(/:(.*)/s);
    if (type === "file") return roots.some((root) => existsSync(join(root, name)));
    const folders = roots.flatMap((root) => [...new Set([join(root, folder), root])]);
    return folders
      .map((path) => readOnce(path))
      .some(({ scripts, taskFiles, dependencies }) => {
        if (type === "dependency") return dependencies.has(name.toLowerCase());
        const declaration = `^(?:[ \\t]{0,8}@?|\\[tasks\\.)"?${literalPattern(name)}"?(?:[\\]:]| [^\\n]{0,200}[:=])`;
        return scripts.has(name) || new RegExp(declaration, "m").test(taskFiles);
      });
  };
}

function readManifests(folder: string): { scripts: Set<string>; taskFiles: string; dependencies: Set<string> } {
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? listFolder(folder) : [];
  const read = (pattern: RegExp): string =>
    names
      .filter((name) => pattern.test(name))
      .map((name) => join(folder, name))
      .filter((file) => {
        const stats = statSync(file, { throwIfNoEntry: false });
        return stats?.isFile() && stats.size <= MAX_MANIFEST_BYTES;
      })
      .map(readText)
      .join("\n");
  const manifest = asObject(parseJson(read(/^package\.json$/)));
  const listKeys = (field: string): string[] => Object.keys(asObject(manifest[field]));
  // A name with a version (`serde = "1"`, `"httpx>=0.27"`, `x/y v1.2`, `{:ecto, "~> 3"}`), a gem, or a line of its own.
  const declared = read(DEPENDENCY_FILE).matchAll(
    /(?<![\w./-])([a-z][\w./-]{0,80})(?:\[[\w,]{0,40}\])?(?: ?[<>~=]=| = (?:"[\^~\d]|\{)| v\d|, "~>)|^gem ["']([\w-]+)|^[ \t]{0,8}"?([a-z][\w-]{0,80})"?,?\r?$/gim,
  );
  const others = [...declared].map((match) => match.slice(1).join("").toLowerCase());
  return {
    scripts: new Set(listKeys("scripts")),
    taskFiles: read(TASK_FILE),
    dependencies: new Set([
      ...["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"].flatMap(listKeys),
      ...others.filter((name) => !/^(?:version|edition|end|python)$/.test(name)),
    ]),
  };
}

/** The part of a memory that relies on what it names: not a failed command, a question or what a rule forbids. */
function readAffirmedText(body: Body): string {
  if ("commands" in body) return body.commands.join(" ; ");
  if ("command" in body) return body.command;
  const text = "answer" in body ? body.answer : renderBody(body);
  const clauses = text.slice(0, MAX_TEXT).split(CLAUSE_END);
  return clauses.map((clause) => clause.replace(REJECTS, "")).join(" ; ");
}

function listWords(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) => word.replace(/[.:]{1,3}$/, ""));
}
