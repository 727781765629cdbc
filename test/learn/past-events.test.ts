import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { capture } from "../../src/capture/capture.ts";
import { Pairing } from "../../src/learn/pairing.ts";
import { promoteOrQueue } from "../../src/learn/past-events.ts";
import { promote } from "../../src/learn/promote.ts";
import { Home } from "../../src/lib/home.ts";
import { Project } from "../../src/project/project.ts";
import { reportMemory } from "../../src/store/memory/report.ts";
import { sandbox } from "../support/sandbox.ts";

const does = (action, outcome = { status: "succeeded" }) => ({ kind: "tool", actions: [action], outcome });
const runs = (command, outcome = undefined) => does({ type: "command", command }, outcome);
const lacks = (program) => runs(program, { status: "failed", exitCode: 127, output: `${program}: command not found` });

const READ = does({ type: "file", operation: "read", path: "src/cart.ts" });
const RARE = [
  { kind: "prompt", text: "Never edit src/cart.ts.", headless: false },
  lacks("pytest"),
  lacks("ruff"),
  runs("uv run pytest"),
  runs("uv run ruff"),
  runs("uv run ruff", { status: "refused" }),
  runs('git commit -m "Add tax"'),
];

function setUp() {
  const box = sandbox();
  const place = { project: box.project, worktree: box.project };
  let stores = 0;
  return {
    newProject: () => new Project(new Home(join(box.home, `store-${stores++}`)), box.project),
    eventsOf: (activities, sessionOf = (_index) => "s") =>
      activities.flatMap((activity, index) => {
        const occasion = { id: `call-${index}`, sessionId: sessionOf(index), at: 1.7e12 + index, hook: "PostToolUse" };
        return capture({ ...activity, ...occasion, agent: "claude-code" }, place, (text) => text);
      }),
  };
}

function bringIn(project, events) {
  project.transaction(() => promoteOrQueue(project, events, new Pairing(project)));
}

function memoriesIn(project) {
  promote(project);
  // A project command's sources are a sample of its runs, which does depend on their order.
  const memories = project.memories.find
    .all()
    .filter(({ kind }) => kind !== "command")
    .map((memory) => reportMemory(memory, project));
  project.close();
  return memories.map(({ id, ...rest }) => JSON.stringify(rest)).sort();
}

test("a transcript teaches what the queue would, wherever it is cut and whatever hooks saw of it", () => {
  const { newProject, eventsOf } = setUp();
  const steps = fc.array(fc.tuple(fc.constantFrom(...RARE), fc.nat(12)), { minLength: 20, maxLength: 50 });
  const cuts = fc.array(fc.integer({ min: 1, max: 150 }), { maxLength: 5 });
  fc.assert(
    fc.property(steps, cuts, fc.boolean(), (happened, lengths, hadHooks) => {
      const activities = happened.flatMap(([activity, reads]) => [activity, ...Array(reads).fill(READ)]);
      const events = eventsOf(activities, (index) => `s${Math.floor(index / 200)}`);
      const [queued, imported] = [newProject(), newProject()];
      queued.sidecar.events.add(events);

      const rest = [...events];
      if (hadHooks) imported.sidecar.events.add(rest.slice(0, 60).filter(({ call }) => call?.outcome !== "refused"));
      for (const length of [...lengths, Infinity]) bringIn(imported, rest.splice(0, length));
      expect(memoriesIn(imported)).toEqual(memoriesIn(queued));
    }),
    { seed: 7, numRuns: 60 },
  );
});

test("only the last calls of a transcript are kept in the queue", () => {
  const { newProject, eventsOf } = setUp();
  const project = newProject();
  bringIn(project, eventsOf([lacks("pytest"), runs("uv run pytest"), ...Array(100).fill(READ)]));
  expect(project.sidecar.events.counts().captured).toBe(5);
  expect(memoriesIn(project)).toEqual([expect.stringContaining("uv run pytest")]);
});
