import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { capture } from "../../src/capture/capture.ts";
import { promote } from "../../src/learn/promote.ts";
import { Home } from "../../src/lib/home.ts";
import { Project } from "../../src/project/project.ts";
import { reportMemory } from "../../src/store/memory/report.ts";
import { sandbox } from "../support/sandbox.ts";

const says = (text, headless = false) => ({ kind: "prompt", text, headless });
const does = (action, outcome = { status: "succeeded" }) => ({ kind: "tool", actions: [action], outcome });
const runs = (command, outcome = undefined) => does({ type: "command", command }, outcome);
const answers = (answer) => does({ type: "question", answers: [{ question: "Which database?", answer }] });

const ACTIVITIES = [
  says("Always use yarn."),
  says("always use yarn here"),
  says("We moved to pnpm, stop using yarn."),
  says("Always use port 3000."),
  says("Always use port 4000.", true),
  says("We switched back to yarn."),
  says("Never push to main."),
  says("It's fine to push to main now."),
  says("Carry on.", true),
  says("Never edit src/cart.ts."),
  answers("SQLite"),
  answers("PostgreSQL"),
  does({ type: "file", operation: "read", path: "src/cart.ts" }),
  does({ type: "file", operation: "edit", path: "src/tax.ts" }),
  runs("pytest", { status: "failed", exitCode: 127, output: "bash: pytest: command not found" }),
  runs("python -m pytest"),
  runs("uv run pytest"),
  runs("pytest"),
  runs("sudo pytest", { status: "refused" }),
  runs('git commit -m "Add tax"'),
];

test("any order or repetition of the same events gives the same memories", () => {
  const box = sandbox();
  const place = { project: box.project, worktree: box.project };
  let stores = 0;

  function memoriesFrom(deliveries) {
    const project = new Project(new Home(join(box.home, `store-${stores++}`)), box.project);
    for (const { events, thenPromote } of deliveries) {
      project.sidecar.events.add(events);
      if (thenPromote) promote(project);
    }
    promote(project);
    // A project command's sources are a sample of its runs, which does depend on their order.
    const memories = project.memories.find
      .all()
      .filter(({ kind }) => kind !== "command")
      .map((memory) => reportMemory(memory, project));
    project.close();
    return memories.map(({ id, supersededBy, ...rest }) => JSON.stringify(rest)).sort();
  }

  const history = fc.uniqueArray(fc.tuple(fc.nat(ACTIVITIES.length - 1), fc.nat(2)), {
    minLength: 8,
    maxLength: 30,
    selector: String,
  });
  const arrivals = fc.array(fc.tuple(fc.nat(), fc.boolean()), { minLength: 60, maxLength: 60 });
  fc.assert(
    fc.property(history, arrivals, (happened, shuffle) => {
      const inOrder = happened.map(([activity, sessionId], index) => {
        const occasion = {
          id: `call-${index}`,
          sessionId: `s${sessionId}`,
          at: 1.7e12 + index * 1000,
          hook: "PostToolUse",
        };
        return {
          events: capture({ ...ACTIVITIES[activity], ...occasion, agent: "claude-code" }, place, (text) => text),
        };
      });
      const scrambled = [...inOrder, ...inOrder]
        .map((delivery, index) => ({ ...delivery, rank: shuffle[index][0], thenPromote: shuffle[index][1] }))
        .sort((a, b) => a.rank - b.rank);
      expect(memoriesFrom(scrambled)).toEqual(memoriesFrom(inOrder));
    }),
    { seed: 7, numRuns: 40 },
  );
});
