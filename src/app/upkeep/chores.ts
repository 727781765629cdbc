// Work that nobody waits for, such as rebuilding an index after an upgrade. A session start does a little of it, which
// is enough for most stores, and leaves the rest to a process of its own.

import { reconcileMessageCopy } from "../../archive/maintain.ts";
import { rebuildIndex } from "../../learn/rebuild.ts";
import { type Deadline, NO_DEADLINE, startDeadline } from "../../lib/clock.ts";
import { startDetached } from "../../lib/installation.ts";
import type { Project } from "../../project/project.ts";
import { expireSessionSecrets } from "../../project/session-secrets.ts";
import { trimFuturePurge } from "../erase/purge.ts";
import { scrubOutdated } from "../erase/scrub-outdated.ts";
import { takeOver } from "../take-over/take-over.ts";

/**
 * Works until it is done or the deadline has passed, and returns true when nothing is left. It runs at every session
 * start, so it must find out cheaply that there is nothing to do. It may be killed, and may run in two processes at once.
 */
type Chore = (store: Project, expired: Deadline) => boolean;

const CHORES: Chore[] = [
  rebuildIndex,
  trimFuturePurge,
  reconcileMessageCopy,
  (store, expired) => takeOver(store, expired).isFinished,
  expireSessionSecrets,
  scrubOutdated,
];
const HOOK_SHARE_MS = 300;

/** Returns true when nothing is left to do. */
export function runUpkeep(project: Project, expired: Deadline = NO_DEADLINE): boolean {
  return CHORES.every((chore) => project.stores.every((store) => chore(store, expired)));
}

/** Does a hook's share of the upkeep, and starts `lcm promote` in the background if that was not all. */
export function startUpkeep(project: Project): void {
  if (runUpkeep(project, startDeadline(HOOK_SHARE_MS))) return;
  startDetached(project.home, ["promote", "--project", project.path]);
}
