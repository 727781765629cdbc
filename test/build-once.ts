import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { latestBuild } from "../launcher/builds.cjs";
import { lease } from "../launcher/leases.cjs";

/** Builds before any test starts, so that none of them waits for the launcher to do it. */
export function setup(project) {
  if (!latestBuild()?.isFresh) {
    execFileSync(process.execPath, [fileURLToPath(new URL("../launcher/build.mjs", import.meta.url))], {
      stdio: "inherit",
    });
  }
  const { folder } = latestBuild();
  lease(folder);
  const scratch = mkdtempSync(join(tmpdir(), "lcm-tests-"));
  mkdirSync(join(scratch, "home"));
  project.provide("scratch", scratch);
  project.provide("hookBundle", join(folder, "hook.js"));
  project.provide("cliBundle", join(folder, "cli.js"));
  return () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
