import { search } from "../../../search/search.ts";
import { defineCommand } from "../command.ts";
import { printFound, withFilters } from "../search-results.ts";

const definition = defineCommand("search", {
  group: "look",
  summary: "search memories, messages and summaries, best first",
  examples: [
    ['lcm search "why integer cents"', "find where it was discussed"],
    ["lcm search flaky upload --since 2w", "only in the last two weeks"],
  ],
}).argument("<query...>", "the words to look for");

export const command = withFilters(definition).action((words, flags) =>
  printFound(flags, (where, options) => search(where, words.join(" "), options)),
);
