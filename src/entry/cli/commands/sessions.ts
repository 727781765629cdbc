import { getAgentName } from "../../../agents/index.ts";
import { shortSessionId } from "../../../domain/message.ts";
import { formatDay } from "../../../lib/clock.ts";
import { oneLine } from "../../../lib/text.ts";
import { listSessions, type SessionReport } from "../../../search/sessions.ts";
import { defineCommand, jsonOption, positiveInteger, projectOption } from "../command.ts";
import { hanging, paint, print, printJson, say } from "../output.ts";
import { openChosenProject } from "../projects.ts";

const FILES_SHOWN = 6;

export const command = defineCommand("sessions", {
  group: "look",
  summary: "list past sessions, with their outcomes and files",
  examples: [
    ["lcm sessions --since monday --until monday", "what was done on Monday"],
    ["lcm sessions --file src/cart.ts", "which sessions changed a file, and why"],
  ],
})
  .option("--since <time>", 'from a date, a time or an age: 2026-03-14, "last tuesday", 7d')
  .option("--until <time>", "up to and including one")
  .option("--file <path>", "only those that edited this file, or one in this folder")
  .option("--limit <n>", "at most this many (default: 20)", positiveInteger)
  .addOption(projectOption())
  .addOption(jsonOption())
  .action((options) => {
    const { sessions, total } = listSessions(openChosenProject(options).project, options);
    if (options.json) return printJson(sessions);
    if (total === 0) return say("No sessions found. `lcm import` reads past ones.");
    print(...sessions.flatMap(formatSession));
    const more = total > sessions.length ? `Showing ${sessions.length} of ${total}: raise --limit for more. ` : "";
    say(paint("dim", `${more}\`lcm expand ID\` opens a session.`));
  });

function formatSession({
  id,
  title,
  agent,
  startedAt,
  endedAt,
  branch,
  outcome,
  open,
  files,
  reason,
}: SessionReport): string[] {
  const days = [...new Set([startedAt, endedAt].map((at) => formatDay(Date.parse(at))))].join(" to ");
  const unnamed = files.length > FILES_SHOWN ? ` and ${files.length - FILES_SHOWN} more` : "";
  const details = {
    Why: reason,
    Outcome: outcome,
    Open: open.join(" "),
    Files: files.slice(0, FILES_SHOWN).join(", ") + unnamed,
  };
  return [
    hanging(`${oneLine(shortSessionId(id))}  `, paint("bold", title || "(untitled)")),
    hanging("  ", paint("dim", oneLine([days, getAgentName(agent), branch].filter(Boolean).join(", ")))),
    ...Object.entries(details).flatMap(([label, text]) => (text ? hanging(`  ${label}: `, oneLine(text)) : [])),
    "",
  ];
}
