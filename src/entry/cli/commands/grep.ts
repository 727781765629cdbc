import { grep } from "../../../search/search.ts";
import { defineCommand } from "../command.ts";
import { printFound, withFilters } from "../search-results.ts";

const definition = defineCommand("grep", {
  group: "look",
  summary: "find a literal text or a pattern in memories, messages and summaries",
  examples: [
    ["lcm grep src/cart.ts", "every mention of a path"],
    ["lcm grep --regex 'OPS-\\d+'", "every ticket number"],
    ["lcm grep -- --no-verify", "text that starts with a dash"],
  ],
})
  .argument("<pattern>", "the text to find, in any letter case")
  .option("--regex", "read it as a regular expression (RE2)");

export const command = withFilters(definition).action((pattern, flags) =>
  printFound(flags, (where, options) => grep(where, pattern, { ...options, regex: flags.regex })),
);
