// What `lcm search` and `lcm grep` share: their filters, and how their results are printed.

import { type Command, Option } from "@commander-js/extra-typings";
import { shortSessionId } from "../../domain/message.ts";
import { formatDay } from "../../lib/clock.ts";
import { makeSnippet, type Snippet } from "../../lib/language/snippet.ts";
import { oneLine } from "../../lib/text.ts";
import { GLOBAL } from "../../project/registry.ts";
import { SCOPES, type SearchOptions } from "../../search/options.ts";
import type { Found, Where } from "../../search/search.ts";
import { jsonOption, positiveInteger, projectOption, repeatable } from "./command.ts";
import { memoryRow } from "./memory-lines.ts";
import { hanging, paint, print, printJson } from "./output.ts";
import { allProjects, openChosenProject } from "./projects.ts";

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
    .option("--since <time>", 'from a date, a time or an age: 2026-03-14, "last tuesday", 7d')
    .option("--until <time>", "up to and including one")
    .option("--tag <tag>", "only memories with this tag (repeatable)", repeatable)
    .addOption(new Option("--all-projects", "in every project").conflicts("project"))
    .addOption(projectOption())
    .addOption(jsonOption());
  return command as Command<Args, Own & Flags>;
}

export function printFound(flags: Flags, find: (where: Where, options: SearchOptions) => Found): void {
  const { limit, scope, since, until, session: sessionId, tag: tags } = flags;
  const where = flags.allProjects ? allProjects() : openChosenProject(flags).project;
  const found = find(where, { limit, scope, since, until, sessionId, tags });
  if (flags.json) printJson(found);
  else print(formatResults(found, flags.allProjects).join("\n"));
}

function formatResults({ promoted, episodic, nextOffset, note }: Found, namesProjects = false): string[] {
  const memories = promoted.map((memory) => {
    const origin = namesProjects && memory.project !== GLOBAL ? paint("dim", `  ${oneLine(memory.project)}`) : "";
    return memoryRow(memory, highlight(makeSnippet(memory.text, memory.highlights)) + origin);
  });
  const advice = [
    episodic.length > 0 && `\`lcm expand ID${namesProjects ? " --project DIR" : ""}\` shows the whole text.`,
    nextOffset !== undefined && "There is more: raise --limit.",
  ].filter(Boolean);
  const sections = [
    section("Memories", memories),
    section("Messages and summaries", episodic.flatMap(formatHit)),
    advice.length ? [hanging("", paint("dim", advice.join(" ")))] : [],
  ].filter((lines) => lines.length);
  if (sections.length === 0) return [hanging("", note ?? "Nothing found.")];
  return sections.flatMap((lines, index) => (index ? ["", ...lines] : lines));
}

function section(title: string, lines: string[]): string[] {
  return lines.length ? [paint("bold", title), ...lines] : [];
}

function formatHit(hit: Found["episodic"][number]): string[] {
  const origin = [formatDay(Date.parse(hit.at)), `session ${shortSessionId(hit.sessionId)}`, hit.project ?? []];
  const about = `${paint("cyan", hit.isAbandoned ? `${hit.role} (rewound)` : hit.role)}  ${paint("dim", origin.flat().map(oneLine).join("  "))}`;
  return [hanging(`${hit.id}  `, about), hanging("  ", highlight(hit))];
}

function highlight({ snippet, highlights }: Snippet): string {
  let copied = 0;
  let text = "";
  for (const [start, end] of highlights) {
    text += snippet.slice(copied, start) + paint("yellow", snippet.slice(start, end));
    copied = end;
  }
  return text + snippet.slice(copied);
}
