import { execFile } from "node:child_process";
import type { Check } from "../../../app/doctor/check.ts";
import type { Diagnosis } from "../../../app/doctor/doctor.ts";
import { LcmError } from "../../../lib/errors.ts";
import { launcherPath } from "../../../lib/installation.ts";
import { parseJson } from "../../../lib/json.ts";
import type { Project } from "../../../store/project/project.ts";

/** Doctor reads every page of every store, so it runs apart and the page's other requests do not wait for it. */
export function healthOf({ home, path }: Project): Promise<Check[]> {
  const args = [launcherPath(), "doctor", "--json", `--project=${path}`];
  const options = { env: { ...process.env, LCM_HOME: home.root }, windowsHide: true };
  return new Promise((resolve, reject) => {
    // It exits with 1 when a check fails.
    execFile(process.execPath, args, options, (_error, stdout, stderr) => {
      const diagnosis = parseJson(stdout) as Diagnosis | undefined;
      if (diagnosis) resolve(diagnosis.checks);
      else reject(new LcmError(stderr.trim() || "The checks did not finish. Run `lcm doctor` to see why."));
    });
  });
}
