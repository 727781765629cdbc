import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { addByHand, confirm, edit, forget, pin, unpin } from "../../src/app/curation/rulings.ts";
import { STATUSES } from "../../src/domain/memory.ts";
import { deduplicateAndInsert } from "../../src/learn/deduplicate.ts";
import { purgeSessionMemories } from "../../src/learn/erase.ts";
import { writeMemories } from "../../src/learn/writer.ts";
import { LcmError } from "../../src/lib/errors.ts";
import { Home } from "../../src/lib/home.ts";
import { Project } from "../../src/project/project.ts";
import { reportMemory } from "../../src/store/memory/report.ts";
import { session } from "../support/payloads.ts";
import { contextOf, query, sandbox } from "../support/sandbox.ts";

const HOUR = 3_600_000;
const MAIN = "Never push to main.";
const TEXTS = [
  ...["Always use yarn.", "always use yarn here", "We moved to pnpm, stop using yarn.", "We switched back to yarn."],
  ...[MAIN, "It's fine to push to main now.", "Always use port 3000.", "Always use port 4000."],
];

const texts = (box, status = "active") => box.memories(status).map(({ text }) => text);
const verdictOn = (box, command) =>
  box.hook(session().attempt("Bash", { command }))?.hookSpecificOutput?.permissionDecision;
const copyFile = (box) => join(dirname(box.databaseFile()), "facts.jsonl");

test("any order and any repetition of the same facts gives the same memories", () => {
  const box = sandbox();
  let stores = 0;
  const open = () => new Project(new Home(join(box.home, `store-${stores++}`)), box.project);
  const everything = (project) =>
    project.memories.find
      .all({ statuses: STATUSES })
      .map((memory) => ({
        ...memory,
        ...reportMemory(memory, project),
        outcomes: project.memories.facts.outcomes(memory.id),
        cues: project.memories.db.column(
          "SELECT cue FROM cues JOIN memories ON ref = memory WHERE id = ? ORDER BY cue",
          memory.id,
        ),
      }))
      .sort((a, b) => a.id.localeCompare(b.id));

  const record = (project, fact) => writeMemories(project, (writer) => writer.record(fact));
  const says = (trust, origin) => (project, _, n) =>
    writeMemories(project, (writer) => {
      const body = { kind: "rule", text: TEXTS[n % TEXTS.length] };
      deduplicateAndInsert(writer, { body, trust, origin, tags: [trust], key: `k${n}`, sessionId: `s${n % 3}` });
    });
  const rules =
    (ruling, ...rest) =>
    (store, memory) =>
      memory && ruling({ memory, store }, ...rest);
  const STEPS = [
    ...[says("firm", "user"), says("firm", "user"), says("unsure", "user"), says("retracting", "user")],
    ...[says("firm", "imported"), (project, _, n) => addByHand(project, TEXTS[n % TEXTS.length])],
    (project, _, n) => {
      for (const index of [n, n + 1, n + 2, n + 3]) {
        const lesson = { origin: "observed", trust: "firm", tags: [], key: `f${index}`, sessionId: `s${index % 5}` };
        const body = { kind: "fix", text: `\`a${index % 2}\` failed; \`b\` worked.` };
        const fix = { ...lesson, body, at: 1.7e12 + ((index * 7) % 50), identity: "b", cues: [`cue${index % 3}`] };
        writeMemories(project, (writer) => deduplicateAndInsert(writer, fix));
      }
    },
    ...[rules(confirm), rules(pin), rules(unpin), rules(forget), rules(forget, { restore: true })],
    (store, memory, n) => memory && edit({ memory, store }, TEXTS[n % TEXTS.length]),
    (project, _, n) => purgeSessionMemories(project, `s${n % 3}`),
    (project, memory, n) =>
      memory && record(project, { type: "counted", memory: memory.id, outcome: "failed", key: `c${n}` }),
    (project, memory) => {
      const [other] = project.memories.find.all();
      if (memory && other) record(project, { type: "linked", memory: memory.id, target: other.id, relation: "same" });
    },
  ];

  const story = fc.array(fc.tuple(fc.nat(STEPS.length - 1), fc.nat(50)), { minLength: 15, maxLength: 40 });
  fc.assert(
    fc.property(story, fc.infiniteStream(fc.nat()), (steps, random) => {
      const [first, second] = [open(), open()];
      // Each fact is kept as it was first written, so that the second store also gets words that were erased later.
      const facts = new Map();
      for (const [step, n] of steps) {
        const memories = first.memories.find.all({ statuses: STATUSES });
        try {
          STEPS[step](first, memories[n % memories.length], n);
        } catch (error) {
          if (!(error instanceof LcmError)) throw error;
        }
        for (const fact of [...first.memories.facts.pages()].flat()) facts.set(fact.id, facts.get(fact.id) ?? fact);
      }
      const arrivals = [...facts.values(), ...facts.values()]
        .map((fact) => ({ fact, rank: random.next().value }))
        .sort((a, b) => a.rank - b.rank);
      while (arrivals.length) {
        const batch = arrivals.splice(0, 1 + (random.next().value % 8));
        writeMemories(second, (writer) => batch.map(({ fact }) => writer.add(fact)));
      }
      expect(everything(second)).toEqual(everything(first));
      for (const project of [first, second]) project.close();
    }),
    { seed: 11, numRuns: 25 },
  );
});

describe("the second copy", () => {
  test("brings back a rule and its check unasked, tells the user, and survives a later purge", () => {
    const box = sandbox();
    const other = session();
    box.hook(other.prompt("Always use tabs."));
    box.run(["store", MAIN]);
    const before = box.memories();
    writeFileSync(box.databaseFile(), "noise".repeat(400), { flag: "r+" });

    const reply = box.hook(session().start());
    expect(contextOf(reply)).toContain(MAIN);
    expect(reply.systemMessage).toContain("second copy");
    expect(box.memories()).toEqual(before);
    expect(verdictOn(box, "git push origin main")).toBe("deny");
    box.run(["purge", "--session", other.id, "--yes"]);
    rmSync(box.databaseFile());
    expect(texts(box)).toEqual([MAIN]);
    expect(box.filesHolding("tabs")).toEqual([]);
  });

  test("keeps a fix forgotten when the database is deleted", () => {
    const box = sandbox();
    const live = session();
    box.hook(live.failed("pytest", "Exit code 127\nbash: pytest: command not found"));
    box.hook(live.ran("uv run pytest"));
    box.run(["forget", box.memories()[0].id]);
    rmSync(box.databaseFile());
    expect(contextOf(box.hook(session().start()))).toBe("");
    expect([texts(box, "all"), texts(box, "forgotten")]).toEqual([[], [expect.stringContaining("uv run pytest")]]);
  });

  test("makes up for a database that a power cut rolled back", () => {
    const box = sandbox();
    box.run(["store", "Always use tabs."]);
    copyFileSync(box.databaseFile(), join(box.home, "earlier"));
    box.hook(session().prompt(MAIN));
    box.run(["edit", box.memories().find(({ text }) => text !== MAIN).id, "Always use spaces."]);
    const before = box.memories();
    copyFileSync(join(box.home, "earlier"), box.databaseFile());
    expect(box.memories()).toEqual(before);
  });

  test.each([
    ["deleted", (file) => rmSync(file)],
    ["torn", (file) => writeFileSync(file, readFileSync(file).subarray(0, 40))],
  ])("is written anew when it is %s", (_, harm) => {
    const box = sandbox();
    box.run(["store", MAIN]);
    harm(copyFile(box));
    box.run(["store", "Always use tabs."]);
    rmSync(box.databaseFile());
    expect(texts(box)).toEqual(["Always use tabs.", MAIN]);
  });
});

test("a rule that an earlier version could not check is checked once the index is rebuilt", () => {
  const box = sandbox();
  box.run(["store", MAIN]);
  query(box.databaseFile(), "DELETE FROM cues");
  expect(verdictOn(box, "git push origin main")).toBeUndefined();
  query(box.databaseFile(), "UPDATE memory_state SET index_version = 0");
  expect(verdictOn(box, "git push origin main")).toBe("deny");
});

test.each([2, 365 * 24])("a rule said with the clock %d hours ahead can be overruled", (hours) => {
  const box = sandbox();
  box.hook(session().prompt("Always use npm."), { now: Date.now() + hours * HOUR });
  box.hook(session().prompt("From now on use pnpm, never npm."));
  expect(texts(box)).toEqual(["Use pnpm, never npm."]);
  box.run(["forget", box.memories()[0].id]);
  expect(texts(box)).toEqual([]);
});

test("a fault in the middle of a lesson leaves nothing half-written, holds up nothing, and is retried", () => {
  const box = sandbox();
  box.hook(session().prompt("Always use npm."));
  const sql =
    "CREATE TRIGGER fault BEFORE INSERT ON facts WHEN new.type = 'linked' BEGIN SELECT raise(ABORT, 'x'); END";
  query(box.databaseFile(), sql);
  box.hook(session().prompt("From now on use pnpm, never npm."));
  box.hook(session().prompt(MAIN));
  expect(texts(box, "all")).toEqual([MAIN, "Always use npm."]);
  query(box.databaseFile(), "DROP TRIGGER fault");
  box.run(["promote"]);
  expect(texts(box)).toEqual([MAIN, "Use pnpm, never npm."]);
});

test("confirm brings a forgotten memory back whole", () => {
  const box = sandbox();
  box.hook(session().prompt("Never push to master."));
  const [{ id }] = box.memories();
  box.run(["edit", id, MAIN]);
  box.run(["pin", id]);
  const { confirmedAt, ...before } = box.memories()[0];
  box.run(["forget", id]);
  expect([texts(box, "all"), texts(box, "forgotten")]).toEqual([[], [MAIN]]);
  box.run(["confirm", id]);
  expect(box.memories()).toMatchObject([before]);
  expect(verdictOn(box, "git push origin main")).toBe("deny");
});
