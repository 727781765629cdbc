import { resolve } from "node:path";
import { syncAll } from "../../../app/sync/sync.ts";
import { dropDevice, leaveRemote, refreshDevices } from "../../../app/sync/sync-devices.ts";
import { formatDay } from "../../../lib/clock.ts";
import { errorMessage, LcmError } from "../../../lib/errors.ts";
import { Home } from "../../../lib/home.ts";
import { oneLine, pluralize } from "../../../lib/text.ts";
import { openProject } from "../../../project/open.ts";
import { SHORT_ID_LENGTH } from "../../../project/registry.ts";
import { isPostgresUrl } from "../../../store/sync/postgres.ts";
import { describeRemote } from "../../../store/sync/remote.ts";
import { isSyncing } from "../../../sync/background.ts";
import { describeMatch, linkProject } from "../../../sync/channels.ts";
import { type DeviceStatus, getSyncStatus, type SyncStatus } from "../../../sync/devices.ts";
import { SyncKey } from "../../../sync/key.ts";
import { withSyncLock } from "../../../sync/lock.ts";
import { initRemote, joinRemote, requireSetup } from "../../../sync/setup.ts";
import { defineCommand, jsonOption, projectOption } from "../command.ts";
import { complain, print, printJson, say } from "../output.ts";
import { openChosenProject } from "../projects.ts";
import { completeUrl, readSecret, syncAndReport } from "../syncing.ts";

/** A sync in the background ends by then, even if the remote hangs. What it had done is kept. */
const BACKGROUND_LIMIT_MS = 600_000;
const REMOTE = "a folder that something else keeps in step, or a postgres:// URL";

export const command = defineCommand("sync", {
  group: "data",
  summary: "keep the same memories on all your machines, encrypted end to end",
  examples: [
    ["lcm sync init ~/Dropbox", "on the first machine"],
    ["lcm sync join ~/Dropbox", "on the others, with the key from `lcm sync key`"],
    ["lcm sync", "push and pull now"],
  ],
});

command
  .command("now", { isDefault: true })
  .description("push and pull now, with this project's team too; this is what `lcm sync` does")
  .addOption(projectOption())
  .addOption(jsonOption())
  .option("--background", "leave any question for the next session, as lcm does when a session starts or ends")
  .action(async (options) => {
    // `openChosenProject` would print the notices that are waiting for the user, and nobody would see them.
    const { project } = options.background
      ? openProject(Home.fromEnvironment(), options.project ?? ".")
      : openChosenProject(options);
    if (!isSyncing(project)) requireSetup(project.home);
    if (!options.json && !options.background) return syncAndReport(project);
    if (options.background) setTimeout(() => process.exit(1), BACKGROUND_LIMIT_MS).unref();
    const result = await syncAll([project]);
    if (result.problems.length) process.exitCode = 1;
    if (options.json) return printJson(result);
    for (const match of result.possibleMatches) if (project.exists) project.notify(describeMatch(match));
  });

command
  .command("init")
  .description("start syncing through a new remote")
  .argument("<remote>", REMOTE)
  .option("--move", "leave the remote that this device syncs through now")
  .action(async (typed, { move = false }) => {
    const { project } = openChosenProject({});
    const remote = await readRemote(typed);
    await withSyncLock(project.home, () => initRemote(project.home, remote, move));
    say(`Syncing through ${oneLine(describeRemote(remote))}.`);
    say("On each other machine, run `lcm sync join` with that remote and the key that `lcm sync key` prints here.");
    await syncAndReport(project);
  });

command
  .command("key")
  .description("print the key; whoever has it and the remote can read and change your memories")
  .action(() => print(requireSetup(Home.fromEnvironment()).key));

command
  .command("join")
  .description("join a remote, with its key from a hidden prompt or LCM_SYNC_KEY")
  .argument("<remote>", REMOTE)
  .option("--move", "leave the remote that this device syncs through now")
  .action(async (typed, { move = false }) => {
    const { project } = openChosenProject({});
    const remote = await readRemote(typed);
    const key = new SyncKey((await readSecret("key", "LCM_SYNC_KEY")).toLowerCase());
    await withSyncLock(project.home, () => joinRemote(project.home, remote, key, move));
    say(`Syncing through ${oneLine(describeRemote(remote))}.`);
    await syncAndReport(project);
  });

command
  .command("link")
  .description("say that this project is one on another device, where lcm cannot tell")
  .argument("[id]", "the other project's id; without it, they are listed", "")
  .addOption(projectOption())
  .action(async (id, options) => {
    const { project } = openChosenProject(options);
    await withSyncLock(project.home, async () => linkProject(project, id, await refreshDevices(project.home)));
    await syncAndReport(project);
  });

command
  .command("status")
  .description("list each device, how far behind it is, and whether it has yet to apply an erasure")
  .addOption(jsonOption())
  .action(async ({ json }) => {
    const home = Home.fromEnvironment();
    requireSetup(home);
    await withSyncLock(home, () => refreshDevices(home)).catch((error) =>
      complain(`${errorMessage(error)} This is what the last sync saw.`),
    );
    const status = getSyncStatus(home) as SyncStatus;
    if (json) return printJson(status);
    print(`Syncing through ${oneLine(status.remote)}.`, ...status.devices.map(formatDevice));
    say(...status.problems.map((problem) => `The last sync: ${problem}`), ...status.possibleMatches.map(describeMatch));
  });

command
  .command("leave")
  .description("stop syncing here; the memories stay")
  .option("--device <id>", "instead, take a device that is gone for good off the list")
  .action(async ({ device }) => {
    const home = Home.fromEnvironment();
    requireSetup(home);
    await withSyncLock(home, async () => {
      if (device !== undefined) return say(`Took ${oneLine((await dropDevice(home, device)).name)} off the list.`);
      const problem = await leaveRemote(home);
      if (problem) complain(`The other devices still list this one. ${problem}`);
      say("This device no longer syncs. Its memories stay, here and on the remote.");
    });
  });

async function readRemote(typed: string): Promise<string> {
  if (isPostgresUrl(typed)) return completeUrl(typed);
  if (!typed.trim() || typed.includes("://") || typed.startsWith("lcm-key-"))
    throw new LcmError(`The remote must be ${REMOTE}.`);
  return resolve(typed);
}

function formatDevice({ id, name, isThisDevice, syncedAt, factsBehind, hasPendingErasure }: DeviceStatus): string {
  const notes = [
    syncedAt && `last synced ${formatDay(Date.parse(syncedAt))} ${new Date(syncedAt).toTimeString().slice(0, 5)}`,
    syncedAt && (factsBehind ? `${pluralize(factsBehind, "fact")} behind` : !hasPendingErasure && "up to date"),
    hasPendingErasure && "has not yet applied an erasure",
  ];
  const label = `${oneLine(name)}${isThisDevice ? " (this device)" : ""}`;
  return `  ${id.slice(0, SHORT_ID_LENGTH)}  ${label}  ${notes.filter(Boolean).join(", ")}`;
}
