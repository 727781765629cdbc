// Each device keeps one encrypted record on the remote, which says what it has. Status is read from these.

import * as z from "zod";
import { formatIso } from "../lib/clock.ts";
import { readJsonObject, writePrivateFile } from "../lib/files.ts";
import type { Home } from "../lib/home.ts";
import { Project } from "../project/project.ts";
import { knownProjects } from "../project/registry.ts";
import { describeRemote, type Remote } from "../store/sync/remote.ts";
import { getSyncFile } from "./background.ts";
import { findChannel, findPossibleMatches, type PossibleMatch } from "./channels.ts";
import { SyncKey } from "./key.ts";
import { DEVICE_FILE, readSetup } from "./setup.ts";

const projectSchema = z.object({
  channel: z.string(),
  path: z.string(),
  remote: z.string().optional(),
  rootCommit: z.string().optional(),
  facts: z.number(),
  erasures: z.number(),
  erasureDigest: z.string(),
  purgedSessions: z.array(z.string()),
});
export type DeviceProject = z.infer<typeof projectSchema>;

const deviceSchema = z.object({
  id: z.string(),
  name: z.string(),
  count: z.number(),
  syncedAt: z.number(),
  projects: z.array(projectSchema),
  /** Segments that it could not decrypt. A device that has their facts writes them again. */
  damaged: z.array(z.string()),
});
export type Device = z.infer<typeof deviceSchema>;

const lastSyncSchema = z.object({ devices: z.array(deviceSchema), problems: z.array(z.string()) });
/** What the last sync saw, kept so that status needs no network. */
type LastSync = z.infer<typeof lastSyncSchema>;

export function readLastSync(home: Home): LastSync {
  return lastSyncSchema.safeParse(readJsonObject(getSyncFile(home, "last-sync"))).data ?? { devices: [], problems: [] };
}

export function writeLastSync(home: Home, changes: Partial<LastSync>): void {
  writePrivateFile(getSyncFile(home, "last-sync"), JSON.stringify({ ...readLastSync(home), ...changes }));
}

/** For a record that cannot be read, as while it is being copied, the one that was seen before stands in. */
export async function fetchDevices(home: Home, remote: Remote, key: SyncKey, names: string[]): Promise<Device[]> {
  const files = await remote.read(names.filter((name) => new RegExp(`^${DEVICE_FILE}[\\da-f]{16}$`).test(name)));
  const before = readLastSync(home).devices;
  const devices = [...files].map(([name, bytes]) => {
    const id = name.slice(DEVICE_FILE.length);
    const unknown = { id, name: "(unreadable)", count: 0, syncedAt: 0, projects: [], damaged: [] };
    return deviceSchema.safeParse(key.decrypt(name, bytes)).data ?? before.find((seen) => seen.id === id) ?? unknown;
  });
  writeLastSync(home, { devices });
  return devices;
}

export interface SyncStatus {
  /** Without any password. */
  remote: string;
  devices: DeviceStatus[];
  /** What went wrong in the last sync. */
  problems: string[];
  possibleMatches: PossibleMatch[];
}

export interface DeviceStatus {
  id: string;
  name: string;
  isThisDevice: boolean;
  /** By its own clock. */
  syncedAt?: string;
  /** At least this many facts of its projects have yet to reach it. */
  factsBehind: number;
  /** Whether it may still hold words that were erased on another device. */
  hasPendingErasure: boolean;
}

/** This device as it is now, and the others as they were last seen. Undefined unless sync is set up. */
export function getSyncStatus(home: Home): SyncStatus | undefined {
  const setup = readSetup(home);
  if (!setup) return undefined;
  const key = new SyncKey(setup.key);
  const { devices, problems } = readLastSync(home);
  const records = knownProjects(home);
  const current = records.map((record) => {
    const project = new Project(home, record);
    try {
      return { channel: findChannel(setup, key, record), ...project.memories.syncLog.measureProgress() };
    } finally {
      project.close();
    }
  });
  const copies = [...current, ...devices.flatMap(({ id, projects }) => (id === setup.device ? [] : projects))];
  const describe = ({ id, name, syncedAt, projects }: Device): DeviceStatus => {
    const isThisDevice = id === setup.device;
    const status = { id, name, isThisDevice, syncedAt: syncedAt ? formatIso(syncedAt) : undefined };
    let [factsBehind, hasPendingErasure] = [0, false];
    for (const own of isThisDevice ? current : projects) {
      const others = copies.filter(({ channel }) => channel === own.channel);
      factsBehind += Math.max(...others.map(({ facts }) => facts)) - own.facts;
      hasPendingErasure ||= others.some(
        (other) => other.erasures >= own.erasures && other.erasureDigest !== own.erasureDigest,
      );
    }
    return { ...status, factsBehind, hasPendingErasure };
  };
  return {
    remote: describeRemote(setup.remote),
    devices: devices.map(describe),
    problems,
    possibleMatches: records.flatMap((record) => findPossibleMatches(setup, key, record, devices)),
  };
}
