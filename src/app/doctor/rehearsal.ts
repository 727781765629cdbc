// Runs the programs that the client would run, against a temporary store, and sees whether they learn.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HOOK_TOOL } from "../../agents/claude-code/wiring.ts";
import type { Program } from "../../agents/program.ts";
import { messageOf } from "../../lib/errors.ts";
import { asObject, asText, parseJson } from "../../lib/json.ts";
import { clip } from "../../lib/text.ts";

const TIMEOUT_MS = 30_000;
const KEYWORD = "lighthouses";
const STATING = {
  hook_event_name: "UserPromptSubmit",
  session_id: "doctor-1",
  prompt: `From now on, always name test fixtures after ${KEYWORD}.`,
};
const RETURNING = { hook_event_name: "SessionStart", session_id: "doctor-2", source: "startup" };
const NOT_RECALLED = "it ran, but a rule stated in one session was not recalled in the next";

type Run = (program: Program, messages: object[]) => Promise<string>;

/** What went wrong; nothing when a rule was learned and recalled. */
export function rehearseHook(hook: Program, env: NodeJS.ProcessEnv = {}): Promise<string | undefined> {
  return onScratchStore(env, async (run) => {
    await run(hook, [STATING]);
    const reply = await run(hook, [RETURNING]);
    if (reply.includes(KEYWORD)) return undefined;
    // A hook that cannot run lcm at all says why.
    return asText(asObject(parseJson(reply)).systemMessage)?.split(". ")[0] ?? NOT_RECALLED;
  });
}

/** Likewise through the MCP server, whose tools must then find the rule. */
export function rehearseServer(server: Program, env: NodeJS.ProcessEnv = {}): Promise<string | undefined> {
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
    call("state", HOOK_TOOL, STATING),
    call("recall", HOOK_TOOL, RETURNING),
    call("search", "lcm_search", { query: "fixtures" }),
  ].map((message) => ({ jsonrpc: "2.0", ...message }));

  return onScratchStore(env, async (run) => {
    const lines = (await run(server, messages)).split("\n");
    const answerTo = (id: string): string => lines.find((line) => asObject(parseJson(line)).id === id) ?? "";
    if (!answerTo("greet")) return "it did not answer";
    if (!answerTo("recall").includes(KEYWORD)) return NOT_RECALLED;
    return answerTo("search").includes(KEYWORD) ? undefined : "lcm_search did not find a rule that was just learned";
  });
}

async function onScratchStore(
  env: NodeJS.ProcessEnv,
  rehearse: (run: Run) => Promise<string | undefined>,
): Promise<string | undefined> {
  let scratch: string | undefined;
  try {
    scratch = mkdtempSync(join(tmpdir(), "lcm-doctor-"));
    const project = join(scratch, "project");
    mkdirSync(project);
    // Under `claude -p`, a rule would rightly stay a candidate.
    const own = { LCM_HOME: join(scratch, "data"), CLAUDE_PROJECT_DIR: project, CLAUDE_CODE_ENTRYPOINT: "cli" };
    return await rehearse((program, messages) =>
      outputOf(program, messages, project, { ...process.env, ...env, ...own }),
    );
  } catch (error) {
    return messageOf(error);
  } finally {
    if (scratch) rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

function outputOf(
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
