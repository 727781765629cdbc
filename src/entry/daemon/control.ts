import { spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { parse } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startDeadline } from "../../lib/clock.ts";
import { DAEMON_HOST, type Daemon, exchange, recordedDaemon, runningDaemon } from "../../lib/daemon-link.ts";
import { LcmError } from "../../lib/errors.ts";
import type { Home } from "../../lib/home.ts";
import { launcherPath } from "../../lib/installation.ts";
import { asText } from "../../lib/json.ts";

const ANSWER_MS = 2000;
const START_MS = 20_000;
const STOP_MS = 5000;

export function findDaemon(home: Home): Promise<Daemon | undefined> {
  return runningDaemon(home, ANSWER_MS);
}

/** The running daemon, started if need be. */
export async function ensureDaemon(home: Home): Promise<Daemon> {
  const running = await findDaemon(home);
  if (running) return running;
  const failure = await launch(home);
  const started = await findDaemon(home);
  if (started) return started;
  throw new LcmError(failure || "The daemon did not start. Run `lcm daemon start --foreground` to see why.");
}

/** A link that opens the dashboard on all projects, or on the folder's own. It works once, and does not hold the token. */
export async function dashboardLink(home: Home, folder: string, { isOwnOnly = false } = {}): Promise<string> {
  const { port, token } = await ensureDaemon(home);
  const answer = await exchange(port, "/ui/tickets", START_MS, { token, body: { cwd: folder } });
  const path = typeof answer === "object" && asText(answer.body.path);
  if (!path) throw new LcmError("The daemon gave no link to the dashboard. Run `lcm daemon stop`, and try again.");
  return `http://${DAEMON_HOST}:${port}${path}#/${isOwnOnly ? answer.body.project : "all"}`;
}

/** Ends the daemon, and returns it. A process that cannot prove itself ours is left alone. */
export async function stopDaemon(home: Home): Promise<Daemon | undefined> {
  const daemon = await findDaemon(home);
  if (!daemon) {
    // If it is ours and merely stuck, it exits as soon as it wakes and finds its record gone.
    rmSync(home.daemonState, { force: true });
    return undefined;
  }
  process.kill(daemon.pid, "SIGTERM");
  for (const expired = startDeadline(STOP_MS); recordedDaemon(home)?.pid === daemon.pid; await sleep(20)) {
    if (expired()) throw new LcmError(`The daemon (pid ${daemon.pid}) is busy, and exits when its work is done.`);
  }
  return daemon;
}

/** Starts a detached daemon, and waits for its first line or its end. Returns its error message, if any. */
function launch(home: Home): Promise<string> {
  const child = spawn(process.execPath, [launcherPath(), "daemon", "start", "--foreground"], {
    cwd: parse(home.root).root,
    env: { ...process.env, LCM_HOME: home.root },
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let failure = "";
  child.stderr.on("data", (chunk) => {
    failure += chunk;
  });
  return new Promise((resolve, reject) => {
    const release = (): void => {
      clearTimeout(timer);
      child.stdout.destroy();
      child.stderr.destroy();
      child.unref();
      resolve(failure.replace(/^lcm: /, "").trim());
    };
    const timer = setTimeout(() => child.kill(), START_MS);
    child.stdout.once("data", release);
    child.once("close", release).once("error", reject);
  });
}
