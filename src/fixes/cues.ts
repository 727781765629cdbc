// The keys that fixes are filed under. Stored fixes hold these hashes, so one command must always give the same ones.

import { findErrorKind } from "../capture/error-kinds.ts";
import type { ErrorSignature } from "../domain/event.ts";
import type { Command } from "../lib/shell/command.ts";
import { fingerprint } from "../lib/text.ts";
import { listSuspects, type Suspect } from "./failure.ts";

/** The keys under which a fix for this failure may be filed, the most exact first. */
export function listFailureCues(line: string, signature: ErrorSignature): string[] {
  const suspects = listSuspects(line, signature);
  return [...new Set([makeExactCue, makeBroadCue].flatMap((cue) => suspects.map((one) => cue(one, signature))))];
}

/** This very failure: the same missing program or module, the same flag, the same path. */
export function makeExactCue(suspect: Suspect, signature: ErrorSignature): string {
  const { cause, general } = findErrorKind(signature.name);
  if (general) return makeBroadCue(suspect, signature);
  // A program is missing whatever it was asked to do, and each shell words that differently.
  if (cause === "program" && suspect.blamed) return fingerprint(signature.name, suspect.blamed);
  const path = cause === "path" ? (suspect.blamed ?? "") : "";
  return fingerprint(findCommandToFileUnder(suspect).goal, signature.name, signature.hash, path);
}

/** Any failure of this kind at this goal. */
export function makeBroadCue(command: Command, signature: ErrorSignature): string {
  return fingerprint(findCommandToFileUnder(command).goal, signature.name);
}

/** A command as a fix advises it, whatever it is applied to. */
export function makeRemedyCue(command: Command): string {
  const { launcher, goal, args, env } = findCommandToFileUnder(command);
  return fingerprint(
    "remedy",
    launcher,
    goal,
    ...args.filter((arg) => arg.startsWith("-")).sort(),
    ...Object.keys(env),
  );
}

/** The keys to look for before a command runs: its program as it is started, and the very command. */
export function listAttemptCues({ launcher, invocation, env }: Command, powershell?: true): [string, string] {
  const shell = [powershell ? "powershell" : "sh", ...Object.keys(env)];
  return [
    fingerprint("launch", ...shell, launcher),
    fingerprint("attempt", ...shell, invocation.directory ?? "", ...invocation.words),
  ];
}

/** `rtk` and `flock` have errors of their own, so a command behind one of them is filed under that wrapper. */
export function findCommandToFileUnder(command: Command): Command {
  return command.wrappers.find(({ program }) => program === "rtk" || program === "flock") ?? command;
}
