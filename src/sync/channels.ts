// A channel is one project's share of the remote. Stores that have the same channel hold the same memories.
import { win32 } from "node:path";
import { LcmError } from "../lib/errors.ts";
import { oneLine } from "../lib/text.ts";
import type { Project } from "../project/project.ts";
import { GLOBAL, type ProjectRecord, readRecord, SHORT_ID_LENGTH } from "../project/registry.ts";
import type { Device } from "./devices.ts";
import { SyncKey } from "./key.ts";
import { requireSetup, type SyncSetup, writeSetup } from "./setup.ts";

/** A project on another device that may be one of this device's. Only the user can say. */
export interface PossibleMatch {
  project: string;
  /** What `lcm sync link` takes. */
  id: string;
  device: string;
  path: string;
}

/** Clones of one repository share a channel. Any other store has its own, until the user links it. */
export function findChannel(setup: SyncSetup, key: SyncKey, { id, path, remote }: ProjectRecord): string {
  const link = setup.links[id];
  if (link && link.remote === remote) return link.channel;
  if (path === GLOBAL) return key.disguise(GLOBAL);
  // A relative path such as `../origin` names a different repository in each place.
  return key.disguise(remote && !remote.startsWith(".") ? `remote:${remote}` : `store:${setup.device}:${id}`);
}

/** A shared first commit proves nothing, since every project that began as the same starter has it. */
export function findPossibleMatches(
  setup: SyncSetup,
  key: SyncKey,
  record: ProjectRecord,
  devices: Device[],
): PossibleMatch[] {
  const channel = findChannel(setup, key, record);
  return devices
    .filter(({ id, projects }) => id !== setup.device && !projects.some((other) => other.channel === channel))
    .flatMap(({ name, projects }) =>
      projects
        .filter(({ path, rootCommit }) =>
          rootCommit && record.rootCommit
            ? rootCommit === record.rootCommit
            : path !== GLOBAL && win32.basename(path) === win32.basename(record.path),
        )
        .map((other) => ({
          project: record.path,
          id: other.channel.slice(0, SHORT_ID_LENGTH),
          device: name,
          path: other.path,
        })),
    );
}

export function describeMatch({ project, id, device, path }: PossibleMatch): string {
  return oneLine(`Is ${project} the same project as ${path} on ${device}? If so, run \`lcm sync link ${id}\` in it.`);
}

/** Makes a store share the channel whose id starts with `typed`. */
export function linkProject(project: Project, typed: string, devices: Device[]): void {
  const { home } = project;
  const setup = requireSetup(home);
  const known = devices.flatMap(({ name, projects }) => projects.map((other) => ({ name, ...other })));
  const choices = known.filter(({ channel }) => channel !== new SyncKey(setup.key).disguise(GLOBAL));
  const [channel, ...others] = new Set(
    choices.map((each) => each.channel).filter((id) => id.startsWith(typed.toLowerCase())),
  );
  if (!typed || !channel || others.length) {
    const lines = choices.map(
      (each) => `\n  ${each.channel.slice(0, SHORT_ID_LENGTH)}  ${oneLine(`${each.path} on ${each.name}`)}`,
    );
    throw new LcmError(`Give the id of one of these projects:${lines.join("")}`);
  }
  project.claim();
  setup.links[project.id] = { channel, remote: readRecord(home, project.id)?.remote };
  writeSetup(home, setup);
}
