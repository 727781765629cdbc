import type { Home } from "../../../lib/home.ts";
import { pluralize } from "../../../lib/text.ts";
import { Project } from "../../../project/project.ts";
import { getSyncStatus } from "../../../sync/devices.ts";
import { getTeamStatus } from "../../sync/sync-team.ts";
import { type DoctorCheck, type Finding, nameChecks, pass, warn } from "../check.ts";

/** How the last sync went, without touching the network. Nothing unless sync is set up. */
export function checkSync(home: Home, here: string): DoctorCheck[] {
  return nameChecks("Sync", { devices: checkDevices(home), team: checkTeam(new Project(home, here)) });
}

function checkTeam(project: Project): Finding[] {
  try {
    const status = getTeamStatus(project);
    if (status?.problem) return [warn(`The last sync did not finish: ${status.problem}`, "Run `lcm sync`.")];
    return status ? [pass(`${pluralize(status.members.length, "member")}, on ${status.server}.`)] : [];
  } finally {
    project.close();
  }
}

function checkDevices(home: Home): Finding[] {
  const status = getSyncStatus(home);
  if (!status) return [];
  const findings = [
    ...status.problems.map((problem) => warn(`The last sync did not finish: ${problem}`, "Run `lcm sync`.")),
    ...status.devices
      .filter(({ hasPendingErasure }) => hasPendingErasure)
      .map(({ name }) => warn(`${name} has not yet applied an erasure.`, "Run `lcm sync` here, and then there.")),
  ];
  const working = pass(`${pluralize(status.devices.length, "device")}, through ${status.remote}.`);
  return findings.length ? findings : [working];
}
