import { expect, test } from "vitest";
import { clientSandbox } from "./client.ts";
import { textOf } from "./rig/mock-api.mjs";

const PADDING = "The crates arrive on pallets, and each is weighed at the gate. ".repeat(20);
const DETAIL = `Plan the delivery page.\n${PADDING}\nThe "north" dock's code is C:\\gate\\7741-β.\n${PADDING.trim()}`;

const lastResult = (body) =>
  textOf(body.messages.flatMap(({ content }) => content).findLast(({ type }) => type === "tool_result"));

test("after compaction the model gets a detail back word for word, and the next session gets the summary", async () => {
  const box = await clientSandbox();
  box.run(["install"]);
  const session = box.session();
  await session.prompt(DETAIL, ["The delivery page is planned."]);
  await session.prompt("/compact");

  const seen = { atFirst: "", message: "", summary: "" };
  await session.prompt("How do I get in?", [
    () => {
      seen.atFirst = box.api.lastShown();
      return { tool: "mcp__lcm__lcm_search", input: { query: "north dock code" } };
    },
    (body) => ({ tool: "mcp__lcm__lcm_expand", input: { nodeId: /msg_[0-9a-f]+/.exec(lastResult(body))[0] } }),
    (body) => {
      seen.message = lastResult(body);
      return { tool: "mcp__lcm__lcm_expand", input: { nodeId: /sum_[0-9a-f]+/.exec(seen.atFirst)[0], depth: 9 } };
    },
    (body) => {
      seen.summary = lastResult(body);
      return "With the dock's code.";
    },
  ]);
  await session.end();

  expect(seen.atFirst).toMatch(/<lcm-summary>.*Asked: Plan the delivery page\./s);
  expect(seen.atFirst).not.toContain("7741");
  expect(seen.message).toContain(DETAIL);
  expect(seen.summary).toContain(DETAIL);
  expect(await box.nextSession()).toMatch(/<lcm-summary>.*Concluded: With the dock's code\./s);
  expect(box.hookErrors()).toEqual([]);
});
