import { existsSync } from "node:fs";
import { errorMessage } from "../../lib/errors.ts";
import type { Project } from "../../project/project.ts";
import { getSyncFile, getTeamFile, isSyncing } from "../../sync/background.ts";
import { withSyncLock } from "../../sync/lock.ts";
import { type SyncResult, syncDevices } from "./sync-devices.ts";
import { syncTeam } from "./sync-team.ts";

/** Syncs whatever is set up: every store with the user's other machines, and then the given projects with their teams. */
export async function syncAll(projects: Project[]): Promise<SyncResult> {
  const idle: SyncResult = { sent: 0, received: 0, problems: [], possibleMatches: [] };
  const first = projects.find(isSyncing);
  if (!first) return idle;
  return withSyncLock(first.home, async () => {
    const result = existsSync(getSyncFile(first.home, "credentials")) ? await syncDevices(first) : idle;
    for (const project of projects) if (existsSync(getTeamFile(project))) await syncTeam(project, result);
    return result;
  });
}

/** Lets a purge cover what other devices have sent, without sending what is about to be erased. Faults are left to the next sync. */
export async function pullFromDevices(project: Project): Promise<void> {
  if (!existsSync(getSyncFile(project.home, "credentials"))) return;
  await withSyncLock(project.home, () => syncDevices(project, { mayPush: false })).catch(() => {});
}

/** Sends a change at once. It stands even if that fails, so each problem is returned as a line that starts with `caveat`. */
export async function pushChange(projects: Project[], caveat: string): Promise<string[]> {
  const { problems } = await syncAll(projects).catch((error) => ({ problems: [errorMessage(error)] }));
  return problems.map((problem) => `${caveat} ${problem}`);
}
