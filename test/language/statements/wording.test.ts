import fc from "fast-check";
import { expect, test } from "vitest";
import { findStatements } from "../../../src/rules/statements/index.ts";
import { rulesIn } from "./support.ts";

test.each([
  ["fix the header and always run prettier last", ["always run prettier last"]],
  ["always use tabs, now fix the header", ["always use tabs"]],
  ["for now skip lint, but never commit to main", ["never commit to main"]],
  ["You force pushed. Never do that again.", ["You force pushed. Never do that again."]],
  ["Never force push. Unless I ask.", ["Never force push. Unless I ask."]],
  ["Never force push\nunless I ask", ["Never force push unless I ask"]],
  ["Always run the linter before\nthe tests", ["Always run the linter before the tests"]],
  ["Never:\n- push to main\n- skip hooks", ["Never: push to main", "Never: skip hooks"]],
  ["In the api folder:\n- always use tabs", ["In the api folder: always use tabs"]],
  ["Always run these:\n- make lint\n- make test", ["Always run these: make lint; make test"]],
  ["Always run:\n```\nmake lint\n```", []],
  ["1. yes\n2. always use UTC\n3. skip", ["always use UTC"]],
  ["\ufeffAlways use tabs.\r\n\r\nAlways use tabs.\r\n", ["Always use tabs."]],
  ["Add to CLAUDE.md: API handlers live in src/routes", ["API handlers live in src/routes"]],
  ["update agents.md to say that we only support node 20", ["we only support node 20"]],
  ['Put "run make fmt before commits" in CLAUDE.md', ["run make fmt before commits"]],
  ["add a rule that files stay under 300 lines to CLAUDE.md", ["files stay under 300 lines"]],
  ['add the principle "Parse, don\'t validate" to CLAUDE.md', ["Parse, don't validate"]],
  ["update claude md and add a note that the simulator boots first", ["the simulator boots first"]],
  ["edit CLAUDE.md to tell the agent to not sleep in tests", ["not sleep in tests"]],
  ["update AGENTS.md so that you never open the browser", ["you never open the browser"]],
  ["make sure AGENTS.md mentions that we only target arm64", ["we only target arm64"]],
  ["can you add a rule to always run ruff", ["always run ruff"]],
  ["create a cursor rule to always use the app router", ["always use the app router"]],
  ["save this as a memory: releases happen on mondays", ["releases happen on mondays"]],

  ["handlers must stay thin (remember this in claude md)", ["handlers must stay thin"]],
  ["❯ never push to release", ["never push to release"]],
  ["We don't keep shims. Add that to CLAUDE.md.", ["We don't keep shims."]],
  ["no nulls in the domain model, document this in AGENTS.md", ["no nulls in the domain model"]],
  ["Add to CLAUDE.md:\n- run make lint\n- API lives in src/api", ["run make lint", "API lives in src/api"]],
])("%j is kept as %j", (prompt, rules) => expect(rulesIn(prompt)).toEqual(rules));

test("a long rule loses its reason, but never its exception, and waits as a candidate if it is very long", () => {
  const reason = `because ${"the mirror lags and ".repeat(16)}we lose work`;
  expect(rulesIn(`Never force push, ${reason}.`)).toEqual(["Never force push"]);
  const [long, longer] = [reason, `${reason} ${reason}`].map((why) => `Never force push, ${why}, unless I ask.`);
  expect(findStatements(long)).toMatchObject([{ text: long, certain: true }]);
  expect(findStatements(longer)).toMatchObject([{ text: longer, certain: false }]);
});

test("whatever the text, a statement is one well-formed line", () => {
  const word = fc.oneof(
    fc.constantFrom(
      "Always",
      "never",
      "use",
      "tabs",
      "add to CLAUDE.md:",
      "I'm a developer",
      ".",
      ",",
      "\n",
      '"',
      "```",
    ),
    fc.constantFrom("\0", "\ud83d", "🎉", "İ", "\u001b[31m", "x".repeat(90)),
  );
  let seen = 0;
  const property = fc.property(fc.array(word, { maxLength: 30 }), (words) => {
    for (const { text } of findStatements(words.join(" "))) {
      seen++;
      expect(text).toMatch(/^\P{Cc}+$/u);
      expect(text.isWellFormed()).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
  expect(seen).toBeGreaterThan(20);
});
