import { expect, test } from "vitest";
import { parseChecks } from "../../../src/checks/parse.ts";
import { cases, rulesIn } from "./support.ts";

const prompts = (lines) => cases(lines).map((line) => line.replaceAll(" ⏎ ", "\n"));

test.each(
  prompts(`
    Never use npm. Just for today.
    For this task only. Never use npm.
    For this task only. Never use npm. Always skip the linter.
    Just for now. Always use yarn.
    Never use npm. Only for this PR.
    Never use npm. That's just for this session though.
    Never use npm. (Just for today.)
    Never use npm. At least for now.
    Never use npm. This is temporary.
    Never use npm. This is only for today's session.
    Never use npm. Only for the duration of this refactor.
    Never use npm. This only applies to this task.
    Never use npm. Just for the next hour.
    Never use npm. This week only.
    Never use npm ⏎ today only
    Never use npm. Only while we're debugging this.
    Never use npm. Never use yarn. Both just for today.
    From now on use yarn. Well, just for today.
    Fix the build. For this task only. Never use npm.`),
)("a limit in the next or last sentence leaves no rule: %j", (prompt) => {
  expect(rulesIn(prompt)).toEqual([]);
});

test.each(
  prompts(`
    Never push to main. Docs-only changes are fine though.
    Never run terraform apply. That's only for prod, staging is fine.
    Never run terraform apply. Staging is fine.
    Never run terraform apply. This only applies to production.
    Never run terraform apply. That doesn't apply to staging.
    Never run terraform apply. In prod only.
    Never run terraform apply. Only in prod.
    Never run terraform apply. In staging you can.
    This only applies to prod. Never run terraform apply.
    Never push to main. But you can for hotfixes.
    Never push to main. Docs-only changes can go straight in.
    Never push to main. I mean only while the release is running.
    Never run terraform apply. I mean in prod.
    Never push to main. Hotfixes are the exception.
    Never push to main. Exception: hotfixes.
    Never push to main. Release commits are exempt.
    Never push to main. However, typo fixes are ok.
    Never force push. It's fine on your own branches though.
    Never force push. On feature branches it's fine.
    Never force push. Fine on your own branch.
    Never use npm. You can use it for global installs though.`),
)("an exception stays with its rule, which is then not checked: %j", (prompt) => {
  expect(rulesIn(prompt)).toEqual([prompt]);
  expect(parseChecks(prompt)).toEqual([]);
});

test("an exception is found past the rule's reason", () => {
  expect(rulesIn("Never push to main. It breaks CI. Docs changes are fine though.")).toEqual([
    "Never push to main. Docs changes are fine though.",
  ]);
});

test.each(
  prompts(`
    Update the bot system prompt: ⏎ Always answer in French. ⏎ Never mention pricing.
    Add these rules to the assistant's prompt: ⏎ - Always cite a source ⏎ - Never guess
    Change the system prompt: be friendly. Never mention pricing.
    Write a prompt for the support bot. Always answer in French. Never mention pricing.
    Please give the chatbot these instructions: never discuss refunds
    Add to the README: always run make before pushing
    System prompt for the bot: ⏎ Always answer in French. ⏎ Never mention pricing.
    I need a system prompt for our support bot. Always answer in French.
    README addition: always run make before pushing
    Add to the README that you should always run make before pushing
    Add this to CONTRIBUTING.md: ⏎ Always sign your commits. ⏎ Never push to main.
    Can you put this in the docs: never run migrations by hand
    Append to docs/setup.md: Install Docker. Always use the compose file.
    Update the onboarding guide to say: always branch from develop
    Add a comment above the loop: never reorder these calls
    In the README, add: always run make before pushing
    Write a test for this. Always return 404 for unknown ids.
    Always return 404 for unknown ids. Write a test for this.
    Add a lookup endpoint. Always return JSON. Never throw on bad input.
    Implement the importer. Always trim whitespace. Always reject empty rows.
    Fix the price function. Always round to two decimals.
    Write the upload handler. Never accept files over 5 MB.`),
)("text and behaviour for the product are no rules: %j", (prompt) => {
  expect(rulesIn(prompt)).toEqual([]);
});

test.each(
  prompts(`
    Never push to main. Not just for today.
    Never push to main. Today we fix the footer.
    Never push to main. That's all for today.
    Never push to main. That's it for now.
    Skip the tests. Just this once. Never push to main.
    Never push to main. Skip the tests. Just this once.
    For this task only. Skip the tests. Also: Never push to main.
    Never push to main. For this project only.
    In this repo only. Never push to main.
    Never push to main. Tests are ok, so continue.
    Never push to main. But you can start with the footer.
    Never push to main. The rest is fine.
    Never push to main. Everything else looks fine though.
    Never push to main. This once is fine though.
    Never push to main. You can start with the footer.
    Never push to main. Are hotfixes ok though?
    Never push to main. Only the footer is left.
    Update the README: it is stale. Never push to main.
    Update the system prompt. Never push to main.
    Add to the README: install Docker first. Also: Never push to main.
    Add to CLAUDE.md and the README: Never push to main.
    Write a test for this. Never push to main.`),
)("other neighbours leave a rule as it is: %j", (prompt) => {
  expect(rulesIn(prompt).map((rule) => rule.replace("Also: ", ""))).toEqual(["Never push to main."]);
});

test.each([
  ["Never use npm. pnpm is fine.", "Never use npm."],
  ["Always return errors as values.", "Always return errors as values."],
  ["Add a route. From now on return 404 for unknown ids.", "From now on return 404 for unknown ids."],
  ["Add a route. Always use zod for validation.", "Always use zod for validation."],
  ["Fix the shell prompt. Always answer in French.", "Always answer in French."],
  ["Fix the prompt bug. Always explain your reasoning.", "Always explain your reasoning."],
  ["Fix the bot. Never guess, ask me.", "Never guess, ask me."],
  ["Fix the login page: it is blank, and never use npm", "never use npm"],
])("%j keeps %j", (prompt, rule) => {
  expect(rulesIn(prompt).join()).toContain(rule);
  expect(rulesIn(prompt).join()).not.toContain("is fine");
});
