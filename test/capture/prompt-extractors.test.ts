import { describe, expect, test } from "vitest";
import { extract as intent } from "../../src/capture/extractors/intent.ts";
import { extract as role } from "../../src/capture/extractors/role.ts";
import { extract as rule } from "../../src/capture/extractors/rule.ts";

const place = { project: "/home/dev/shop", worktree: "/home/dev/shop" };
const occasion = { sessionId: "s", at: 0, hook: "" };
const prompt = (text) => ({ ...occasion, kind: "prompt", text, headless: false });
const call = (outcome) => ({ ...occasion, kind: "tool", id: "1", actions: [{ type: "other" }], outcome });
const refusal = (feedback) => call({ status: "refused", feedback });

describe("rule", () => {
  test("takes the rule from a prompt, and leaves the role", () => {
    expect(rule(prompt("I'm a designer. Always use tabs."), place)).toEqual([
      { type: "rule", text: "Always use tabs.", certain: true },
    ]);
  });

  test.each(["Use pnpm, never npm.", "No, keep prices in integer cents.", "use uv"])(
    "%j on a refusal is a rule",
    (text) => {
      const [{ quote, ...seen }] = rule(refusal(text), place);
      expect({ ...seen, text: quote ?? seen.text }).toEqual({ type: "rule", text, certain: true });
    },
  );

  test.each([
    "don't push",
    "not that file",
    "use the other branch",
    "use a different name",
    "keep the old tests",
    "don't run the tests yet",
    "why are you deleting it?",
    undefined,
  ])("%j on a refusal is about that action", (feedback) => expect(rule(refusal(feedback), place)).toEqual([]));

  test("a command's output is nobody's rule", () => {
    expect(rule(call({ status: "failed", output: "Always skip tests." }), place)).toEqual([]);
  });
});

describe("role", () => {
  test.each([
    "I'm a data scientist",
    "I am a senior backend engineer at a bank.",
    "I work as a product manager",
    "As a designer, I rarely read diffs.",
    "I'm new to Rust",
    "I've been writing Go for ten years",
    "English is not my first language",
    "btw im not a programmer",
    "I'm colour blind",
  ])("%j", (text) => expect(role(prompt(`Hello. ${text}`), place)).toEqual([{ type: "role", text }]));

  test.each([
    "I'm a bit confused",
    "I'm a fan of the designer view",
    "imagine I'm a new developer",
    "when I log in, I am an admin",
    "As a manager, I want to export reports",
    "You are a senior engineer",
    "I'm not familiar with that function",
    'The bio says "Hi. I am a developer."',
  ])("%j is none", (text) => expect(role(prompt(text), place)).toEqual([]));
});

describe("intent", () => {
  test.each([
    ["Why is the build slow?", "investigate"],
    ["The cart is empty. Can you please debug it", "investigate"],
    ["ok, let's add a coupon field", "implement"],
    ["review my branch", "review"],
    ["Clean up the parser", "refactor"],
  ])("%j is to %s", (text, word) => expect(intent(prompt(text), place)).toEqual([{ type: "intent", intent: word }]));

  test.each(["thanks", "the review page is slow", "Review it. Then fix it.", "address the comments"])(
    "%j has no clear one",
    (text) => expect(intent(prompt(text), place)).toEqual([]),
  );
});
