// The commands that take ids and rule on each.
import { type Command, Option } from "@commander-js/extra-typings";
import { lift } from "../../../app/curation/lift.ts";
import { lookUpMemory } from "../../../app/curation/lookup.ts";
import { confirmAll } from "../../../app/curation/review.ts";
import { confirm, forget, pin, type RulingResult, undoForget, unpin } from "../../../app/curation/rulings.ts";
import { reportWithEnforcement } from "../../../app/curation/why.ts";
import { LcmError } from "../../../lib/errors.ts";
import type { StoredMemory } from "../../../recall/recalled.ts";
import { defineCommand, type Example, jsonOption, projectOption } from "../command.ts";
import { printRuled } from "../memory-lines.ts";
import { complain, printJson, say } from "../output.ts";
import { openChosenProject } from "../projects.ts";

type Options = { project?: string; json?: true };

function ruling(name: string, summary: string, ...examples: Example[]): Command<[string[]], Options> {
  return defineCommand(name, { group: "curate", summary, examples })
    .argument("<ids...>", "memories' ids, or their starts")
    .addOption(projectOption())
    .addOption(jsonOption());
}

function ruleOn(ids: string[], options: Options, apply: (found: StoredMemory) => RulingResult): void {
  const { project } = openChosenProject(options);
  // All are looked up first, so that one bad id changes nothing.
  const results = ids.map((id) => lookUpMemory(project, id)).map((found) => apply(found));
  printResults(results, options);
}

function printResults(results: RulingResult[], options: Options): void {
  for (const result of results) printRuled(result, options);
  if (options.json) printJson(results.map(({ memory, store }) => reportWithEnforcement(memory, store)));
}

export const confirmCommand = defineCommand("confirm", {
  group: "curate",
  summary:
    "make a memory active: a candidate, an imported rule, or one that was superseded or forgotten; or accept the checks proposed for a rule",
  examples: [
    ["lcm confirm 3f2a", "it is active from now on"],
    ["lcm confirm --all", "every candidate and imported rule that ends no other memory"],
  ],
})
  .argument("[ids...]", "memories' ids, or their starts")
  .option("--all", "all that wait, but for those that need a look in `lcm review`")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action((ids, options) => {
    if (ids.length > 0 === Boolean(options.all))
      throw new LcmError("Give either ids or --all. `lcm list` shows the ids.");
    if (!options.all) return ruleOn(ids, options, confirm);
    const { confirmed, left } = confirmAll(openChosenProject(options).project);
    printResults(confirmed, options);
    if (left) complain(`Left for you to look at in \`lcm review\`: ${left}.`);
    else if (confirmed.length === 0 && !options.json) say("Nothing waits to be confirmed.");
  });

export const forgetCommand = ruling(
  "forget",
  "take a memory out of recall, search and checks",
  ["lcm forget 3f2a", "it stays gone after a re-import; `--undo` brings it back"],
  ["lcm forget 3f2a --restore", "and what it replaced holds again"],
)
  .option("--restore", "bring back what it superseded")
  .addOption(new Option("--undo", "put a forgotten memory back as it was").conflicts("restore"))
  .action((ids, options) => ruleOn(ids, options, options.undo ? undoForget : (found) => forget(found, options)));

export const pinCommand = ruling("pin", "keep a memory in every session's block, however old", [
  "lcm pin 3f2a",
  "pinned memories come first",
]).action((ids, options) => ruleOn(ids, options, pin));

export const unpinCommand = ruling("unpin", "let a pinned memory age again", [
  "lcm unpin 3f2a",
  "undo `lcm pin`",
]).action((ids, options) => ruleOn(ids, options, unpin));

export const liftCommand = ruling("lift", "make a rule hold in every project", [
  "lcm lift 3f2a",
  "a project's own rule still wins",
]).action((ids, options) => ruleOn(ids, options, lift));
