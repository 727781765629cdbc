// Runs the real Codex client against the mock API, with a scratch HOME and a clean environment.
import { execFile, spawn } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { until } from "../driver.mjs";

function scratch(home) {
  if (existsSync(home) && realpathSync(home) === userInfo().homedir)
    throw new Error("`home` must be a scratch directory");
  return resolve(home);
}

/**
 * Writes `<home>/.codex/config.toml`: the mock as the provider, and everything that calls out switched off.
 * `top` is TOML for top-level keys, `tables` is TOML to append, and `features` overrides feature flags.
 */
export function writeConfig({ home, project, api }, { top = "", tables = "", features = {} } = {}) {
  const off = [
    "api_key_model_discovery",
    "apps",
    "remote_plugin",
    "plugins",
    "daemon_auto_start",
    "daemon_updates",
    "in_app_updates",
  ];
  const flags = { ...Object.fromEntries(off.map((name) => [name, false])), ...features };
  mkdirSync(join(scratch(home), ".codex"), { recursive: true });
  writeFileSync(
    join(home, ".codex", "config.toml"),
    `model_provider = "mock"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
mcp_oauth_credentials_store = "file"
chatgpt_base_url = "${api.url}/unused/"
web_search = "disabled"
${top}

[model_providers.mock]
name = "Mock"
base_url = "${api.url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[tui]
show_tooltips = false

[analytics]
enabled = false

[feedback]
enabled = false

[otel]
exporter = "none"
trace_exporter = "none"
metrics_exporter = "none"

[features]
${Object.entries(flags)
  .map(([name, on]) => `${name} = ${on}`)
  .join("\n")}

[projects.${JSON.stringify(realpathSync(project))}]
trust_level = "trusted"

${tables}
`,
  );
}

function launchSpec({ bin = process.env.CODEX_BIN, home, project, api, env }) {
  if (!bin) throw new Error("pass `bin` or set CODEX_BIN to the client executable");
  const root = scratch(home);
  if (!existsSync(join(root, ".codex", "config.toml"))) throw new Error("call writeConfig first");
  mkdirSync(join(root, "tmp"), { recursive: true });
  return {
    bin: resolve(bin),
    cwd: resolve(project ?? home),
    env: {
      HOME: root,
      CODEX_HOME: join(root, ".codex"),
      PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
      SHELL: "/bin/bash",
      LANG: "C.UTF-8",
      TMPDIR: join(root, "tmp"),
      MOCK_API_KEY: "dummy-key",
      HTTPS_PROXY: api.url,
      HTTP_PROXY: api.url,
      NO_PROXY: "127.0.0.1",
      npm_config_update_notifier: "false",
      ...env,
    },
  };
}

/** Runs one client command, such as `mcp add` or `exec`, to its end. */
export function runClient(options, args) {
  const { bin, cwd, env } = launchSpec(options);
  return new Promise((done) => {
    const child = execFile(bin, args, { cwd, env, timeout: options.timeoutMs ?? 60_000 }, (error, stdout, stderr) =>
      done({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    child.stdin.end();
  });
}

/** Starts `codex app-server`, the JSON-RPC interface that the terminal client and the IDE extension use. */
export async function startServer(options) {
  const { api, timeoutMs = 60_000, onRequest = () => ({ decision: "accept" }) } = options;
  const { bin, cwd, env } = launchSpec(options);
  const child = spawn(bin, ["app-server"], { cwd, env });
  const messages = [];
  let stderr = "";
  let exit;
  let lastId = 0;

  const write = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  const exited = new Promise((done) => {
    const finish = (outcome) => {
      exit = outcome;
      done(outcome);
    };
    child.on("exit", (code, signal) => finish({ code, signal }));
    child.on("error", (error) => finish({ error: error.message }));
  });
  child.stdin.on("error", () => {}); // An early exit is reported by waitFor.
  child.stderr.on("data", (chunk) => (stderr += chunk));
  createInterface({ input: child.stdout }).on("line", async (line) => {
    const message = JSON.parse(line);
    messages.push(message);
    if (message.method && "id" in message) write({ id: message.id, result: await onRequest(message) });
  });

  async function waitFor(matches, what, from) {
    const find = () => messages.slice(from).find(matches);
    await until(() => find() || exit, what, timeoutMs).catch((error) => {
      child.kill("SIGTERM");
      throw error;
    });
    if (!find()) throw new Error(`client exited early: ${JSON.stringify(exit)}\n${stderr}`);
    return find();
  }

  async function call(method, params = {}) {
    const id = ++lastId;
    write({ id, method, params });
    const reply = await waitFor((m) => m.id === id && !m.method, method, messages.length);
    if (reply.error) throw new Error(`${method}: ${reply.error.message}`);
    return reply.result;
  }

  /** Makes a call that starts a turn, and resolves with the finished turn. */
  async function turn(method, params) {
    const from = messages.length;
    await call(method, params);
    const ended = (m) => m.method === "turn/completed" && m.params.threadId === params.threadId;
    return (await waitFor(ended, "the turn to end", from)).params.turn;
  }

  await call("initialize", { clientInfo: { name: "rig", version: "1" }, capabilities: { experimentalApi: true } });
  write({ method: "initialized" });

  return {
    /** Everything the client has sent, parsed. */
    messages,
    call,
    turn,
    stderr: () => stderr,
    /** Finished hook runs. Their `entries` are what a user interface is given to show. */
    hookRuns: () => messages.filter((m) => m.method === "hook/completed").map((m) => m.params.run),
    /** Starts a conversation, and resolves with its id, which hooks get as `session_id`. */
    async startThread(params) {
      return (await call("thread/start", { cwd, sandbox: "danger-full-access", approvalPolicy: "never", ...params }))
        .thread.id;
    },
    /** Sends a prompt, plays `steps` as the model, and resolves with the finished turn. */
    prompt(threadId, text, steps = [], params = {}) {
      api.script(steps);
      return turn("turn/start", { threadId, input: [{ type: "text", text }], ...params });
    },
    compact: (threadId) => turn("thread/compact/start", { threadId }),
    /** Closes stdin, which is a clean exit. */
    end() {
      child.stdin.end();
      return exited;
    },
    kill() {
      child.kill("SIGTERM");
      return exited;
    },
  };
}

/** Plays the user who reviews the scratch home's hooks and trusts them all. Resolves with the hooks. */
export async function trustHooks(options) {
  const server = await startServer(options);
  try {
    const { hooks } = (await server.call("hooks/list", { cwds: [resolve(options.project)] })).data[0];
    const value = Object.fromEntries(hooks.map((hook) => [hook.key, { trusted_hash: hook.currentHash }]));
    await server.call("config/batchWrite", { edits: [{ keyPath: "hooks.state", value, mergeStrategy: "upsert" }] });
    return hooks;
  } finally {
    await server.end();
  }
}
