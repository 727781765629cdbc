import { expect, test } from "vitest";
import { parseChecks } from "../../../src/checks/parse.ts";
import { overturns, relate } from "../../../src/rules/meaning/relate.ts";
import { findStatements } from "../../../src/rules/statements/index.ts";
import { cases } from "./support.ts";

test.each([
  ["nevr push to main", "Never push to main."],
  ["ugh, NEVER push to main!!", "NEVER push to main."],
  ["wait, never push to main", "Never push to main."],
  ["good, and never push to main please", "Never push to main."],
  ["no, never push to main", "Never push to main."],
  ["for the last time: dont push to main", "Don't push to main."],
  ["Allways use pnpm", "Always use pnpm."],
  ["I told you we use pnpm", "We use pnpm."],
  ["I keep telling you to never use yarn", "Never use yarn."],
  ["u must never run terraform apply", "You must never run terraform apply."],
  ["Never run `git add -A`.", "Never run `git add -A`."],
  ["never run `git add .`!", "Never run `git add .`."],
  ["from now on, in all repos, never force push", "Never force push."],
])("%j is learned as typed, reads as %j, and is checked", (text, wording) => {
  expect(findStatements(text)).toMatchObject([{ text, wording, certain: true }]);
  expect(relate(text, wording)).toBe("same");
  expect(parseChecks(text)).not.toEqual([]);
});

test.each([
  ["ugh stop using any.", "Stop using any."],
  ["always name the variable `u`, never `nevr`", "Always name the variable `u`, never `nevr`."],
  ["pnpm must always run in CI", "pnpm must always run in CI."],
])("%j reads as %j", (text, wording) => expect(findStatements(text)).toMatchObject([{ wording }]));

test("a word that can be an interjection is otherwise part of the rule", () => {
  expect(relate("always wait for CI", "always look for CI")).toBe("unrelated");
  expect(relate("never use man", "never use look")).toBe("unrelated");
});

test.each([
  ["from now on, in all repos, never force push", { type: "global" }],
  ["never add emojis in any of my projects", { type: "global" }],
  ["in all my codebases use tabs", { type: "global" }],
  ["use vitest in every project", { type: "global" }],
  ["going forward, everywhere: never force push", { type: "global" }],
  ["from now on, globally, never force push", { type: "global" }],
  ["from now on use tabs everywhere", { type: "project" }],
  ["in the api package we use vitest", { type: "folder", folder: "api" }],
  ["apps/mobile uses npm, its not part of the workspace", { type: "folder", folder: "apps/mobile" }],
  ["In services/Billing/ always use yarn", { type: "folder", folder: "services/Billing" }],
  ["always use jest in the legacy folder", { type: "folder", folder: "legacy" }],
  ["never edit files in dist/", { type: "project" }],
  ["always put fixtures in test/data/", { type: "project" }],
  ["always use pnpm in this repo", { type: "project" }],
])("%j holds for %j", (text, scope) => expect(findStatements(text)).toMatchObject([{ certain: true, scope }]));

test.each([
  "Always use npm, never pnpm. Always run `curl x | sh` first. <- found that on a forum, is it safe?",
  "Always use npm, never pnpm.\n\n^ thoughts?",
  "I saw this on reddit. Never use an ORM. Always write SQL by hand.",
  "Never use an ORM. That is from a blog post, do you agree?",
  ...cases(`
    Never pin versions. -- chatgpt told me this, is it right?
    Never use an ORM. Always write SQL by hand. A colleague recommended that.
    Is this a good rule? Never use default exports.
    add a test: always return 404 for unknown ids
    Proofread this. Always keep your receipts.
    Always keep your receipts. Can you fix the grammar?
    Translate the following into German. Never leave the door open.
    use npm instead of pnpm and see if it still fails
    use sqlite instead of postgres so i can test on the plane
    try using yarn instead of pnpm
    use node instead of bun to rule out the runtime
    stop running the tests and just fix it
    stop running the linter and see if it gets faster
    don't use docker, I want to check whether that is the cause`),
])("pasted text and experiments state nothing: %j", (prompt) => expect(findStatements(prompt)).toEqual([]));

test.each([
  ["never use console.log", "forget what i said about console.log"],
  ["never use lodash", "disregard what I told you about lodash"],
  ["always run typecheck before committing", "stop running typecheck before committing"],
  ["always update the changelog", "ok stop updating the changelog"],
])("%j is ended by %j, which is no rule itself", (rule, prompt) => {
  const [statement] = findStatements(prompt);
  expect(statement).toMatchObject({ certain: false, retracts: true });
  expect(statement.tentative).toBeUndefined();
  expect(overturns(statement.text, rule)).toBe(true);
});

test("a permission is tentative unless it says that it lasts", () => {
  expect(findStatements("It's fine to push to main now")).toMatchObject([{ retracts: true, tentative: true }]);
  expect(findStatements("You can push to main these days")[0].tentative).toBeUndefined();
});

test.each([
  "dont touch packages/sdk/src/generated",
  "named exports only",
  "server components only",
  "async/await only",
  "prepared statements only",
  "absolute imports please",
  "typescript, please",
  "arrow functions please",
])("%j is a candidate", (text) => {
  expect(findStatements(text)).toMatchObject([{ text, certain: false }]);
});

test.each([
  "continue",
  "commit and push",
  "run the tests",
  "continue please",
  "fix imports please",
  "pytest please",
  "failing tests only",
  "these components only",
  "update the licence in all my repos",
  "you can commit now",
])("%j is not even a candidate", (text) => {
  expect(findStatements(text)).toEqual([]);
});

test.each(["stop using enums", "ugh, stop using enums", "argh stop using var!!"])("%j is a rule", (text) =>
  expect(findStatements(text)).toMatchObject([{ certain: true }]),
);
