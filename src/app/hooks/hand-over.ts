import { exchange, runningDaemon } from "../../lib/daemon-link.ts";
import type { Home } from "../../lib/home.ts";

/** Each of the two requests may take this long. The client cancels SessionEnd after 1.5 s. */
const WAIT_MS = 200;

let handOver: Promise<unknown> = Promise.resolve();

/** Asks the daemon to promote a project's queue, in the background. If it will not, `promoteHere` does. */
export function handOverToDaemon(home: Home, folder: string, promoteHere: () => unknown): void {
  handOver = isTakenByDaemon(home, folder).then((isTaken) => isTaken || promoteHere(), promoteHere);
}

/** A process that is about to exit waits for this. */
export function handOverDone(): Promise<unknown> {
  return handOver;
}

async function isTakenByDaemon(home: Home, folder: string): Promise<boolean> {
  const daemon = await runningDaemon(home, WAIT_MS);
  if (!daemon) return false;
  const answer = await exchange(daemon.port, "/promote-events", WAIT_MS, {
    token: daemon.token,
    body: { cwd: folder },
  });
  // It has just answered, so silence means a long queue, and it carries on without us.
  return answer === "silent" || (answer !== "failed" && answer.body.errors === 0);
}
