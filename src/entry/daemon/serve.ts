import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, rmSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { loadConfig } from "../../lib/config.ts";
import { DAEMON_HOST, type Daemon, exchange, readToken, recordedDaemon } from "../../lib/daemon-link.ts";
import { errorCode, errorMessage, LcmError } from "../../lib/errors.ts";
import { createPrivateFile, writePrivateFile } from "../../lib/files.ts";
import type { Home } from "../../lib/home.ts";
import { safeLogError } from "../../project/safe-log-error.ts";
import { createApp } from "./app.ts";
import { findDaemon } from "./control.ts";
import { summariseAll, sweepAll } from "./sweeper.ts";

const SWEEP_INTERVAL_MS = 60_000;
const SUMMARY_INTERVAL_MS = 600_000;
const WATCH_INTERVAL_MS = 250;
const PROBE_MS = 1000;

/** Makes this process the daemon, and returns once it is ready. If another already is, returns that one. */
export async function serve(home: Home): Promise<Daemon> {
  const { port, idleTimeoutMs } = loadConfig(home.config).config.daemon;
  const server = createServer();
  try {
    await once(server.listen(port, DAEMON_HOST), "listening");
  } catch (error) {
    const failure = await explainListenError(home, port, error);
    const running = await findDaemon(home);
    if (running) return running;
    throw failure;
  }
  try {
    return await becomeDaemon(home, server, idleTimeoutMs);
  } catch (error) {
    server.close();
    throw error;
  }
}

async function becomeDaemon(home: Home, server: Server, idleTimeoutMs: number): Promise<Daemon> {
  const daemon = { pid: process.pid, port: (server.address() as AddressInfo).port, token: ensureToken(home) };
  const idle = new IdleTimer();
  server.on("request", getRequestListener(createApp({ home, daemon, busyWith: (work) => idle.during(work) }).fetch));

  const record = `${JSON.stringify({ pid: daemon.pid, port: daemon.port })}\n`;
  if (!createPrivateFile(home.daemonState, record)) {
    const running = await findDaemon(home);
    if (running) {
      server.close();
      return running;
    }
    writePrivateFile(home.daemonState, record);
  }

  const exit = (): void => {
    if (recordedDaemon(home)?.pid === daemon.pid) rmSync(home.daemonState, { force: true });
    process.exit(0);
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, exit);
  process.on("uncaughtException", (error) => safeLogError(error, { home, origin: "daemon" }));
  setInterval(() => {
    // A daemon that its files no longer name could be neither found nor stopped.
    const recorded = recordedDaemon(home);
    const isReplaced = recorded?.pid !== daemon.pid || recorded.token !== daemon.token;
    if (isReplaced || (idleTimeoutMs > 0 && idle.ms >= idleTimeoutMs)) exit();
  }, WATCH_INTERVAL_MS);
  void repeat(sweepAll, home, SWEEP_INTERVAL_MS);
  void repeat(summariseAll, home, SUMMARY_INTERVAL_MS);
  return daemon;
}

async function repeat(work: (home: Home) => Promise<void>, home: Home, intervalMs: number): Promise<never> {
  for (await sleep(0); ; await sleep(intervalMs)) {
    await work(home).catch((error) => safeLogError(error, { home, origin: "sweep" }));
  }
}

/** How long it has been since the last authorised request ended. */
class IdleTimer {
  private running = 0;
  private since = performance.now();

  get ms(): number {
    return this.running ? 0 : performance.now() - this.since;
  }

  async during(work: () => Promise<void>): Promise<void> {
    this.running++;
    try {
      await work();
    } finally {
      this.running--;
      this.since = performance.now();
    }
  }
}

function ensureToken(home: Home): string {
  const fresh = randomBytes(32).toString("hex");
  if (!createPrivateFile(home.daemonToken, fresh) && !readToken(home)) writePrivateFile(home.daemonToken, fresh);
  chmodSync(home.daemonToken, 0o600);
  return readToken(home) ?? fresh;
}

async function explainListenError(home: Home, port: number, error: unknown): Promise<LcmError> {
  const cure = `set another daemon.port in ${home.config} (0 picks a free one). Hooks work without the daemon.`;
  if (errorCode(error) !== "EADDRINUSE")
    return new LcmError(`Port ${port} cannot be used (${errorMessage(error)}): ${cure}`);
  const isSilent = (await exchange(port, "/health", PROBE_MS)) === "silent";
  const holder = isSilent ? "something that never answers" : "another program";
  return new LcmError(`Port ${port} is already in use, held by ${holder}. End that, or ${cure}`);
}
