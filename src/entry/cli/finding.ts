// What `lcm search` and `lcm grep` share.

import { type Command, Option } from "@commander-js/extra-typings";
import { SCOPES, type SearchOptions } from "../../search/options.ts";
import type { Found, Where } from "../../search/search.ts";
import { jsonOption, positiveInteger, projectOption, repeatable } from "./command.ts";
import { foundLines } from "./found-lines.ts";
import { print, printJson } from "./output.ts";
import { allProjects, chosenProject } from "./projects.ts";

interface Flags extends Pick<SearchOptions, "limit" | "scope" | "since" | "until"> {
  session?: string;
  tag?: string[];
  allProjects?: true;
  project?: string;
  json?: true;
}

export function withFilters<Args extends unknown[], Own extends Record<string, unknown>>(
  command: Command<Args, Own>,
): Command<Args, Own & Flags> {
  command
    .option("--limit <n>", "at most this many memories, and as many messages (default: 10)", positiveInteger)
    .addOption(new Option("--scope <scope>", "where to look").choices(SCOPES))
    .option("--session <id>", "only in this session (the start of its id will do)")
    .option("--since <time>", "from a date, a time or an age: 2026-03-14, yesterday, 7d")
    .option("--until <time>", "up to and including one")
    .option("--tag <tag>", "only memories with this tag (repeatable)", repeatable)
    .addOption(new Option("--all-projects", "in every project").conflicts("project"))
    .addOption(projectOption())
    .addOption(jsonOption());
  return command as Command<Args, Own & Flags>;
}

export function printFound(flags: Flags, find: (where: Where, options: SearchOptions) => Found): void {
  const { limit, scope, since, until, session: sessionId, tag: tags } = flags;
  const where = flags.allProjects ? allProjects() : chosenProject(flags).project;
  const found = find(where, { limit, scope, since, until, sessionId, tags });
  if (flags.json) printJson(found);
  else print(foundLines(found, flags.allProjects).join("\n"));
}
