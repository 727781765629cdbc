// Runs the programs that an agent would run, against a temporary store, and sees whether they learn.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Program } from "../../agents/program.ts";
import type { Installed } from "../../agents/setup.ts";
import { errorMessage } from "../../lib/errors.ts";
import { HOOK_TOOL } from "../../lib/installation.ts";
import { asObject, asText, parseJson } from "../../lib/json.ts";
import { clip } from "../../lib/text.ts";

const TIMEOUT_MS = 30_000;
const KEYWORD = "lighthouses";
const RULE = `From now on, always name test fixtures after ${KEYWORD}.`;
const NOT_RECALLED = "it ran, but a rule stated in one session was not recalled in the next";

type Run = (program: Program, messages: object[]) => Promise<string>;

/** What went wrong; nothing when a rule was learned and recalled. */
export function rehearseHook(hook: Program, installed: Installed): Promise<string | undefined> {
  const { prompted, started } = installed.buildPayloads(RULE);
  return onScratchStore(installed, async (run) => {
    await run(hook, [prompted]);
    const reply = await run(hook, [started]);
    if (reply.includes(KEYWORD)) return undefined;
    // A hook that cannot run lcm at all says why.
    return asText(asObject(parseJson(reply)).systemMessage)?.split(". ")[0] ?? NOT_RECALLED;
  });
}

/** Likewise through the MCP server, whose tools must then find the rule. */
export function rehearseServer(server: Program, installed: Installed): Promise<string | undefined> {
  const { prompted, started } = installed.buildPayloads(RULE);
  const call = (id: string, name: string, input: object): object => ({
    id,
    method: "tools/call",
    params: { name, arguments: input },
  });
  const greeting = {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "lcm-doctor", version: "1" },
  };
  const messages = [
    { id: "greet", method: "initialize", params: greeting },
    { method: "notifications/initialized" },
    call("state", HOOK_TOOL, prompted),
    call("recall", HOOK_TOOL, started),
    call("search", "lcm_search", { query: "fixtures" }),
  ].map((message) => ({ jsonrpc: "2.0", ...message }));

  return onScratchStore(installed, async (run) => {
    const lines = (await run(server, messages)).split("\n");
    const answerTo = (id: string): string => lines.find((line) => asObject(parseJson(line)).id === id) ?? "";
    if (!answerTo("greet")) return "it did not answer";
    if (!answerTo("recall").includes(KEYWORD)) return NOT_RECALLED;
    return answerTo("search").includes(KEYWORD) ? undefined : "lcm_search did not find a rule that was just learned";
  });
}

async function onScratchStore(
  installed: Installed,
  rehearse: (run: Run) => Promise<string | undefined>,
): Promise<string | undefined> {
  let scratch: string | undefined;
  try {
    scratch = mkdtempSync(join(tmpdir(), "lcm-doctor-"));
    const project = join(scratch, "project");
    mkdirSync(project);
    const env = { ...process.env, ...installed.buildEnvironment(project), LCM_HOME: join(scratch, "data") };
    return await rehearse((program, messages) => runProgram(program, messages, project, env));
  } catch (error) {
    return errorMessage(error);
  } finally {
    if (scratch) rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

function runProgram(
  { command, args }: Program,
  messages: object[],
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { cwd, env, shell: !args, timeout: TIMEOUT_MS, killSignal: "SIGKILL", windowsHide: true } as const;
    const child = execFile(command, args ?? [], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      if (error.killed) return reject(new Error(`it did not finish within ${TIMEOUT_MS / 1000} s`));
      if (typeof error.code === "string") return reject(new Error(`${command} could not be started (${error.code})`));
      const cause = /^\w*Error\b.*/m.exec(stderr)?.[0] ?? stderr.trim();
      reject(new Error(`it ended with ${error.signal ?? `code ${error.code}`}${cause && `: ${clip(cause, 300)}`}`));
    });
    // A program that does not read its input is judged by its exit.
    child.stdin?.on("error", () => {}).end(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
  });
}
