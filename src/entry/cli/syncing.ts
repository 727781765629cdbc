// What the commands for sync and for teams have in common.

import { resolve } from "node:path";
import { pushChange, syncAll } from "../../app/sync/sync.ts";
import { LcmError } from "../../lib/errors.ts";
import { pluralize } from "../../lib/text.ts";
import type { Project } from "../../project/project.ts";
import { FILE_PARAMETERS, parsePostgresUrl } from "../../store/sync/postgres.ts";
import { describeMatch } from "../../sync/channels.ts";
import { isInteractive, nextHiddenLine } from "./keyboard.ts";
import { complain, say } from "./output.ts";

/** For a command whose own work is done whether or not the sync succeeds. `caveat` says what a failure means. */
export async function syncChange(projects: Project[], caveat: string): Promise<void> {
  for (const line of await pushChange(projects, caveat)) complain(line);
}

export async function syncAndReport(project: Project): Promise<void> {
  const { sent, received, problems, possibleMatches } = await syncAll([project]);
  if (sent || received) say(`Sent ${pluralize(sent, "fact")} and received ${pluralize(received, "fact")}.`);
  else if (problems.length === 0) say("Nothing new.");
  say(...possibleMatches.map(describeMatch));
  for (const problem of problems) complain(problem);
  if (problems.length) process.exitCode = 1;
}

/** From the environment or a hidden prompt, because other users of the machine can see a command's arguments. */
export async function readSecret(what: string, variable: string): Promise<string> {
  const secret = process.env[variable] || (isInteractive() ? await nextHiddenLine(`Paste the ${what}: `) : "");
  if (!secret.trim()) throw new LcmError(`No ${what} was given. Set ${variable}, or run this in a terminal.`);
  // Mail and chat programs break long lines.
  return secret.replace(/\s/g, "");
}

/** The URL with all that a sync in the background needs, which has neither this terminal nor this working folder. */
export async function completeUrl(typed: string): Promise<string> {
  const url = parsePostgresUrl(typed);
  if (url.password)
    complain("A password in a command is kept in your shell's history. Leave it out, and lcm asks for it.");
  url.password ||= encodeURIComponent(
    process.env.PGPASSWORD ?? (isInteractive() ? await nextHiddenLine("Password (Enter for none): ") : ""),
  );
  for (const name of FILE_PARAMETERS) {
    const file = url.searchParams.get(name);
    if (file && file !== "system") url.searchParams.set(name, resolve(file));
  }
  return url.href;
}
