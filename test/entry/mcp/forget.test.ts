import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { readForgetRequest } from "../../../src/rules/forget-request.ts";
import { session } from "../../support/payloads.ts";
import { sandbox } from "../../support/sandbox.ts";

test.each([
  ["forget that rule", "pointed"],
  ["No, forget that rule, it was a mistake.", "pointed"],
  ["Could you forget the second one?", "pointed"],
  ["please forget the pnpm rule", "named"],
  ["Drop the rule about pnpm.", "named"],
  ["forget what I said about pnpm", "named"],
  ["forget that we use pnpm", "named"],
  ["forget 3f2a", "named"],
  ["Vergiss die pnpm Regel", "named"],
  ["forget the rule about tabs", undefined],
  ["forget the tabs rule but keep the pnpm one", undefined],
  ["don't forget the pnpm rule", undefined],
  ["Did you forget the pnpm rule?", undefined],
  ["you always forget the pnpm rule", undefined],
  ["forget the pnpm rule for now", undefined],
  ["remove pnpm from the Dockerfile", undefined],
  ["remove the first one", undefined],
  ["delete the eslint rule for pnpm imports", undefined],
  ["delete that rule", "pointed"],
  ["forget it", undefined],
  ["fix the pnpm install", undefined],
  ["why is 3f2a there?", undefined],
])("%s: %s", (prompt, expected) => {
  const memory = { id: "3f2a77c1d2e3f405", text: "Always use pnpm." };
  expect(readForgetRequest(prompt, prompt, memory)).toBe(expected);
});

test("the model lists memories, and forgets one only on the user's word, with a receipt that undoes it", async () => {
  const box = sandbox();
  for (const text of ["Always use tabs.", "Never push to main."]) box.run(["store", text]);
  const { call, hook } = await box.mcp();
  const s = session();
  const list = async () => (await call("lcm_list")).structuredContent.memories;
  const [main, tabs] = await list();
  expect([main, tabs]).toMatchObject([{ text: "Never push to main." }, { text: "Always use tabs." }]);
  const forget = async ({ id }, quote) => (await call("lcm_forget", { id, quote })).content[0].text;

  expect(await forget(main, "forget that rule")).toContain("cannot see what the user typed");
  await hook(s.prompt("summarise the readme"));
  expect(await forget(main, "forget that rule")).toContain("Not forgotten");
  expect(await forget(main, "summarise the readme")).toContain("Not forgotten");
  await hook(s.prompt("forget that rule"));
  expect(await forget(tabs, "forget that rule")).toContain("Forgot");
  expect(await forget(main, "forget that rule")).toContain("Not forgotten");
  expect([await list(), box.memories("candidate")]).toEqual([[main], []]);

  const { systemMessage } = await hook(s.used("mcp__lcm__lcm_forget", {}));
  const [, undo] = systemMessage.split('forgot "Always use tabs.". Undo: lcm ');
  box.run(undo.split(" "));
  expect(await list()).toHaveLength(2);
});

test.each([
  [["What do you remember?", "remove the first one"], "remove the first one", "Forgot"],
  [["List the open branches", "remove the first one"], "remove the first one", "Not forgotten"],
  [["forget that rule", "no, the one on tabs"], "forget that rule", "Forgot"],
  [["forget that rule", "no wait, keep it"], "forget that rule", "Not forgotten"],
  [["forget that rule", "No."], "forget that rule", "Not forgotten"],
])("a request is read with the prompts around it: %j", async (prompts, quote, expected) => {
  const box = sandbox();
  box.run(["store", "Always use tabs."]);
  const { call, hook } = await box.mcp();
  const s = session();
  for (const prompt of prompts) await hook(s.prompt(prompt));
  const { content } = await call("lcm_forget", { id: box.memories()[0].id, quote });
  expect(content[0].text).toContain(expected);
});

test.each([
  ["lcm_list", {}, "memories"],
  ["lcm_search", { query: "building" }, "promoted"],
  ["lcm_grep", { query: "building" }, "promoted"],
])("%s warns of a memory that sessions are no longer told", async (tool, input, list) => {
  const box = sandbox();
  const script = box.write(`${box.project}/gen.sh`, "");
  box.run(["store", "Always run gen.sh before building."]);
  const { call } = await box.mcp();
  const warn = async () => (await call(tool, input)).structuredContent[list][0].warning;
  expect(await warn()).toBeUndefined();
  rmSync(script);
  expect(await warn()).toContain("Do not act on it");
});

test("changing memories from the agent's shell is put to the user, unless their slash command asked for it", () => {
  const box = sandbox();
  const s = session();
  const judge = (command) =>
    box.hook({ ...s.used("Bash", { command }), hook_event_name: "PreToolUse" })?.hookSpecificOutput?.permissionDecision;
  box.hook(s.prompt("summarise the readme"));
  const changing = ["lcm forget 3f2a", "cd x && npx lcm-memory purge --yes", 'node "/a b/lcm.mjs" store "Use npm"'];
  expect(changing.map(judge)).toEqual(["ask", "ask", "ask"]);
  expect(["lcm list", "lcm forget --help", "echo lcm forget"].map(judge)).toEqual([undefined, undefined, undefined]);
  const others =
    "pin 3f2a, share 3f2a, sensitive remove x, projects merge a b, sync key, doctor --fix, export --agents-md";
  const guarded = [...others.split(", "), "added-next-year", "store -- --help", "store 'Use npm --help'"];
  expect(guarded.filter((line) => judge(`lcm ${line}`) !== "ask")).toEqual([]);
  const free = ["", "--version", "why 3f2a", "doctor", "export", "projects --json", "sync status", "team invite -h"];
  expect(free.filter((line) => judge(`lcm ${line}`))).toEqual([]);
  box.hook(s.prompt("/lcm:forget 3f2a"));
  expect(changing.map(judge)).toEqual([undefined, "ask", "ask"]);
  box.hook(s.prompt("now the tests"));
  expect(judge("lcm forget 3f2a")).toBe("ask");
});
