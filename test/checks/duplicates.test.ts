import { describe, expect, test } from "vitest";
import { session } from "../support/payloads.ts";
import { sandbox } from "../support/sandbox.ts";

/** The memories after each rule has been said in a session of its own. */
function afterSaying(...rules) {
  const lcm = sandbox();
  for (const rule of rules) lcm.hook(session().prompt(rule));
  const memories = lcm.memories("all");
  const texts = (wanted) => memories.flatMap(({ text, status }) => (status === wanted ? text : [])).sort();
  return { memories, active: texts("active"), superseded: texts("superseded") };
}

const bothOrders = (pairs) => pairs.flatMap((pair) => [pair, pair.toReversed()]);

describe("a second rule", () => {
  test.each(
    bothOrders([
      ["Always use pnpm", "from now on use pnpm, please"],
      ["Always run the tests before pushing", "Never push without running the tests"],
    ]),
  )("%s, then %s: one memory, more certain", (first, second) => {
    const text = first.replace("from now on use pnpm, please", "Use pnpm.");
    expect(afterSaying(first, second).memories).toMatchObject([{ text, confidence: 0.8, sources: [{}, {}] }]);
  });

  test.each(
    bothOrders([
      ["always use yarn", "we moved to pnpm, stop using yarn"],
      ["Always use tabs", "Always use spaces"],
      ["Always use port 3000", "Always use port 4000"],
      ["Always run `make docs`", "Never run `make docs`"],
      ["always merge into develop", "always merge into main"],
      ["Remember that staging lives at a.example.com", "Remember that staging lives at b.example.com"],
      ["siempre usa npm", "nunca uses npm"],
    ]),
  )("%s, then %s: the later one stands", (first, second) => {
    expect(afterSaying(first, second)).toMatchObject({ active: [second], superseded: [first] });
  });

  test.each(
    bothOrders([
      ["Always use tabs in Go files", "Always use spaces in YAML"],
      ["Always use pnpm", "Always use pnpm and commit the lockfile"],
    ]),
  )("%s, then %s: both stand", (first, second) => {
    expect(afterSaying(first, second).active).toEqual([first, second].sort());
  });

  test("overturns a rule that it wholly contradicts, but not one that says something else too", () => {
    const [short, long] = ["Always use yarn", "Never use yarn and never push to main"];
    expect(afterSaying(short, long).active).toEqual([long]);
    expect(afterSaying(long, short).active).toEqual([short, long]);
  });
});

test("a newer answer to the same question replaces the older", () => {
  const lcm = sandbox();
  lcm.hook(session().answered("Which database should we use?", "Postgres"));
  lcm.hook(session().answered("Which database should we use for the tests?", "DuckDB"));
  lcm.hook(session().answered("What database do you want to use?", "SQLite"));
  expect(lcm.memories("superseded")).toMatchObject([{ text: expect.stringContaining("Postgres") }]);
  expect(lcm.memories()).toHaveLength(2);
});
