import { execFileSync, spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, inject, onTestFinished } from "vitest";
import { readFrames } from "../../src/store/archive/message-copy.ts";
import { runInHost } from "./host.ts";

export const LAUNCHER = fileURLToPath(new URL("../../lcm.cjs", import.meta.url));
const CLOCK = fileURLToPath(new URL("clock.cjs", import.meta.url));
/** These commands serve until they are stopped, or start a process that does. */
const SERVERS = ["mcp", "daemon", "ui"];
const HOST_OPTIONS = ["cwd", "env", "input", "now"];

/** Any other option of `spawnSync`, or an option for Node itself, needs a real process. */
function suitsHost([command], options) {
  const isPlain = Object.keys(options).every((name) => HOST_OPTIONS.includes(name)) && !options.env?.NODE_OPTIONS;
  return inject("useHost") && isPlain && !SERVERS.includes(command);
}

/** A scratch home with one project in it, and the ways to run lcm there. It is removed when the test ends. */
export function sandbox() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "lcm-")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  const data = join(home, ".lossless-claude");
  const env = {
    HOME: home,
    // Windows finds the home folder by this, and passes the real one on when it is missing.
    USERPROFILE: home,
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    PATH: [dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
    NO_COLOR: "1",
    TZ: "UTC",
  };

  function folder(name) {
    mkdirSync(join(home, name), { recursive: true });
    return join(home, name);
  }

  function write(file, content) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
    return file;
  }

  const project = folder("shop");
  const optionsFor = (options) => ({ cwd: project, ...options, env: { ...env, ...options.env } });

  /** The arguments of `spawn` for a real process. */
  function commandFor(args, { now, launcher = LAUNCHER, ...options }) {
    if (now === undefined) return [process.execPath, [launcher, ...args], optionsFor(options)];
    const withClock = { ...options, env: { ...options.env, TEST_CLOCK: String(now) } };
    return [process.execPath, ["--require", CLOCK, launcher, ...args], optionsFor(withClock)];
  }

  /**
   * Runs a command, and returns `{ status, stdout, stderr }`. The options are `cwd`, `env`, `input`, `now` (the time at
   * which lcm's clock starts), `launcher` (of another copy of lcm) and
   * `realProcess` (start Node and the launcher, and do not use the shared host).
   */
  function attempt(args, { realProcess = false, ...options } = {}) {
    if (!realProcess && suitsHost(args, options)) return runInHost([LAUNCHER, ...args], optionsFor(options));
    return spawnSync(...commandFor(args, { encoding: "utf8", maxBuffer: 2 ** 28, ...options }));
  }

  /** Runs a command that must succeed, and returns what it printed. */
  function run(args, options = {}) {
    const { status, stdout, stderr } = attempt(args, options);
    expect(status, stderr).toBe(0);
    return stdout;
  }

  /** Sends a payload, or raw text, to `lcm hook`, which must exit 0 in silence. Returns its reply, if any. */
  function hook(payload, options = {}) {
    const { cwd = project } = options;
    const input = typeof payload === "string" ? payload : JSON.stringify({ cwd, ...payload });
    const result = attempt(["hook"], { ...options, input, env: { CLAUDE_PROJECT_DIR: cwd, ...options.env } });
    expect({ status: result.status, stderr: result.stderr }).toEqual({ status: 0, stderr: "" });
    return result.stdout ? JSON.parse(result.stdout) : undefined;
  }

  /** Starts `lcm mcp` under the SDK's client. Its `hook` sends a payload the warm way. `name` is the client's. */
  async function mcp(options = {}) {
    const { cwd = project, launcher = LAUNCHER, name = "claude-code", args = [] } = options;
    // Loaded here, since most test files never need it.
    const { Client } = await import("@modelcontextprotocol/client");
    const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [launcher, "mcp", ...args],
      ...optionsFor({ cwd, env: { CLAUDE_PROJECT_DIR: cwd, ...options.env } }),
    });
    const client = new Client({ name, version: "1" });
    await client.connect(transport);
    onTestFinished(() => client.close());
    const call = (name, input = {}) => client.callTool({ name, arguments: input });
    async function warmHook(payload) {
      const { isError, content } = await call("lcm_hook", { cwd, ...payload });
      expect(isError).toBeFalsy();
      return content[0].text ? JSON.parse(content[0].text) : undefined;
    }
    return { client, call, hook: warmHook, pid: transport.pid };
  }

  const idOf = (path) => createHash("sha256").update(path).digest("hex");
  const json = (args, options = {}) => JSON.parse(run([...args, "--json"], options));

  return {
    home,
    data,
    env,
    project,
    folder,
    write,
    attempt,
    run,
    json,
    hook,
    mcp,
    spawn: (args, options = {}) => spawn(...commandFor(args, options)),
    configure: (config) => write(join(data, "config.json"), config),
    memories: (status = "active", options = {}) => json(["list", "--status", status], options),
    sidecarFile: (path = project) => join(data, "events", `${idOf(path)}.db`),
    databaseFile: (path = project) => join(data, "projects", idOf(path), "memory.db"),
    git: (cwd, ...args) =>
      execFileSync("git", ["-c", "user.name=Dev", "-c", "user.email=dev@example.com", ...args], {
        cwd,
        env,
        stdio: "pipe",
      }).toString(),
    /** The files under the data folder that hold some text, in any byte. */
    filesHolding: (text) =>
      readdirSync(data, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
        .filter((file) => readFileSync(file).includes(text) || JSON.stringify([...readFrames(file)]).includes(text)),
  };
}

/** Runs one statement on a database, and returns its rows. */
export function query(file, sql, ...values) {
  const db = new DatabaseSync(file, { timeout: 5000 });
  try {
    return db.prepare(sql).all(...values);
  } finally {
    db.close();
  }
}

/** What a hook's reply gives the model; "" for nothing. */
export const contextOf = (reply) => reply?.hookSpecificOutput?.additionalContext ?? "";
