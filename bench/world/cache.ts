import { mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DAY_MS } from "../../src/lib/clock.ts";
import { fingerprint } from "../../src/lib/text.ts";
import { REPOSITORY } from "../rig/scratch.ts";

const CACHE = process.env.LCM_BENCH_CACHE || join(realpathSync(tmpdir()), "lcm-bench-cache");
/** After a week lcm prunes a store's events, and it would be another store. */
const MAX_AGE_MS = 5 * DAY_MS;

/** A folder that `build` fills once. It is built again when the generators change, or `dependsOn` does. */
export function cached<Facts>(
  name: string,
  dependsOn: unknown,
  build: (folder: string) => Facts,
): { folder: string; facts: Facts } {
  const folder = join(CACHE, `${name}-${fingerprint(JSON.stringify(dependsOn), ...generators()).slice(0, 8)}`);
  const factsFile = join(folder, "facts.json");
  const builtAt = statSync(factsFile, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - builtAt > MAX_AGE_MS) {
    console.error(`Building ${folder}…`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    writeFileSync(factsFile, JSON.stringify(build(folder)));
  }
  return { folder, facts: JSON.parse(readFileSync(factsFile, "utf8")) };
}

function generators(): string[] {
  const folder = join(REPOSITORY, "bench", "world");
  return readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
}
