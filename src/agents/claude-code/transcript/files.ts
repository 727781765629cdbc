import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { LcmError } from "../../../lib/errors.ts";
import { namesIn } from "../../../lib/files.ts";

const isTranscript = (name: string): boolean => name.toLowerCase().endsWith(".jsonl");

export function isSubagentTranscript(file: string): boolean {
  return basename(file).startsWith("agent-");
}

/** A session's transcript, followed by those of its subagents. */
export function withSubagents(transcript: string): string[] {
  const folder = join(dirname(transcript), basename(transcript, ".jsonl"), "subagents");
  return [
    transcript,
    ...namesIn(folder)
      .filter(isTranscript)
      .map((name) => join(folder, name)),
  ];
}

/** The transcripts at a path: that file with its subagents', or all that are anywhere below that folder. */
export function transcriptsAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new LcmError(`${path} does not exist. Give a transcript, or a folder that holds some.`);
  if (!stats.isDirectory()) return withSubagents(path);
  return readdirSync(path, { recursive: true, encoding: "utf8" })
    .filter(isTranscript)
    .map((name) => join(path, name))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
}
