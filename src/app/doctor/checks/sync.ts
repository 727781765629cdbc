import type { Home } from "../../../lib/home.ts";
import { pluralize } from "../../../lib/text.ts";
import { getSyncStatus } from "../../../sync/devices.ts";
import { type Check, nameChecks, pass, warn } from "../check.ts";

/** How the last sync went, without touching the network. Nothing unless sync is set up. */
export function checkSync(home: Home): Check[] {
  const status = getSyncStatus(home);
  if (!status) return [];
  const findings = [
    ...status.problems.map((problem) => warn(`The last sync did not finish: ${problem}`, "Run `lcm sync`.")),
    ...status.devices
      .filter(({ hasPendingErasure }) => hasPendingErasure)
      .map(({ name }) => warn(`${name} has not yet applied an erasure.`, "Run `lcm sync` here, and then there.")),
  ];
  const working = pass(`${pluralize(status.devices.length, "device")}, through ${status.remote}.`);
  return nameChecks("Sync", { devices: findings.length ? findings : working });
}
