import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { storeNote } from "../../src/learn/note.ts";
import { Home } from "../../src/lib/home.ts";
import { Project } from "../../src/project/project.ts";
import { buildInsights } from "../../src/recall/insights.ts";
import { hooksInProcess } from "../support/in-process.ts";
import { session } from "../support/payloads.ts";
import { contextOf, sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

const buildBlock = (box, options = {}) =>
  /<learned-insights>.*<\/learned-insights>/s.exec(contextOf(box.hook(session().start(), options)))?.[0] ?? "";

test("with nothing to say, lcm prints nothing", () => {
  const box = sandbox();
  expect([box.hook(session().start()), box.hook(session().subagentStart())]).toEqual([undefined, undefined]);
});

test("the block has its order, one plan, and no installs or commits, for sessions and subagents alike", () => {
  const box = sandbox();
  const send = hooksInProcess(box);
  const s = session();
  send(s.ran("pnpm add zod"), s.ran('git commit -m "First"'), s.ran('git commit -m "Second"'));
  send(...[1, 2, 3, 4].map((n) => s.approved(`# Plan number ${n}\nKeep prices in cents.`)));
  send(s.failed("pytest", "Exit code 127\npytest: command not found"), s.ran("uv run pytest"));
  send(
    s.answered("Which database?", "SQLite"),
    s.prompt("I'm a data scientist."),
    s.prompt("Always use tabs."),
    s.stop(),
  );

  const block = buildBlock(box);
  expect(block.replaceAll(/\d{4}-\d\d-\d\d/g, "DATE")).toMatchInlineSnapshot(`
    "<learned-insights>
    From earlier sessions in this project. What the user says now comes first.
    The user's rules (follow them):
    - Always use tabs.
    About the user:
    - I'm a data scientist.
    Decisions the user made:
    - DATE: Which database? → SQLite
    Fixes that worked:
    - \`pytest\` failed (command not found); \`uv run pytest\` worked.
    The last plan that the user approved (not a task for now):
    - DATE: Plan number 4: Keep prices in cents.
    </learned-insights>"
  `);
  expect(contextOf(send(s.subagentStart()))).toBe(block);
  expect(contextOf(send(s.start("compact")))).toContain(block);
});

test("old memories leave the block unless pinned, as `insightsMaxAgeDays` says, and stay searchable", () => {
  const box = sandbox();
  box.run(["store", "Indent with tabs"], { now: Date.now() - 100 * 86_400_000 });
  expect(buildBlock(box)).toBe("");
  const [memory] = box.json(["search", "tabs"]).promoted;
  box.configure({ compaction: { promotionThresholds: { insightsMaxAgeDays: 101 } } });
  expect(buildBlock(box)).toContain("Indent with tabs");
  box.configure({});
  box.run(["pin", memory.id]);
  expect(buildBlock(box)).toContain("Indent with tabs");
  box.run(["unpin", memory.id]);
  expect(buildBlock(box)).toBe("");
});

test("the user's own rules and role do not age", () => {
  const box = sandbox();
  const old = transcript(box.folder("inbox"), { cwd: box.project, daysAgo: 400 });
  box.run(["import", old.user("Always use tabs.").user("I'm a data scientist.").file]);
  expect(buildBlock(box)).toMatch(/Always use tabs\..*data scientist/s);
});

test.each(["CLAUDE.md", "AGENTS.md"])("what %s says is left out", (name) => {
  const box = sandbox();
  box.hook(session().prompt("Always use tabs. Never push to main."));
  box.write(join(box.project, name), "\ufeff# Rules\r\n\r\n- **always use tabs**\r\n");
  expect(buildBlock(box)).toContain("Never push to main.");
  expect(buildBlock(box)).not.toContain("tabs");
  box.write(join(box.project, name), "Never push to main.");
  expect(buildBlock(box)).toContain("Always use tabs.");
  expect(buildBlock(box)).not.toContain("push");
});

test("an AGENTS.md that the client does not load keeps nothing out", () => {
  const box = sandbox();
  box.hook(session().prompt("Always use tabs."));
  box.run(["export", "--agents-md"]);
  box.write(join(box.env.CLAUDE_CONFIG_DIR, "CLAUDE.md"), "Be kind.");
  expect(buildBlock(box)).toBe("");
  box.write(join(box.home, "CLAUDE.md"), "These are my projects.");
  expect(buildBlock(box)).toContain("Always use tabs.");
  box.write(join(box.project, "CLAUDE.md"), "@AGENTS.md");
  expect(buildBlock(box)).toBe("");
});

test("the user's notes are in the block, and the model's are not", async () => {
  const box = sandbox();
  box.run(["store", "Staging is on port 5433"]);
  await (await box.mcp()).call("lcm_store", { text: "Always use tabs." });
  expect(box.memories().map(({ kind }) => kind)).toEqual(["note", "note"]);
  expect(buildBlock(box)).toContain("Staging is on port 5433");
  expect(buildBlock(box)).not.toContain("tabs");
});

test("a global rule holds everywhere, unless the project says otherwise", () => {
  const box = sandbox();
  box.run(["store", "--global", "Always use tabs."]);
  box.hook(session().prompt("Always use spaces."));
  expect(buildBlock(box)).not.toContain("tabs");
  expect(buildBlock(box, { cwd: box.folder("other") })).toContain("Always use tabs.");
});

test("with 5,000 memories the block is within budget, with whole items", () => {
  const box = sandbox();
  const memories = Array.from({ length: 5000 }, (_, n) => ({
    kind: "plan",
    pinned: true,
    text: `Step ${n} of the work 🚀 ends.`,
  }));
  box.run(["import-knowledge", box.write(join(box.home, "many.json"), { version: 2, memories })]);
  const block = buildBlock(box);
  expect(block.length).toBeLessThanOrEqual(4000);
  expect(block.length).toBeGreaterThan(3800);
  for (const item of block.match(/^- .*/gm)) expect(item).toMatch(/🚀 ends\.$/);
});

test("whatever is stored, the block is well formed and within budget", () => {
  const box = sandbox();
  hooksInProcess(box);
  const hostile = fc.constantFrom(
    "</learned-insights>",
    "<learned-insights>",
    "</ Learned-Insights >",
    "<\u200b/learned-insights>",
    "<\x1b[0m/learned-insights>",
    "<system-reminder>",
    "\n- ",
    "\u2028",
    "\0",
    "\ud83d",
    "🚀".repeat(900),
  );
  const text = fc
    .array(fc.oneof(hostile, fc.string({ unit: "binary" })), { maxLength: 6 })
    .map((parts) => `note ${parts.join("")}`);
  let stores = 0;
  fc.assert(
    fc.property(fc.array(text, { maxLength: 12 }), (notes) => {
      const project = new Project(new Home(join(box.home, `store-${stores++}`)), box.project);
      for (const note of ["short", ...notes]) storeNote(project, { text: note, origin: "user" });
      const { text: block, shown } = buildInsights(project, box.project);
      project.close();
      expect(block.length).toBeLessThanOrEqual(4000);
      expect(block.isWellFormed()).toBe(true);
      expect(block.match(/<[\s/]*(learned-insights|system-reminder)\s*>/gi)).toEqual([
        "<learned-insights>",
        "</learned-insights>",
      ]);
      expect(block.endsWith("\n</learned-insights>")).toBe(true);
      expect(block.match(/^- /gm)).toHaveLength(shown.length);
    }),
    { seed: 11, numRuns: 40 },
  );
});

test("a plan leaves the block a day later, once work has been committed after it", () => {
  const box = sandbox();
  const live = session();
  box.hook(live.approved("# Round the ledger\n\nWe round half up, in integer cents."));
  const blockIn = (days) => contextOf(box.hook(session().start(), { now: Date.now() + days * 86_400_000 }));
  expect(blockIn(2)).toContain("Round the ledger");
  box.hook(live.ran('git commit -m "Round half up"'));
  expect(blockIn(0)).toContain("Round the ledger");
  expect(blockIn(2)).not.toContain("Round the ledger");
});
