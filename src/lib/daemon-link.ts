// How other lcm processes reach the daemon. Hooks import this, so `node:http` is loaded only once there is a daemon.
import { createHmac, randomUUID } from "node:crypto";
import { readJsonObject, readText } from "./files.ts";
import type { Home } from "./home.ts";
import { asObject, type JsonObject, parseJson } from "./json.ts";
import { isAlive } from "./processes.ts";

export const DAEMON_HOST = "127.0.0.1";
const MAX_ANSWER_CHARACTERS = 64 * 1024;

export interface Daemon {
  pid: number;
  port: number;
  token: string;
}

/** What `daemon.json` claims, if that process exists. It may be a stranger that has inherited the id or the port. */
export function recordedDaemon(home: Home): Daemon | undefined {
  const { pid, port } = readJsonObject(home.daemonState);
  if (typeof pid !== "number" || typeof port !== "number" || pid <= 0 || !isAlive(pid)) return undefined;
  const token = readToken(home);
  return token ? { pid, port, token } : undefined;
}

export function readToken(home: Home): string | undefined {
  return readText(home.daemonToken)?.trim() || undefined;
}

/** The recorded daemon, once it has shown that it knows the token. Until then it is sent nothing secret. */
export async function runningDaemon(home: Home, timeoutMs: number): Promise<Daemon | undefined> {
  const daemon = recordedDaemon(home);
  if (!daemon) return undefined;
  const challenge = randomUUID();
  const answer = await exchange(daemon.port, `/health?challenge=${challenge}`, timeoutMs);
  return typeof answer === "object" && answer.body.proof === signChallenge(daemon, challenge) ? daemon : undefined;
}

/** It covers the port, so that a stranger cannot pass on the answer of a real daemon elsewhere. */
export function signChallenge({ pid, port, token }: Daemon, challenge: string): string {
  return createHmac("sha256", token).update(`${pid}:${port}:${challenge}`).digest("hex");
}

type DaemonResponse = { status: number; body: JsonObject } | "silent" | "failed";

/** One request to a local port: a GET, or with `post` an authorised POST. It never rejects. */
export async function exchange(
  port: number,
  path: string,
  timeoutMs: number,
  post?: { token: string; body: object },
): Promise<DaemonResponse> {
  const { request } = await import("node:http");
  const signal = AbortSignal.timeout(timeoutMs);
  const method = post ? "POST" : "GET";
  const headers = post && { authorization: `Bearer ${post.token}`, "content-type": "application/json" };
  try {
    const response = await new Promise<import("node:http").IncomingMessage>((resolve, reject) => {
      request({ host: DAEMON_HOST, port, path, method, headers, signal, agent: false }, resolve)
        .on("error", reject)
        .end(post && JSON.stringify(post.body));
    });
    let text = "";
    for await (const chunk of response.setEncoding("utf8")) {
      text += chunk;
      if (text.length > MAX_ANSWER_CHARACTERS) return "failed";
    }
    return { status: response.statusCode ?? 0, body: asObject(parseJson(text)) };
  } catch {
    return signal.aborted ? "silent" : "failed";
  }
}
