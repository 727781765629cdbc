import { backUp, type Contents } from "../../../app/backup/backup.ts";
import { restoreFrom } from "../../../app/backup/restore.ts";
import { formatDay, formatIso } from "../../../lib/clock.ts";
import { Home } from "../../../lib/home.ts";
import { oneLine, pluralize } from "../../../lib/text.ts";
import { defineCommand, jsonOption } from "../command.ts";
import { printJson, say } from "../output.ts";

function describe({ memories, messages }: Contents): string {
  return `${pluralize(memories, "memory", "memories")} and ${pluralize(messages, "message")}`;
}

export const backupCommand = defineCommand("backup", {
  group: "data",
  summary: "write all of lcm's data and settings to one private file",
  examples: [["lcm backup ~/lcm.backup", "sessions may go on meanwhile"]],
})
  .argument("<file>", "an earlier backup of this name is replaced")
  .addOption(jsonOption())
  .action((file, options) => {
    const result = backUp(Home.fromEnvironment(), file);
    if (options.json) return printJson({ file, ...result });
    say(`Backed up ${describe(result)} from ${pluralize(result.stores, "store")} to ${oneLine(file)}.`);
    say("It is not encrypted, and holds any sync key or API key in your settings. Keep it private.");
  });

export const restoreCommand = defineCommand("restore", {
  group: "data",
  summary: "add what a backup holds and this machine lacks; nothing newer is replaced",
  examples: [["lcm restore ~/lcm.backup", "what you have forgotten, purged or pruned since stays gone"]],
})
  .argument("<file>", "what `lcm backup` wrote")
  .addOption(jsonOption())
  .action((file, options) => {
    const { madeAt, stores, notes } = restoreFrom(Home.fromEnvironment(), file);
    if (options.json) return printJson({ madeAt: formatIso(madeAt), stores, notes });
    const grown = stores.filter(({ memories, messages }) => memories + messages > 0);
    say(`Restored the backup of ${formatDay(madeAt)}${grown.length ? ":" : ". No memory or message was added."}`);
    say(...grown.map((store) => `  ${oneLine(store.project)} gained ${describe(store)}.`), ...notes);
  });
