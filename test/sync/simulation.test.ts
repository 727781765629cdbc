import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { Random } from "../../bench/world/random.ts";
import { writePrivateFile } from "../../src/lib/files.ts";
import { sandbox } from "../support/sandbox.ts";
import { simulate } from "./simulation.ts";
import { readFolderRemote } from "./support.ts";

/** A file-sharing program with a folder on each device. It is late, out of order, copies halves and revives deleted files. */
function shareFolders(random) {
  const box = sandbox();
  const remotes = [0, 1, 2, 3, 4].map((index) => box.folder(`share-${index}`));
  const [cloud, deleted] = [new Map(), new Map()];
  /** What it last saw in each folder, so that it can tell what the device has changed. */
  const seen = remotes.map(() => new Map());
  const isSame = (a, b) => a === b || Boolean(a && b && a.equals(b));
  const put = (files, name, bytes) => (bytes ? files.set(name, bytes) : files.delete(name));

  function carry(index, faultRate) {
    const local = readFolderRemote(remotes[index]);
    for (const name of new Set([...local.keys(), ...seen[index].keys(), ...cloud.keys()])) {
      if (random.chance(faultRate)) continue;
      let bytes = cloud.get(name);
      if (isSame(local.get(name), seen[index].get(name))) {
        if (isSame(bytes, local.get(name))) continue;
        if (random.chance(faultRate)) bytes = bytes?.subarray(0, bytes.length >> 1);
        const file = join(remotes[index], "lcm-sync", name);
        if (bytes) writePrivateFile(file, bytes);
        else rmSync(file);
      } else {
        if (bytes && !local.has(name)) deleted.set(name, bytes);
        bytes = local.get(name);
        put(cloud, name, bytes);
      }
      put(seen[index], name, bytes);
    }
  }
  return {
    remotes,
    disturb(index) {
      if (deleted.size && random.chance(0.2)) cloud.set(...random.pick([...deleted]));
      for (const each of [random.between(0, remotes.length - 1), index]) carry(each, random.pick([0, 0, 0.3, 1]));
    },
    heal() {
      for (const index of [...remotes.keys(), ...remotes.keys()]) carry(index, 0);
    },
    read: () => cloud,
  };
}

const SEEDS = Array.from({ length: Number(process.env.SYNC_SEEDS ?? 1) }, (_, index) => index + 1);

test.each(SEEDS)("five devices converge through a folder, and nothing erased returns (seed %i)", (seed) =>
  simulate(new Random(seed), shareFolders(new Random(seed + 1000)), 90),
);
