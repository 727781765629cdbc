import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { bash, clientSandbox } from "./client.ts";
import { freshClone, NPM_ENV, REPOSITORY } from "./repository.ts";
import { allow, answer } from "./rig/driver.mjs";
import { shownText } from "./rig/mock-api.mjs";

const RULE = "Always keep prices in integer cents";
const QUESTION = {
  question: "Which database should the shop use?",
  header: "Database",
  multiSelect: false,
  options: ["PostgreSQL", "SQLite"].map((label) => ({ label, description: label })),
};
const PLAN = "# Add regional sales tax\n\nLook up the rate by postcode, and round once per order.";
const MIGRATE = `#!/bin/sh
[ "$1" = --create-schema ] || { echo "Error: ENOSCHEMA the schema does not exist" >&2; exit 1; }
`;

const writePlan = (body) => ({
  tool: "Write",
  input: { file_path: shownText(body).match(/\/\S+\/plans\/[\w-]+\.md/)[0], content: PLAN },
});

/** A session in which there is a rule, an answer, a plan, a fix and a commit. `lastStep` ends its last turn. */
async function workOnTheShop(box, lastStep = (_session) => "Committed.") {
  chmodSync(box.write(join(box.project, "migrate.sh"), MIGRATE), 0o755);
  box.git(box.project, "init", "-q");
  box.git(box.project, "config", "user.name", "Dev");
  box.git(box.project, "config", "user.email", "dev@example.com");

  const onPermission = (request) =>
    request.tool_name === "AskUserQuestion" ? answer(request, "SQLite") : allow(request);
  const session = box.session({ onPermission });
  await session.prompt(`${RULE}.`, ["Understood."]);
  await session.prompt("Plan the sales tax feature.", [
    { tool: "AskUserQuestion", input: { questions: [QUESTION] } },
    { tool: "EnterPlanMode" },
    writePlan,
    { tool: "ExitPlanMode" },
    "The plan is approved.",
  ]);
  await session.prompt("Migrate and commit.", [
    bash("./migrate.sh"),
    bash("./migrate.sh --create-schema"),
    bash('git add -A && git commit -m "Add the migration"'),
    () => lastStep(session),
  ]);
  await session.end();
}

async function expectRemembered(box) {
  const blocks = (await box.nextSession()).match(/<learned-insights>.*?<\/learned-insights>/gs);
  expect(blocks).toHaveLength(1);
  for (const lesson of [RULE, "SQLite", "Add regional sales tax", "./migrate.sh --create-schema"]) {
    expect(blocks[0]).toContain(lesson);
  }
  expect(box.run(["list", "--kind", "git"])).toContain("Add the migration");
  for (const memory of box.memories())
    expect(new Set(memory.sources.map(({ step }) => step)).size).toBe(memory.sources.length);
  expect(box.run(["doctor"])).toContain("events-capture");
  expect(box.api.unused()).toEqual([]);
  expect(box.hookErrors()).toEqual([]);
  expect(box.git(box.project, "status", "--porcelain")).toBe("");
  await expect.poll(box.lcmProcesses, { timeout: 30_000 }).toEqual([]);
}

const WAYS_IN = {
  "lcm install": (box) => box.run(["install"]),
  "lcm install --transport command": (box) => box.run(["install", "--transport", "command"]),
  "the plugin": (box) => box.installPlugin(),
  "both the plugin and lcm install": (box) => box.installPlugin().then(() => box.run(["install"])),
};

test.each(Object.keys(WAYS_IN))("with %s, the next session knows the rule, answer, plan and fix", async (way) => {
  const box = await clientSandbox();
  await WAYS_IN[way](box);
  await workOnTheShop(box);
  await expectRemembered(box);
  const tools = box.toolsOffered();
  expect(tools.filter((name) => name.endsWith("lcm_search"))).toHaveLength(1);
  expect(tools.join()).not.toContain("lcm_hook");
});

test.each(["lcm install", "the plugin"])("with %s, the same holds after SIGKILL in mid-turn", async (way) => {
  const box = await clientSandbox();
  await WAYS_IN[way](box);
  const killed = workOnTheShop(box, (session) => session.kill("SIGKILL").then(() => "Too late."));
  await expect(killed).rejects.toThrow(/SIGKILL/);
  await expectRemembered(box);
});

test("the same holds for a plugin from an unbuilt git source", async () => {
  const box = await clientSandbox({ env: NPM_ENV });
  const marketplace = JSON.parse(readFileSync(join(REPOSITORY, ".claude-plugin/marketplace.json"), "utf8"));
  marketplace.plugins[0].source = { source: "url", url: pathToFileURL(freshClone(box)).href };
  box.write(join(box.home, "market/.claude-plugin/marketplace.json"), marketplace);
  await box.installPlugin(join(box.home, "market"));
  const copies = join(box.env.CLAUDE_CONFIG_DIR, "plugins/cache/lcm/lcm");
  const isBuilt = () => readdirSync(join(copies, readdirSync(copies)[0])).includes("dist");
  expect(isBuilt()).toBe(false);

  await workOnTheShop(box);
  expect(isBuilt()).toBe(true);
  await expectRemembered(box);
});

test("a subagent is told what was learned", async () => {
  const box = await clientSandbox();
  box.run(["install"]);
  box.run(["store", RULE]);
  box.api.scriptSubagent("Count the carts", ["Seven."]);
  const session = box.session();
  const task = {
    description: "Count",
    prompt: "Count the carts",
    subagent_type: "general-purpose",
    run_in_background: false,
  };
  await session.prompt("Delegate it.", [{ tool: "Agent", input: task }, "Done."]);
  await session.end();
  expect(shownText(box.api.requests.find(({ kind }) => kind === "subagent").body)).toContain(RULE);
  expect(box.hookErrors()).toEqual([]);
});

test("a rule in AGENTS.md reaches the model once, whether or not the client loads that file", async () => {
  const box = await clientSandbox();
  box.run(["install"]);
  box.run(["store", "Always name fixtures after zebrafish"]);
  box.run(["export", "--agents-md"]);
  const mentions = async () => (await box.nextSession()).split("zebrafish").length - 1;
  expect(await mentions()).toBe(1);
  for (const instructions of ["This is a shop.", "@AGENTS.md"]) {
    box.write(join(box.project, "CLAUDE.md"), instructions);
    expect(await mentions(), instructions).toBe(1);
  }
});

test("the plugin passes the client's validation, with no warning but that it has no version", async () => {
  const box = await clientSandbox();
  for (const file of ["marketplace.json", "plugin.json"]) {
    const report = await box.claude("plugin", "validate", join(REPOSITORY, ".claude-plugin", file));
    const warnings = report.match(/Found \d+ warnings?:\s+.*/g);
    for (const warning of warnings) expect(warning).toMatch(/^Found 1 warning:\s+.*No version specified/);
  }
});

test("these tests would notice a hook error", async () => {
  const box = await clientSandbox();
  const broken = { type: "mcp_tool", server: "absent", tool: "absent" };
  box.write(join(box.env.CLAUDE_CONFIG_DIR, "settings.json"), { hooks: { UserPromptSubmit: [{ hooks: [broken] }] } });
  await box.nextSession();
  expect(box.hookErrors()).not.toEqual([]);
});

test("a failure that a pipe hides is learned from", async () => {
  const box = await clientSandbox();
  box.run(["install"]);
  chmodSync(box.write(join(box.project, "tools/shoptest"), "#!/bin/sh\necho 3 passed\n"), 0o755);
  const session = box.session({ onPermission: allow });
  await session.prompt("Run the tests.", [bash("shoptest | tail"), bash("tools/shoptest | tail"), "They pass."]);
  await session.end();
  expect(await box.nextSession()).toContain("`shoptest` failed (command not found); `tools/shoptest` worked.");
  expect(box.hookErrors()).toEqual([]);
});
