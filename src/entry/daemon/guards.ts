import { timingSafeEqual } from "node:crypto";
import { isAbsolute } from "node:path";
import type { HttpBindings } from "@hono/node-server";
import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { DAEMON_HOST } from "../../lib/daemon-link.ts";
import { LcmError } from "../../lib/errors.ts";
import { readText } from "../../lib/files.ts";
import { asObject, asText, parseJson } from "../../lib/json.ts";
import { MAX_HTTP_BODY_BYTES } from "../../lib/limits.ts";
import { sha256 } from "../../lib/text.ts";
import { refusalPage } from "../dashboard/server/pages.ts";

/** Any web page can send requests to a local port, under its own origin or a name that it has pointed here. */
export function ownOriginOnly(port: number): MiddlewareHandler {
  const hosts = [`${DAEMON_HOST}:${port}`, `localhost:${port}`];
  return async (c, next) => {
    const host = c.req.header("host")?.toLowerCase() ?? "";
    const origin = c.req.header("origin");
    if (!hosts.includes(host)) return c.json({ error: `The Host header must be ${hosts[0]}.` }, 403);
    if (origin !== undefined && !hosts.some((own) => origin === `http://${own}`)) {
      return c.json({ error: "Requests from other origins are refused." }, 403);
    }
    return next();
  };
}

/**
 * Linux shows every account the browser's arguments, and so the dashboard's link. It also lists whose each connection
 * is. Root is let in, since it can read the data anyway, and relays the browser's connections under WSL.
 */
export const ownAccountOnly: MiddlewareHandler<{ Bindings: HttpBindings }> = async (c, next) => {
  const { remotePort = 0, localPort = 0 } = c.env.incoming.socket;
  const [from, to] = [remotePort, localPort].map((port) => port.toString(16).toUpperCase().padStart(4, "0"));
  const row = new RegExp(String.raw`:${from} \w+:${to} \w+ \S+ \S+ \w+ +(\d+)`, "g");
  const connections = ["tcp", "tcp6"].map((name) => readText(`/proc/net/${name}`) ?? "").join("");
  const owners = Array.from(connections.matchAll(row), ([, uid]) => Number(uid));
  return owners.every((uid) => uid === 0 || uid === process.getuid?.()) ? next() : refuse(c);
};

/** Hashes have one length, so the comparison's time says nothing about the secret. */
export function isSecret(given: string, secret: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(secret)));
}

export function bearerOnly(...accepted: string[]): MiddlewareHandler {
  return async (c, next) => {
    const given = /^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "";
    return accepted.some((secret) => isSecret(given, secret)) ? next() : refuse(c);
  };
}

/** Tells a browser, or a program, how to get in. */
export function refuse(c: Context): Response | Promise<Response> {
  c.header("WWW-Authenticate", "Bearer");
  if (c.req.header("accept")?.includes("text/html")) return c.html(refusalPage(), 401);
  const error = "Send the token in daemon.token as `Authorization: Bearer <token>`. For the dashboard, run `lcm ui`.";
  return c.json({ error }, 401);
}

export const smallBodiesOnly: MiddlewareHandler = bodyLimit({
  maxSize: MAX_HTTP_BODY_BYTES,
  onError: (c) => c.json({ error: `The body is over the limit of ${MAX_HTTP_BODY_BYTES / 2 ** 20} MiB.` }, 413),
});

/** The folder that a request's body names. */
export async function readFolder(c: Context): Promise<string> {
  const cwd = asText(asObject(parseJson(await c.req.text())).cwd);
  if (!cwd || !isAbsolute(cwd) || cwd.includes("\0")) {
    throw new LcmError('The body must be JSON with an absolute path: { "cwd": "/path/to/project" }.');
  }
  return cwd;
}
