import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { builtPlugin } from "./repository.ts";
import { runClient, startSession, startTerminal } from "./rig/driver.mjs";
import { shownText, startMockApi } from "./rig/mock-api.mjs";

const CLIENT = fileURLToPath(new URL("node_modules/.bin/claude", import.meta.url));
/** The oldest supported client. Its platform's package is used, since the main one would claim `.bin/claude`. */
export const OLDEST_CLIENT = fileURLToPath(
  new URL(`node_modules/oldest-client-${process.arch}/claude`, import.meta.url),
);
/** How the client records, in a transcript, a hook that it showed an error for. */
const HOOK_FAULT = /"type":"hook_(non_blocking_error|error_during_execution|cancelled)"|"hookErrors":\["/;

export const bash = (command) => ({ tool: "Bash", input: { command } });

/** A `sandbox()` with a real client and a scripted model. `env` is added to the client's environment. */
export async function clientSandbox({ bin = CLIENT, env = {}, box = sandbox() } = {}) {
  if (!existsSync(bin))
    throw new Error("The Claude Code client is missing. Run `npm run test:e2e`, which installs it.");
  const api = await startMockApi();
  onTestFinished(() => api.close());
  const options = { bin, api, home: box.home, project: box.project, env };
  const sessions = [];

  /** Runs one of the client's own commands, which must succeed. */
  async function claude(...args) {
    const { code, stdout, stderr } = await runClient({ ...options, timeoutMs: 300_000 }, args);
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  }

  /** Starts a headless session; see `startSession` in the rig. */
  function session(more = {}) {
    const started = startSession({ ...options, timeoutMs: 300_000, ...more });
    sessions.push(started);
    onTestFinished(() => started.kill("SIGKILL"));
    return started;
  }

  /** Starts the interactive client in tmux; see `startTerminal` in the rig. */
  async function terminal(more = {}) {
    const started = await startTerminal({ ...options, ...more });
    onTestFinished(async () => {
      started.close();
      // The process that runs `box.run` is shared between tests, and stays.
      const leftOver = () => processesIn(box.home).filter(({ command }) => !command.includes("host-process"));
      await expect.poll(leftOver, { timeout: 30_000 }).toEqual([]);
    });
    return started;
  }

  /** Runs a new session of one prompt, and returns what the model's first request held. */
  async function nextSession(prompt = "Hello.") {
    const earlier = api.requests.length;
    const next = session();
    await next.prompt(prompt);
    await next.end();
    return shownText(api.requests.slice(earlier).find(({ kind }) => kind === "main").body);
  }

  /** Every hook error so far, from the transcripts and from what the client printed. */
  function hookErrors() {
    const folder = join(box.env.CLAUDE_CONFIG_DIR, "projects");
    const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
    const records = files.flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n"));
    const printed = sessions.flatMap((each) => each.stderr().split("\n"));
    return [...records.filter((record) => HOOK_FAULT.test(record)), ...printed.filter((line) => /hook/i.test(line))];
  }

  return {
    ...box,
    api,
    claude,
    session,
    terminal,
    nextSession,
    hookErrors,
    /** The tools that the latest headless session offered the model. */
    toolsOffered: () => sessions.at(-1).messages.findLast(({ subtype }) => subtype === "init").tools,
    async installPlugin(marketplace = builtPlugin(box)) {
      await claude("plugin", "marketplace", "add", marketplace);
      await claude("plugin", "install", "lcm@lcm");
    },
    /** The lcm processes that run for this sandbox, as `{ pid, command }`. */
    lcmProcesses: () => processesIn(box.home).filter(({ command }) => command.includes("lcm.cjs")),
  };
}

/** The processes whose working folder is in this scratch home: those that the test started, and no others. */
export function processesIn(home) {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      if (!readlinkSync(`/proc/${pid}/cwd`).startsWith(home)) return [];
      return { pid: Number(pid), command: readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ").trim() };
    } catch {
      return []; // Not a process, someone else's, or just ended.
    }
  });
}
