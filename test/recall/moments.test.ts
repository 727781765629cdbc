import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DEFAULT_AGENT } from "../../src/agents/index.ts";
import { deduplicateAndInsert } from "../../src/learn/deduplicate.ts";
import { writeMemories } from "../../src/learn/writer.ts";
import { Home } from "../../src/lib/home.ts";
import { Project } from "../../src/project/project.ts";
import { hooksInProcess } from "../support/in-process.ts";
import { session } from "../support/payloads.ts";
import { contextOf, sandbox } from "../support/sandbox.ts";

function setUp() {
  const box = sandbox();
  const send = hooksInProcess(box);
  const file = (path, content = "") => box.write(join(box.project, path), content);
  function work(...commands) {
    const s = session();
    send(...commands.map((command) => s.ran(command)), s.stop());
  }
  function remember(body, origin = "model") {
    const project = new Project(new Home(box.data), box.project);
    const lesson = {
      body,
      origin,
      trust: "firm",
      tags: [],
      key: body.text,
      sessionId: "earlier",
      agent: DEFAULT_AGENT.id,
    };
    writeMemories(project, (writer) => deduplicateAndInsert(writer, lesson));
    project.close();
  }
  const block = () => contextOf(send(session().start()));
  const hint = (text) => contextOf(send(session().prompt(text)));
  return { box, send, file, work, remember, block, hint, lines: () => block().match(/^- .*/gm) ?? [] };
}

test("commands that work in two sessions are learned with their folder, without what varies", () => {
  const { file, work, lines } = setUp();
  file("api/app.py");
  const others = ["ls tests", "git format-patch -1", "pnpm install", "make build || true", "cd /opt/x && cargo test"];
  work("mise run lint 2>&1 | tail -5", "cd api && timeout 60 uv run pytest tests/a.py -x", "npm run build", ...others);
  expect(lines()).toEqual([]);
  work("mise run lint", "cd api && uv run pytest -q tests/b.py", ...others);
  expect(lines().sort()).toEqual(["- Lint: `mise run lint`", "- Test: `uv run pytest <path>` in api/"]);
});

test("so is one that works five times in one session", () => {
  const { work, lines } = setUp();
  work(...Array(4).fill("just lint"), ...Array(5).fill("just test"));
  expect(lines()).toEqual(["- Test: `just test`"]);
});

test("commands follow the project when it changes, and give way to its rules and instructions", () => {
  const { box, send, file, work, lines } = setUp();
  file("package.json", { scripts: { test: "vitest", lint: "biome", build: "tsc" } });
  for (const manager of ["npm", "npm", "pnpm", "pnpm"]) work(`${manager} test`, `${manager} run lint`);
  expect(lines().sort()).toEqual(["- Lint: `pnpm run lint`", "- Test: `pnpm test`"]);
  file("CLAUDE.md", "Test with `pnpm test`.");
  expect(lines()).toEqual(["- Lint: `pnpm run lint`"]);
  file("package.json", { scripts: { test: "vitest" } });
  expect(lines()).toEqual([]);
  expect(box.run(["review"])).toContain("the script lint is gone");
  for (const _ of [1, 2]) work("make build");
  send(session().prompt("Never run `make build`."));
  expect(lines()).toEqual(["- Never run `make build`."]);
});

test("what cites a file, script or dependency that has gone is withheld until it returns or is confirmed", () => {
  const { box, file, block, hint, lines } = setUp();
  const script = file("scripts/seed.sh");
  file("package.json", { scripts: { e2e: "x" }, dependencies: { dayjs: "1", lodash: "4" } });
  const stale = [
    "Seed the database with scripts/seed.sh",
    "Browser checks need `npm run e2e`",
    "Dates go through dayjs",
  ];
  const sound = ["Never import lodash", "Write the release summary to docs/summary.md"];
  for (const text of [...stale, ...sound]) box.run(["store", text]);
  expect(lines()).toHaveLength(5);
  rmSync(script);
  file("package.json", {});
  expect(lines().sort()).toEqual(sound.map((text) => `- ${text}`));
  expect(hint("seed the database")).toBe("");
  const review = box.run(["review"]);
  for (const gone of ["file scripts/seed.sh", "script e2e", "dependency dayjs"])
    expect(review).toContain(`the ${gone} is gone`);
  file("scripts/seed.sh");
  box.run(["confirm", box.memories().find(({ text }) => text.includes("dayjs")).id]);
  expect(block()).toMatch(/dayjs/);
  expect(block()).toMatch(/seed\.sh/);
  rmSync(box.project, { recursive: true });
  expect(lines()).toHaveLength(5);
});

test("a symptom in a prompt or an error brings its finding, as the agent's", () => {
  const { send, remember, hint, block } = setUp();
  remember({ kind: "note", text: "Build hangs unless TURBO_DAEMON=false; a stale turbo socket" });
  remember({ kind: "finding", text: "Prepared statement already exists, because pgbouncer pools by transaction." });
  expect(hint("the build hangs again")).toMatch(/An agent's note.*TURBO_DAEMON/);
  for (const other of ["build the login page", "the upload hangs", "hang on a second"]) expect(hint(other)).toBe("");
  const fail = (error) => contextOf(send(session().failed("node job.js", `Exit code 1\n${error}`)));
  expect(fail('ERROR: prepared statement "s0" already exists')).toMatch(/An agent's finding.*pgbouncer/);
  expect(fail("ERROR: table already exists")).toBe("");
  expect(block()).toMatch(/not the user's word\):\n.*pgbouncer/);
});

test("touching a file or folder brings the rule or finding about it, once", () => {
  const { box, send, remember, block } = setUp();
  remember({ kind: "rule", text: "Use integer cents.", folder: "apps/billing" }, "user");
  remember({ kind: "finding", text: "The retry loop swallows timeouts.", files: ["src/queue.ts"] });
  expect(block()).toContain("- In apps/billing/: Use integer cents.");
  const s = session();
  const read = (path) => contextOf(send(s.used("Read", { file_path: join(box.project, path) })));
  expect(["apps/billing-old/a.ts", "src/cart.ts"].map(read)).toEqual(["", ""]);
  expect(read("apps/billing/src/tax.ts")).toContain("In apps/billing/: Use integer cents.");
  expect(read("src/queue.ts")).toContain("swallows timeouts");
  expect(["apps/billing/b.ts", "src/queue.ts"].map(read)).toEqual(["", ""]);
});

test("a command that always fails is stopped once with its fix, until it is seen to work", () => {
  const { send } = setUp();
  const attempt = (command, s = session()) => send(s.attempt("Bash", { command }))?.hookSpecificOutput;
  function failAndFix(s = session()) {
    send(s.failed("pytest", "Exit code 127\nbash: pytest: command not found"), s.ran("uv run pytest"));
  }
  failAndFix();
  expect(attempt("pytest")).toBeUndefined();
  failAndFix();
  const s = session();
  expect(attempt("pytest -x tests", s)).toMatchObject({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("`uv run pytest` worked"),
  });
  expect(attempt("pytest -x tests", s)).toBeUndefined();
  for (const other of ["uv run pytest", "source .venv/bin/activate && pytest", "which pytest"])
    expect(attempt(other)).toBeUndefined();
  send(s.ran("pytest -x tests"));
  expect(attempt("pytest")).toBeUndefined();
});

test.each([
  ["Option C", "Option C", "Option C: Keep both tables and backfill nightly."],
  ["Backfill", "option c", "Backfill (Keep both tables and backfill nightly.)"],
  ["Backfill", "Something else", "Something else"],
])("with an option labelled %s, the answer %s keeps its meaning", (label, answer, kept) => {
  const { send, block } = setUp();
  const question = "How should invoices be stored?";
  const options = [
    { label: "One" },
    { label: "Two" },
    { label, description: "Keep both tables and backfill nightly." },
  ];
  send(session().used("AskUserQuestion", {}, { questions: [{ question, options }], answers: { [question]: answer } }));
  expect(block()).toContain(`${question} → ${kept}\n`);
});

test("a plan is recalled by its subject, in whole sentences about what was decided", () => {
  const { send, hint } = setUp();
  const plan = `# Phase 2: Migrate invoices to Stripe webhooks\r
\r
## Context\r
Polling is slow.\r
\r
## Approach\r
Invoices are updated from webhook events, which are\r
stored by id so that a retry changes nothing.\r
`;
  send(session().approved(plan));
  expect(hint("where are we with the stripe invoice webhooks?")).toContain(
    "webhooks: Invoices are updated from webhook events, which are stored by id so that a retry changes nothing.\n",
  );
  expect(hint("start phase 2")).toBe("");
});

test("the user's own rules come first, and those that do not fit are counted and recalled", () => {
  const { box, remember, block, send } = setUp();
  const memories = Array.from({ length: 230 }, (_, n) => ({
    kind: "rule",
    text: `Always tag service${n} releases with label${n}.`,
  }));
  box.run(["import-knowledge", box.write(join(box.home, "rules.json"), { version: 2, memories })]);
  remember({ kind: "rule", text: "Always use tabs." }, "user");
  const text = block();
  const lines = text.match(/^- .*/gm);
  expect(lines[0]).toBe("- Always use tabs.");
  expect(text).toContain(`${231 - lines.length} more rules did not fit`);
  const missing = memories.findIndex((memory) => !text.includes(memory.text));
  const s = session();
  expect(contextOf(send(s.start(), s.prompt(`tag the service${missing} release`)))).toContain(`label${missing}.`);
});

const RULE = "- Always use tabs.\n";
test.each([
  [false, { ".claude/rules/style/tabs.md": RULE }],
  [false, { "CLAUDE.md": "See @docs/a.md", "docs/a.md": "@b.md @a.md", "docs/b.md": RULE }],
  [false, { "CLAUDE.md": `## Obsolete\n- Use jest\n## Style\n${RULE}` }],
  [true, { "CLAUDE.md": `## Obsolete\n### Style\n${RULE}` }],
  [true, { "CLAUDE.md": "Mention `@AGENTS.md` to @me/you", "AGENTS.md": RULE }],
  [true, { ".claude/rules/api.md": `---\npaths:\n  - "api/**"\n---\n${RULE}` }],
  [true, { "CLAUDE.md": RULE, ".claude/settings.local.json": { claudeMdExcludes: ["**/CLAUDE.md"] } }],
])("a rule is shown (%s) with the files %j", (isShown, files) => {
  const { send, file, block } = setUp();
  send(session().prompt("Always use tabs."));
  for (const [path, content] of Object.entries(files)) file(path, content);
  expect(block().includes("Always use tabs.")).toBe(isShown);
});

test("MEMORY.md tells only the main agent, and CLAUDE.md does not tell Explore", () => {
  const { box, send, file, block } = setUp();
  send(session().prompt("Always use tabs. Never push to main."));
  const folder = join(box.env.CLAUDE_CONFIG_DIR, "projects", box.project.replace(/[^a-zA-Z0-9]/g, "-"), "memory");
  box.write(join(folder, "MEMORY.md"), "- [Indentation](tabs.md) — Always use tabs\n");
  file("CLAUDE.md", "Never push to main.");
  const told = (agent_type) => contextOf(send({ ...session().subagentStart(), agent_type })).match(/^- .*/gm);
  expect(block()).toBe("");
  expect(told("general-purpose")).toEqual(["- Always use tabs."]);
  expect(told("Explore")).toHaveLength(2);

  const moved = join(box.home, "notes");
  box.write(join(box.env.CLAUDE_CONFIG_DIR, "settings.json"), JSON.stringify({ autoMemoryDirectory: moved }));
  expect(block()).toContain("Always use tabs.");
  box.write(join(moved, "MEMORY.md"), "- Always use tabs.");
  expect(block()).toBe("");
});
