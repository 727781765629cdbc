import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const SOURCE = fileURLToPath(new URL("../src", import.meta.url));

/** From the entry points inward, as in docs/architecture.md. A folder imports from its own row and those below. */
const LAYERS = [
  ["entry"],
  ["app"],
  [
    "agents",
    "project",
    "capture",
    "rules",
    "learn",
    "fixes",
    "checks",
    "recall",
    "reflect",
    "search",
    "archive",
    "sync",
  ],
  ["store"],
  ["domain", "lib"],
];

const files = readdirSync(SOURCE, { recursive: true })
  .filter((name) => /\.tsx?$/.test(name) && name.includes(sep))
  .map((name) => {
    const text = readFileSync(join(SOURCE, name), "utf8");
    const imports = [...text.matchAll(/(?:from |import\(|require\()"([^"]+)"/g)].map(([, target]) => target);
    return { name, folder: name.split(sep)[0], text, imports };
  });

const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));
const named = (matching) => matching.map(({ name }) => name.replaceAll(sep, "/"));

test("every folder has its layer", () => {
  expect([...new Set(files.map(({ folder }) => folder))].sort()).toEqual(LAYERS.flat().sort());
});

test("imports run from the entry points inward", () => {
  const upward = files.flatMap(({ name, folder, imports }) =>
    imports
      .filter((target) => target.startsWith(".") && !target.endsWith(".json"))
      .map((target) => relative(SOURCE, join(SOURCE, dirname(name), target)).split(sep)[0])
      .filter((other) => layerOf(other) < layerOf(folder))
      .map((other) => `${name} imports ${other}`),
  );
  expect(upward).toEqual([]);
});

test("no file imports itself by way of others, which a hook's lazy loading relies on", () => {
  const valueImports = ({ name, text }) =>
    [...text.matchAll(/^import (?!type )[^;]*from "(\.[^"]+\.tsx?)";/gm)].map(([, target]) =>
      join(dirname(name), target),
    );
  const left = new Map(files.map((file) => [file.name, valueImports(file)]));
  for (let before = 0; before !== left.size; ) {
    before = left.size;
    for (const [name, targets] of left) if (!targets.some((target) => left.has(target))) left.delete(name);
  }
  expect([...left.keys()]).toEqual([]);
});

test("SQL stays inside the stores", () => {
  const stores = ["store", "search"];
  const othersDatabases = /lossless-claude|opencode.history.database/;
  const sql = /["`](SELECT|INSERT|UPDATE|DELETE FROM|REPLACE INTO|PRAGMA) /;
  expect(
    named(
      files.filter(
        ({ name, folder, text }) => !stores.includes(folder) && !othersDatabases.test(name) && sql.test(text),
      ),
    ),
  ).toEqual([]);
});

test("the shell parser, whose interface changes often, is imported in one place", () => {
  expect(named(files.filter(({ imports }) => imports.includes("unbash")))).toEqual(["lib/shell/parse.ts"]);
});

const AGENT_NAMES = /(?<!lossless-)claude|codex|opencode/i;
const TOOL_NAMES =
  /\b(?:AskUserQuestion|(?:Enter|Exit)PlanMode|MultiEdit|NotebookEdit|apply_patch|exec_command|tool_name|tool_input)\b|["'(|](?:Bash|Read|Write|Glob|Grep|Skill)["'|)]/;

/** Paths that may name an agent, and why. None of them tells one agent's sessions from another's. */
const MAY_NAME_AGENTS = {
  "rules/": "users address their agent and its files by name",
  "domain/activity.ts": "data from before lcm recorded an agent is Claude Code's",
  "store/archive/schema.ts": "the first format stored Claude Code's tool names",
  "fixes/wording.ts": "Bash is also the name of a shell",
  "fixes/guards.ts": "any agent may tamper with any other's settings",
  "lib/privacy/": "any agent may read any other's credentials",
  "lib/paths.ts": "any agent may work in the worktrees that another has made",
  "lib/llm.ts": "the name of a model",
};

test("only src/agents knows the agents' names and their tools' names", () => {
  const naming = named(
    files.filter(({ folder, text }) => folder !== "agents" && (AGENT_NAMES.test(text) || TOOL_NAMES.test(text))),
  );
  const exempt = Object.keys(MAY_NAME_AGENTS);
  expect(naming.filter((name) => !exempt.some((path) => name.startsWith(path)))).toEqual([]);
  expect(exempt.filter((path) => !naming.some((name) => name.startsWith(path)))).toEqual([]);
});
