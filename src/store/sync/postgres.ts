// The one connection to PostgreSQL. It uses no session state, named statement or start-up option, which poolers break.
import { readFileSync } from "node:fs";
import type { Client, ClientConfig, QueryResultRow } from "pg";
import { errorCode, errorMessage, LcmError } from "../../lib/errors.ts";
import { clip, oneLine } from "../../lib/text.ts";

const CONNECT_TIMEOUT_MS = 10_000;
const QUERY_TIMEOUT_MS = 60_000;
const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\/.*)$/i;
export const FILE_PARAMETERS = ["sslrootcert", "sslcert", "sslkey"];
const SSL_MODES = ["disable", "no-verify", "allow", "prefer", "require", "verify-ca", "verify-full"];

/** An error of the server or of the connection to it. `code` is its SQLSTATE, or the system's code. */
export class PostgresError extends LcmError {
  constructor(
    message: string,
    readonly code?: string,
  ) {
    super(message);
  }
}

export function isPostgresUrl(text: string): boolean {
  return /^postgres(?:ql)?:\/\//i.test(text);
}

/** A password among the parameters is moved to its usual place, so that there is one place to hide. */
export function parsePostgresUrl(text: string): URL {
  const url = isPostgresUrl(text) && URL.canParse(text) && !/%(?![\da-f]{2})/i.test(text) ? new URL(text) : undefined;
  if (!url?.hostname || url.hash || url.pathname.includes("@") || (!url.username && url.search.includes("@"))) {
    throw new LcmError("Write the URL as postgres://USER@HOST:PORT/DATABASE, and percent-encode any @ : / ? # or %.");
  }
  url.password ||= encodeURIComponent(url.searchParams.get("password") ?? "");
  url.searchParams.delete("password");
  return url;
}

/** The URL without its password and parameters, fit to be shown. */
export function describePostgresUrl(text: string): string {
  const { username, host, pathname } = parsePostgresUrl(text);
  return `postgres://${username && `${username}@`}${host}${pathname}`;
}

/** The URL is read here because `pg` would default to plain text, and would let the environment override it. */
export function readConnectionSettings(text: string): ClientConfig {
  const url = parsePostgresUrl(text);
  const host = decodeURIComponent(url.hostname).replace(/^\[|\]$/g, "");
  const mode = url.searchParams.get("sslmode")?.toLowerCase() ?? (LOOPBACK.test(host) ? "disable" : "verify-full");
  if (!SSL_MODES.includes(mode)) throw new LcmError("The URL's sslmode must be verify-full, no-verify or disable.");
  const readPem = (parameter: string): Buffer | undefined => {
    const file = url.searchParams.get(parameter);
    return file && file !== "system" ? readFileSync(file) : undefined;
  };
  return {
    host,
    port: Number(url.port || 5432),
    user: decodeURIComponent(url.username) || undefined,
    database: decodeURIComponent(url.pathname.slice(1) || url.username) || undefined,
    password: () => {
      if (url.password) return decodeURIComponent(url.password);
      throw new Error("it asks for a password. Set PGPASSWORD, or run the command in a terminal");
    },
    ssl: mode !== "disable" && {
      // Without `host`, a certificate for an IP address is compared with "localhost".
      ...{ host, rejectUnauthorized: mode !== "no-verify" },
      ...{ ca: readPem("sslrootcert"), cert: readPem("sslcert"), key: readPem("sslkey") },
    },
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
  };
}

export class Postgres {
  private constructor(
    private readonly client: Client,
    private readonly url: string,
  ) {}

  /** Connects for as long as `work` takes. */
  static async use<T>(url: string, work: (server: Postgres) => Promise<T>): Promise<T> {
    const { default: pg } = await import("pg");
    const client = new pg.Client(readConnectionSettings(url));
    // A connection that drops between queries fails the next one.
    client.on("error", () => {});
    const server = new Postgres(client, url);
    try {
      await client.connect().catch((error) => server.fail(error));
      return await work(server);
    } finally {
      // Waiting for a server that has stopped answering to close its side would never end.
      void client.end();
      client.connection.stream.destroy();
    }
  }

  /** Without values, `sql` may be several statements, which run as one transaction. */
  async query<Row extends QueryResultRow>(sql: string, ...values: unknown[]): Promise<Row[]> {
    const result = await this.client.query<Row>(sql, values).catch((error) => this.fail(error));
    return result.rows;
  }

  /** For the statements that take no parameters, such as CREATE ROLE. */
  quote(text: string): string {
    return this.client.escapeLiteral(text);
  }

  private fail(error: unknown): never {
    const code = errorCode(error);
    const cause = clip(oneLine(errorMessage(error) || (code ?? "")), 300).replace(/\.$/, "");
    throw new PostgresError(`${describePostgresUrl(this.url)}: ${cause}. ${suggestRemedy(cause, code)}`, code);
  }
}

/** PgBouncer has no code for this, only its words. */
export function isLoginRefused(cause: string, code = ""): boolean {
  return code.startsWith("28") || /asks for a password|authentication failed|no such user/i.test(cause);
}

function suggestRemedy(cause: string, code = ""): string {
  if (/certificate/i.test(cause))
    return "Add sslrootcert=FILE to the URL to trust it, or sslmode=no-verify not to check.";
  if (/support SSL/.test(cause)) return "Turn TLS on there, or add sslmode=disable to the URL to go without.";
  if (isLoginRefused(cause, code)) return "Check the user and password.";
  if (code === "42501") return "Ask the server's administrator for that right.";
  return "Nothing is lost. Try again once the server is reachable and sound.";
}
