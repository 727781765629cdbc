import { text as readAll } from "node:stream/consumers";
import { listAgentNames } from "../../../agents/index.ts";
import {
  addPattern,
  isVisibleElsewhere,
  listPatterns,
  type PatternScope,
  removePattern,
} from "../../../app/curation/patterns.ts";
import { scrub } from "../../../app/erase/scrub.ts";
import { shownPattern } from "../../../lib/privacy/compile-pattern.ts";
import { literalPattern, pluralize, printable } from "../../../lib/text.ts";
import { everyProject } from "../../../project/open.ts";
import type { Project } from "../../../project/project.ts";
import { knownProjects } from "../../../project/registry.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { confirmed, isInteractive } from "../keyboard.ts";
import { complain, paint, print, printJson } from "../output.ts";
import { openChosenProject } from "../projects.ts";

const WHERE: Record<PatternScope, string> = { project: "this project", global: "every project" };

export const command = defineCommand("sensitive", {
  group: "curate",
  summary: "your own patterns of text that must never be stored",
  examples: [
    ["lcm sensitive add 'ACME-\\d+'", "redact it in this project from now on"],
    ["lcm sensitive add --global --scrub '(?i)falcon'", "everywhere, and in what is already stored"],
    ["lcm sensitive add --literal -", "exact text, from stdin: not in your shell's history"],
    ["lcm sensitive test 'see ACME-12'", "what would be stored"],
  ],
}).helpCommand(false);

command
  .command("add")
  .description("redact whatever a regular expression matches")
  .argument("<pattern>", "in JavaScript's syntax, without lookahead or backreferences; - reads it from stdin")
  .option("--global", "in every project")
  .option("--literal", "match the text exactly as it is given")
  .option("--scrub", "also erase it from what is already stored, without asking")
  .addOption(projectOption())
  .action(async (given, options) => {
    const { project } = openChosenProject(options);
    const scope = options.global ? "global" : "project";
    const hasStored = options.global ? knownProjects(project.home).length > 0 : project.exists;
    const text = await argumentOrInput(given);
    const pattern = options.literal ? literalPattern(text).replace(/^\//, "\\/") : text;
    const isNew = addPattern(project, pattern, scope);
    print(`${isNew ? "Added" : "Already redacting"} ${shownPattern(pattern)} for ${WHERE[scope]}.`);
    if (options.scrub || (hasStored && (await wantsScrub()))) scrubAndReport(project, scope);
    else if (hasStored) {
      print(
        `It is hidden in what is already stored, but still on disk. To erase it: ${scrubCommand(scope, options.project)}`,
      );
    }
    project.refresh();
    if (scope === "project" && isVisibleElsewhere(project))
      print(
        "A memory for every project holds such text, and other projects still see it. Add --global to hide it there.",
      );
  });

command
  .command("list")
  .description("show the patterns that hold here")
  .option("--reveal", "also show those that look like secrets themselves")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action((options) => {
    const entries = listPatterns(openChosenProject(options).project).map((entry, index) => ({
      number: index + 1,
      ...entry,
      pattern: options.reveal ? entry.pattern : shownPattern(entry.pattern),
    }));
    if (options.json) return printJson(entries);
    if (entries.length === 0) print("No patterns of your own. Tokens, keys and passwords are always redacted.");
    for (const { number, scope, pattern, problem } of entries) {
      print(`${String(number).padStart(2)}  ${scope.padEnd(7)}  ${printable(pattern)}`);
      if (problem) print(paint("red", `    ${problem}`));
    }
  });

command
  .command("remove")
  .description("stop redacting a pattern")
  .argument("<pattern>", "the pattern, or its number in the list")
  .option("--global", "only from those for every project")
  .addOption(projectOption())
  .action((given, options) => {
    const { pattern, scope } = removePattern(openChosenProject(options).project, given, options.global ?? false);
    print(
      `Removed ${shownPattern(pattern)} for ${WHERE[scope]}. What was stored or scrubbed while it held stays redacted.`,
    );
  });

command
  .command("test")
  .description("show a text as it would be stored")
  .argument("<text...>", "- reads it from stdin")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action(async (words, options) => {
    const text = await argumentOrInput(words.join(" "));
    const redacted = openChosenProject(options).project.redact(text);
    if (options.json) return printJson({ redacted, changed: redacted !== text });
    print(printable(redacted));
    if (redacted === text) process.stderr.write("Nothing in it is redacted.\n");
  });

command
  .command("scrub")
  .description("erase what the patterns match from all that is already stored; this cannot be undone")
  .option("--global", "in every project")
  .addOption(projectOption())
  .action((options) => scrubAndReport(openChosenProject(options).project, options.global ? "global" : "project"));

async function argumentOrInput(argument: string): Promise<string> {
  return argument === "-" ? (await readAll(process.stdin)).trim() : argument;
}

function scrubCommand(scope: PatternScope, folder: string | undefined): string {
  if (scope === "global") return "lcm sensitive scrub --global";
  return folder === undefined ? "lcm sensitive scrub" : "lcm sensitive scrub, with the same --project";
}

async function wantsScrub(): Promise<boolean> {
  if (!isInteractive() || process.stdin.readableEnded) return false;
  return confirmed("Erase it from what is already stored too? This cannot be undone.");
}

function scrubAndReport(project: Project, scope: PatternScope): void {
  const { memories, messages, otherRecords, untouched, failures } = scrub(
    scope === "global" ? everyProject(project.home) : [project],
  );
  const main = `${pluralize(memories, "memory", "memories")}, ${pluralize(messages, "message")}`;
  print(`Scrubbed ${main} and ${pluralize(otherRecords, "other record")}.`);
  if (untouched.length) {
    print("These old or damaged files were not rewritten, and may still hold it. Delete them if you can spare them:");
    print(...untouched.map((file) => `  ${printable(file)}`));
  }
  print(`${listAgentNames()}'s own transcripts, and any exports, are unchanged.`);
  for (const failure of failures) complain(`Not fully scrubbed: ${failure}`);
  if (failures.length) process.exitCode = 1;
}
