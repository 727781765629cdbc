// What every agent's folder spells the same way.
import type { Boundary } from "../domain/hook-event.ts";

export const BOUNDARIES = new Map<string, Boundary["cause"]>([
  ["Stop", "stop"],
  ["Interrupt", "interrupt"],
  ["PreCompact", "compaction"],
  ["SessionEnd", "end"],
]);

/** Joins instruction files. A heading of its own keeps one file's last section from running on into the next file. */
export const FILE_SEPARATOR = "\n\n# File\n\n";
