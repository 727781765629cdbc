// This device's membership of a remote: making one, joining one and leaving it.

import { rmSync } from "node:fs";
import * as z from "zod";
import { LcmError } from "../lib/errors.ts";
import { readText, writeDurableFile } from "../lib/files.ts";
import type { Home } from "../lib/home.ts";
import { parseJson } from "../lib/json.ts";
import { newId } from "../store/memory/fact-log.ts";
import { describeRemote, useRemote } from "../store/sync/remote.ts";
import { getSyncFile } from "./background.ts";
import { SyncKey } from "./key.ts";

/** An empty file is named after the key, so that listing the remote is enough to notice a wrong one. */
const KEY_FILE = "key-";
export const DEVICE_FILE = "device-";

const setupSchema = z.object({
  /** A folder, or a URL with its password. */
  remote: z.string(),
  key: z.string(),
  device: z.string(),
  /** How often this device has written its record. A higher count on the remote is the work of a copy of this folder. */
  count: z.number(),
  /** By store id, the channels that do not follow from a git remote. Each holds while the git remote stays the same. */
  links: z.record(z.string(), z.object({ channel: z.string(), remote: z.string().optional() })),
});
export type SyncSetup = z.infer<typeof setupSchema>;

/** Reads one of the files that hold sync's credentials. */
export function readCredentials<T>(file: string, schema: z.ZodType<T>): T | undefined {
  const text = readText(file);
  if (text === undefined) return undefined;
  const { data } = schema.safeParse(parseJson(text));
  if (!data) throw new LcmError(`${file} is damaged. Delete it, and join again.`);
  return data;
}

export function readSetup(home: Home): SyncSetup | undefined {
  return readCredentials(getSyncFile(home, "credentials"), setupSchema);
}

export function requireSetup(home: Home): SyncSetup {
  const setup = readSetup(home);
  if (setup) return setup;
  throw new LcmError("Sync is not set up. Run `lcm sync init REMOTE`, or `lcm sync join REMOTE` on a further device.");
}

export function writeSetup(home: Home, setup: SyncSetup): void {
  writeDurableFile(getSyncFile(home, "credentials"), JSON.stringify(setup));
}

/** A device that already syncs keeps its key, so that this also refills a remote that was lost, or moves to a new one. */
export async function initRemote(home: Home, location: string, mayMove: boolean): Promise<void> {
  const before = readSetup(home);
  if (!mayMove) requireSameRemote(before, location);
  const key = before ? new SyncKey(before.key) : SyncKey.generate();
  await useRemote(location, async (remote) => {
    const names = await remote.list();
    if (names.some((name) => name.startsWith(KEY_FILE)) && !names.includes(nameKeyFile(key))) {
      throw new LcmError(`${describeRemote(location)} is already in use for sync. Run \`lcm sync join\` with its key.`);
    }
    await remote.create();
    // The key is saved first, or a kill could leave a remote whose key nobody has.
    saveMembership(home, location, key);
    await remote.write(nameKeyFile(key), Buffer.of());
  });
}

export async function joinRemote(home: Home, location: string, key: SyncKey, mayMove: boolean): Promise<void> {
  if ((readSetup(home)?.key ?? key.text) !== key.text) {
    throw new LcmError("This device syncs with another key. Run `lcm sync leave` first.");
  }
  if (!mayMove) requireSameRemote(readSetup(home), location);
  requireKey(await useRemote(location, (remote) => remote.list()), location, key);
  saveMembership(home, location, key);
}

/** Forgets the key and the remote. The memories stay, here and there. */
export function forgetRemote(home: Home): void {
  for (const file of [getSyncFile(home, "last-sync"), getSyncFile(home, "credentials")]) rmSync(file, { force: true });
}

/** Throws unless the files of a remote show that it was made with this key. */
export function requireKey(names: string[], location: string, key: SyncKey): void {
  if (names.includes(nameKeyFile(key))) return;
  const where = describeRemote(location);
  throw new LcmError(
    names.some((name) => name.startsWith(KEY_FILE))
      ? `This is not the key of ${where}. Run \`lcm sync key\` on a device that syncs with it, and join with that.`
      : `${where} holds no sync data. Check that it is mounted and up to date. If it was lost, \`lcm sync init\` fills it again.`,
  );
}

/** One remote serves all of a device's projects. After a move, neither memories nor purges reach the devices left behind. */
function requireSameRemote(setup: SyncSetup | undefined, location: string): void {
  if (!setup || describeRemote(setup.remote) === describeRemote(location)) return;
  throw new LcmError(
    `This device already syncs all its projects through ${describeRemote(setup.remote)}. ` +
      "To leave that remote for this one, add --move, here and on each other device.",
  );
}

function nameKeyFile(key: SyncKey): string {
  return KEY_FILE + key.disguise("key");
}

function saveMembership(home: Home, remote: string, key: SyncKey): void {
  writeSetup(home, { device: newId(), count: 0, links: {}, ...readSetup(home), remote, key: key.text });
}
