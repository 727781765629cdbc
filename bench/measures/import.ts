import assert from "node:assert/strict";
import { join } from "node:path";
import { Home } from "../../src/lib/home.ts";
import { readEveryProject } from "../../src/project/open.ts";
import { type Measure, megabytes, type Row, ratioRow } from "../measure.ts";
import { LAUNCHER, REPOSITORY, Scratch } from "../rig/scratch.ts";
import { copyTranscripts } from "../world/copies.ts";
import { history } from "../world/history.ts";
import { repository } from "../world/repository.ts";

const RUNS = 3;
const MAX_MEMORY_BYTES = 200e6;
const RIG = join(REPOSITORY, "bench", "rig");

export const importing: Measure = async ({ transcripts, ...size }) => {
  if (!transcripts) return measureImport(history(size));
  const folder = new Scratch(repository()).home;
  return measureImport({ folder, bytes: copyTranscripts(transcripts, folder), messages: 1 }, 3.5);
};

/** `lcm import` into a new project, against a process that only reads the lines and parses them. */
export function measureImport(
  { folder, bytes, messages }: { folder: string; bytes: number; messages: number },
  limit = 4,
): Row[] {
  const [durations, baseline, peaks]: [number[], number[], number[]] = [[], [], []];
  for (let run = 0; run < RUNS; run++) {
    const scratch = new Scratch(repository());
    baseline.push(scratch.node([join(RIG, "parse-lines.mjs"), folder]).ms);
    const { ms, stdout } = scratch.node(["--require", join(RIG, "report-memory.cjs"), LAUNCHER, "import", folder]);
    const stored = readEveryProject(new Home(scratch.data), ({ archive, memories }) => [
      { messages: archive.counts().messages, fixes: memories.find.count({ kinds: ["fix"] }) },
    ]);
    assert(
      stored.some((each) => each.messages >= messages && each.fixes > 0),
      stdout,
    );
    durations.push(ms);
    peaks.push(Number(stdout.trim().split("\n").at(-1)));
    scratch.remove();
  }
  const peak = Math.max(...peaks);
  return [
    ratioRow(`Importing ${megabytes(bytes)}`, durations, baseline, limit),
    { label: "  peak memory", figures: megabytes(peak), target: { text: "≤ 200 MB", isMet: peak <= MAX_MEMORY_BYTES } },
  ];
}
