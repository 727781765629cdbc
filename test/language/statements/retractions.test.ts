import { expect, test } from "vitest";
import { overturns } from "../../../src/rules/meaning/relate.ts";
import { findStatements } from "../../../src/rules/statements/index.ts";
import { cases, rulesIn } from "./support.ts";

const pairs = (lines) => cases(lines).map((line) => line.split(" // "));

const ends = (rule, prompt) =>
  findStatements(prompt).some(({ text, certain, retracts }) => (certain || retracts) && overturns(text, rule));

test.each(
  pairs(`
    Never push to main. // You can push to main from now on.
    Never push to main. // It's fine to push to main now.
    Never push to main. // You can push to main now.
    Never push to main. // You can now push to main.
    Never push to main. // I changed my mind, you can push to main now.
    Always ask before committing. // You can commit without asking now.
    Never use lodash. // You can use lodash now.
    Never push to main. // Pushing to main is allowed from now on.
    Never push to main. // Pushing to main is now allowed.
    Never push to main. // Pushing to main is no longer forbidden.
    Never push to main. // From now on you may push directly to main.
    Never push to main. // You're allowed to push to main again.
    Never push to main. // Actually, feel free to push to main going forward.
    Never push to main. // I changed my mind, it's ok to push to main now
    Never push to main. // Forget the rule about pushing to main.
    Never push to main. // Remove the old rule: never push to main
    Never push to main. // Drop the rule that you should never push to main.
    Never push to main. // Forget that rule. You can push to main.
    Never push to main. // Fix the footer. By the way, you can push to main these days.
    Never force push. // Force pushing is fine now.
    Never use emojis. // Emojis are fine now.
    Never use lodash. // You can use lodash again.
    Never edit dist/. // It's okay to edit dist/ now.
    Always ask before committing. // You can commit without asking from now on.
    Always ask before committing. // You don't have to ask me before committing anymore.
    Always run the linter before committing // you no longer need to run the linter before committing
    Always run the linter before committing // No need to run the linter before committing any more.
    Always run the linter before committing // Running the linter before committing is no longer required.
    Always run the linter before committing // Forget the rule about running the linter before committing.
    Always add docstrings. // Docstrings are optional now.
    Always update the changelog. // We don't need to update the changelog anymore.
    Use pnpm here, never npm. // We switched back to npm.
    Use pnpm here, never npm. // We've gone back to npm.
    Use pnpm here, never npm. // We're back on npm, so fix the CI config.
    Use pnpm here, never npm. // We use npm now.
    Use pnpm here, never npm. // We're using npm again.
    Use pnpm here, never npm. // Forget the rule about npm, npm is fine now.
    Always use yarn. // forget the old rule: always use yarn
    Always use port 3000 for the dev server. // The dev server runs on port 4000 now.
    Never use npm. // The rule about npm no longer applies.
    Never use npm. // Forget what I said about npm.
    Never use npm. // Ignore the rule about npm from now on.
    Never use npm. // I switched back to npm.
    Never push to main. // I take that back, you can push to main.
    Never push to main. // Scratch that. Pushing to main is fine.
    Always use jest. // We migrated to vitest.
    Always use tabs. // We switched to spaces.`),
)("%s is ended by: %s", (rule, prompt) => {
  expect(ends(rule, prompt)).toBe(true);
});

test.each(
  pairs(`
    Never push to main. // you can push to main this once
    Never push to main. // go ahead and push to main
    Never push to main. // Go ahead and push to main now.
    Never push to main. // You can push to main.
    Never push to main. // You can push to main for now.
    Never force push. // Feel free to force push now.
    Never run \`make deploy\`. // ok, you can run \`make deploy\` now
    Never push to main. // It's fine to push to main today.
    Never push to main. // You can push to main now. Just this once.
    Never push to main. // You can push to main now, just this one time.
    Never push to main. // Looks good, you can push to main now.
    Never push to main. // CI is green. You can push to main now.
    Never push to main. // You can push it to main now.
    Never push to main. // Is it fine to push to main now?
    Never push to main. // You can push to main now?
    Never push to main. // You can't push to main now.
    Never push to main. // Pushing to main is not allowed now.
    Never push to main. // I don't think it's fine to push to main now.
    Never push to main. // Maybe pushing to main is fine now.
    Never push to main. // You can push to main now if the hotfix is urgent.
    Never push to main. // You can push to develop now.
    Never push to main. // The reviewer said: you can push to main now
    Never push to main. // Don't forget the rule about pushing to main.
    Never push to main. // Never forget the rule about pushing to main.
    Never push to main. // Forget the rule about pushing to main for this PR.
    Never push to main. // Add to the README: you can push to main now
    Never push to main. // Now we can push to main.
    Never use npm. // Ignore the rule about npm.
    Never use npm. // Forget what I said about npm for now.
    Never commit. // ok you can commit now
    Always run the linter before committing // No need to run the linter before committing this time.
    Always run the linter before committing // You don't need to run the linter before committing.
    Always run the tests. // You don't need to run the tests now.
    Always run the tests. // No need to run the tests again.
    Use pnpm here, never npm. // We switched back to npm for this branch.
    Use pnpm here, never npm. // We switched to npm in the docs folder.
    Use pnpm here, never npm. // We're switching to npm next month.
    Use pnpm here, never npm. // We switched to npm once and it was a disaster.
    Use pnpm here, never npm. // If we switched back to npm, would it help?
    Use pnpm here, never npm. // If we switched back to npm, the build would break.
    Use pnpm here, never npm. // Should we switch back to npm?`),
)("%s outlasts: %s", (rule, prompt) => {
  expect(ends(rule, prompt)).toBe(false);
});

test("only a permission that says it lasts is a rule by itself", () => {
  expect(rulesIn("You can push to main from now on.")).toEqual(["You can push to main from now on."]);
  expect(rulesIn("It's fine to push to main now.")).toEqual([]);
  expect(rulesIn("Forget the rule about npm.")).toEqual([]);
});

test.each(
  cases(`
    The build is fine now.
    It is ok now, thanks.
    You can see the error now.
    We moved to the second step.
    You can click the save button now.`),
)("news is not even a candidate: %s", (prompt) => {
  expect(findStatements(prompt)).toEqual([]);
});
