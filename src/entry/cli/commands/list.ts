import { Option } from "@commander-js/extra-typings";
import { type RuleReport, reportWithEnforcement } from "../../../app/curation/why.ts";
import { KINDS, STATUSES } from "../../../domain/memory.ts";
import { oneLine, pluralize } from "../../../lib/text.ts";
import { GLOBAL } from "../../../project/registry.ts";
import { defineCommand, jsonOption, positiveInteger, projectOption, repeatable } from "../command.ts";
import { memoryLine } from "../memory-lines.ts";
import { paint, print, printJson, say } from "../output.ts";
import { allProjects, openChosenProject } from "../projects.ts";

export const command = defineCommand("list", {
  group: "look",
  summary: "list memories, by kind and the latest first",
  examples: [
    ["lcm list --kind rule", "the rules that hold here"],
    ["lcm list --status candidate", "what lcm is unsure of"],
    ["lcm list --status forgotten", "what `lcm confirm` can bring back"],
    ["lcm list --all-projects --json", "everything, for a script"],
  ],
})
  .addOption(
    new Option("--status <status>", "only these; all leaves out the forgotten")
      .choices([...STATUSES, "all"] as const)
      .default("active" as const),
  )
  .addOption(new Option("--kind <kind>", "only this kind").choices(KINDS))
  .option("--tag <tag>", "only with this tag (repeatable)", repeatable)
  .option("--session <id>", "only from this session")
  .option("--pinned", "only pinned ones")
  .option("--global", "only those for every project")
  .option("--limit <n>", "only the latest n of each project", positiveInteger)
  .option("--all-projects", "every project's")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action((options) => {
    const { status, kind, tag: tags, session: sessionId, pinned, limit } = options;
    const filter = {
      statuses: status === "all" ? undefined : [status],
      kinds: kind && [kind],
      tags,
      sessionId,
      pinned,
      limit,
    };
    const stores = options.allProjects ? allProjects() : openChosenProject(options).project.stores;
    const lists: RuleReport[][] = [];
    let waiting = 0;
    for (const store of stores) {
      if (options.global && store.path !== GLOBAL) continue;
      const memories = store.memories.find.all(filter).sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
      if (memories.length) lists.push(memories.map((memory) => reportWithEnforcement(memory, store)));
      waiting += store.memories.find.count({ statuses: ["candidate"] });
    }
    if (options.json) return printJson(lists.flat());

    for (const [index, memories] of lists.entries()) {
      if (options.allProjects) say(`${index ? "\n" : ""}${paint("bold", oneLine(memories[0]?.project ?? ""))}`);
      print(memories.map(memoryLine).join("\n"));
    }
    const isNarrowed = status !== "active" || [kind, tags, sessionId, pinned, options.global].some(Boolean);
    if (lists.length === 0)
      say(isNarrowed ? "No memories match." : "No memories yet. `lcm import` learns from past sessions.");
    if (waiting)
      say(paint("dim", `\n${pluralize(waiting, "candidate")} waiting. Go through them with \`lcm review\`.`));
  });
