import assert from "node:assert/strict";
import { join } from "node:path";
import type { Measure } from "../measure.ts";
import { Payloads } from "../rig/payloads.ts";
import { againstEmptyNode } from "../rig/processes.ts";
import { instructions } from "../world/prose.ts";
import { Random } from "../world/random.ts";
import { seededHome } from "../world/store.ts";

const LIMIT = 3;

/** SessionStart, which gives the learned insights and restores the last session. */
export const sessionStart: Measure = async (size) => {
  const scratch = seededHome(size);
  const random = new Random(14);
  const start = (): number => {
    const id = random.uuid();
    const payloads = new Payloads(id, scratch.project, join(scratch.clientFolder, `${id}.jsonl`));
    const { ms, stdout } = scratch.hook(payloads.event("SessionStart", { source: "startup" }));
    assert(stdout.includes("<learned-insights>") && stdout.includes("<lcm-summary>"), `It said only: ${stdout}`);
    scratch.hook(payloads.event("SessionEnd"));
    return ms;
  };
  const plain = againstEmptyNode(scratch, "SessionStart", LIMIT, start);
  scratch.write(join(scratch.clientFolder, "CLAUDE.md"), instructions(random));
  const instructed = againstEmptyNode(scratch, "SessionStart with a CLAUDE.md", LIMIT, start);
  scratch.assertNoFaults();
  return [plain, instructed];
};
