// A scratch PostgreSQL server on loopback, for the benchmark and the end-to-end tests.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { listFolder } from "../../src/lib/files.ts";

const DEBIAN_VERSIONS = "/usr/lib/postgresql";
const NOBODY = 65_534;
const PASSWORD = "invented-p@ss/word";

export async function findFreePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export class ScratchPostgres {
  readonly folder = mkdtempSync(join(tmpdir(), "lcm-postgres-"));
  readonly password = PASSWORD;
  /** The server's certificate, which signs itself. */
  readonly certificate = join(this.folder, "server.crt");
  port = 0;
  private server: ChildProcess | undefined;
  private pooler: ChildProcess | undefined;
  private databases = 0;
  /** Neither server will run as root. */
  private readonly user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  private readonly env = {
    PATH: [
      ...listFolder(DEBIAN_VERSIONS).map((version) => join(DEBIAN_VERSIONS, version, "bin")),
      process.env.PATH,
      "/usr/sbin",
    ].join(delimiter),
    PGPASSWORD: PASSWORD,
    PGHOST: "127.0.0.1",
    PGUSER: "postgres",
    LC_ALL: "C",
  };

  /** It has a user `admin`, who may create roles but is no superuser, as on a hosted service. */
  static async create(): Promise<ScratchPostgres> {
    const postgres = new ScratchPostgres();
    const { folder, user } = postgres;
    if (user.uid) chownSync(folder, NOBODY, NOBODY);
    writeFileSync(join(folder, "password"), PASSWORD, { mode: 0o644 });
    postgres.run("initdb", [
      "-D",
      "data",
      "-U",
      "postgres",
      "-A",
      "scram-sha-256",
      "--pwfile=password",
      "-E",
      "UTF8",
      "--no-sync",
    ]);
    const request = "req -x509 -newkey rsa:2048 -nodes -keyout server.key -out server.crt -subj /CN=scratch";
    postgres.run("openssl", [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"]);
    postgres.port = await findFreePort();
    await postgres.start();
    postgres.psql("postgres", `CREATE ROLE admin LOGIN CREATEROLE PASSWORD '${PASSWORD}'`);
    return postgres;
  }

  async start(): Promise<void> {
    const settings = [
      ...["listen_addresses=127.0.0.1", "unix_socket_directories=", `port=${this.port}`],
      ...["ssl=on", "ssl_cert_file=../server.crt", "ssl_key_file=../server.key"],
    ];
    this.server = await this.serve(
      "postgres",
      ["-D", "data", ...settings.flatMap((setting) => ["-c", setting])],
      this.port,
    );
  }

  /** Stops it with no chance to finish anything, so that it has to recover when it starts again. */
  async crash(): Promise<void> {
    await stop(this.server, "SIGQUIT");
  }

  /** Starts PgBouncer in transaction mode, with one connection for each user, and returns its port. */
  async startPooler(): Promise<number> {
    const port = await findFreePort();
    writeFileSync(join(this.folder, "users.txt"), `"postgres" "${PASSWORD}"\n`, { mode: 0o644 });
    const lines = [
      ...["[databases]", `* = host=127.0.0.1 port=${this.port} auth_user=postgres`, "[pgbouncer]"],
      ...["listen_addr = 127.0.0.1", `listen_port = ${port}`, "unix_socket_dir =", "pool_mode = transaction"],
      ...["default_pool_size = 1", "auth_type = scram-sha-256", "auth_file = users.txt"],
    ];
    writeFileSync(join(this.folder, "pgbouncer.ini"), `${lines.join("\n")}\n`, { mode: 0o644 });
    this.pooler = await this.serve("pgbouncer", ["pgbouncer.ini"], port);
    return port;
  }

  /** An empty database that `admin` owns. */
  createDatabase(): string {
    const name = `scratch${++this.databases}`;
    this.psql("postgres", `CREATE DATABASE ${name} OWNER admin`);
    return name;
  }

  /** Without the password. */
  getUrl(database: string, port = this.port): string {
    return `postgres://admin@127.0.0.1:${port}/${database}`;
  }

  /** Runs SQL as the superuser, and returns its rows as text. */
  psql(database: string, sql: string): string {
    return this.run("psql", ["-XAtq", "-v", "ON_ERROR_STOP=1", "-d", database], sql).trim();
  }

  run(program: string, args: string[], input = ""): string {
    const env = { ...this.env, PGPORT: String(this.port || 1) };
    return execFileSync(program, args, {
      ...this.user,
      env,
      input,
      cwd: this.folder,
      stdio: "pipe",
      encoding: "utf8",
      maxBuffer: 2 ** 29,
    });
  }

  readLog(): string {
    return readFileSync(join(this.folder, "log"), "utf8");
  }

  /** The statements that the server ran in a database during `work`, by its own log. */
  traceStatements(database: string, work: () => void): string[] {
    this.psql("postgres", `ALTER DATABASE ${database} SET log_statement = 'all'`);
    const start = this.readLog().length;
    work();
    return (
      this.readLog()
        .slice(start)
        .match(/LOG: {2}(?:statement|execute).*/g) ?? []
    );
  }

  async remove(): Promise<void> {
    await stop(this.pooler, "SIGKILL");
    await this.crash();
    rmSync(this.folder, { recursive: true, force: true });
  }

  private async serve(program: string, args: string[], port: number): Promise<ChildProcess> {
    const log = openSync(join(this.folder, "log"), "a");
    const child = spawn(program, args, { ...this.user, env: this.env, cwd: this.folder, stdio: ["ignore", log, log] });
    await once(child, "spawn");
    while (child.exitCode === null) {
      try {
        this.run("pg_isready", ["-p", String(port)]);
        return child;
      } catch {
        await sleep(50);
      }
    }
    throw new Error(`${program} did not start:\n${this.readLog()}`);
  }
}

async function stop(child: ChildProcess | undefined, signal: NodeJS.Signals): Promise<void> {
  if (child?.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, "exit");
}
