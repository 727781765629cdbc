// What the commands for sync and for teams have in common.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type SyncResult, syncDevices } from "../../app/sync/sync-devices.ts";
import { LcmError } from "../../lib/errors.ts";
import { createRedactor } from "../../lib/privacy/redact.ts";
import { pluralize } from "../../lib/text.ts";
import type { Project } from "../../project/project.ts";
import { parsePostgresUrl } from "../../store/sync/postgres.ts";
import { getSyncFile } from "../../sync/background.ts";
import { describeMatch } from "../../sync/channels.ts";
import { withSyncLock } from "../../sync/lock.ts";
import { isInteractive, nextHiddenLine } from "./keyboard.ts";
import { complain, say } from "./output.ts";

/** Syncs all that is set up. */
export function syncAll(project: Project): Promise<SyncResult> {
  return withSyncLock(project.home, async () => {
    const idle = { sent: 0, received: 0, problems: [], possibleMatches: [] };
    return existsSync(getSyncFile(project.home, "setup")) ? syncDevices(project) : idle;
  });
}

export async function syncAndReport(project: Project): Promise<void> {
  const { sent, received, problems, possibleMatches } = await syncAll(project);
  if (sent || received) say(`Sent ${pluralize(sent, "fact")} and received ${pluralize(received, "fact")}.`);
  else if (problems.length === 0) say("Nothing new.");
  say(...possibleMatches.map(describeMatch));
  reportProblems(problems);
}

export function reportProblems(problems: string[]): void {
  for (const problem of problems) complain(createRedactor([])(problem));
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
  for (const name of ["sslrootcert", "sslcert", "sslkey"]) {
    const file = url.searchParams.get(name);
    if (file && file !== "system") url.searchParams.set(name, resolve(file));
  }
  return url.href;
}
