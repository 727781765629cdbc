import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "../../src/lib/clock.ts";
import type { Random } from "./random.ts";
import { type Call, type Turn, turn } from "./work.ts";

const HISTORY_MS = 730 * DAY_MS;
const USAGE = {
  input_tokens: 6,
  cache_creation_input_tokens: 1432,
  cache_read_input_tokens: 48_210,
  output_tokens: 212,
  server_tool_use: { web_search_requests: 0, web_fetch_requests: 0 },
  service_tier: "standard",
  cache_creation: { ephemeral_1h_input_tokens: 0, ephemeral_5m_input_tokens: 1432 },
};

/** How much has been written. `textBytes` is what the user and the model said. */
export interface Written {
  bytes: number;
  textBytes: number;
  messages: number;
}

/** Writes a session's transcript in the client's format. A lean one lacks the bulk that lcm does not keep. */
export class Transcript {
  readonly sessionId: string;
  readonly file: string;
  readonly written: Written = { bytes: 0, textBytes: 0, messages: 0 };
  private parentUuid: string | null = null;
  private lines = "";

  constructor(
    private readonly random: Random,
    folder: string,
    private readonly project: string,
    private at: number,
    private readonly isLean = false,
  ) {
    this.sessionId = random.uuid();
    this.file = join(folder, `${this.sessionId}.jsonl`);
    mkdirSync(folder, { recursive: true });
  }

  append({ prompt, calls, reply }: Turn): void {
    this.record("user", { message: { role: "user", content: prompt }, permissionMode: "default" });
    for (const call of calls) this.call(call);
    this.assistant({ type: "text", text: reply });

    const texts = [prompt, reply, ...calls.flatMap(({ remark }) => remark ?? [])];
    this.written.textBytes += texts.join("").length;
    this.written.messages += texts.length + calls.length;
    this.written.bytes += this.lines.length;
    appendFileSync(this.file, this.lines);
    this.lines = "";
  }

  private call({ id, tool, input, output, response, hasFailed, remark }: Call): void {
    if (remark) this.assistant({ type: "text", text: remark });
    const isTrimmed = this.isLean && !hasFailed && ["Read", "Edit", "Grep", "Bash"].includes(tool);
    const given = isTrimmed ? { ...input, old_string: undefined, new_string: undefined } : input;
    this.assistant({ type: "tool_use", id, name: tool, input: given });
    if (!this.isLean) {
      const data = { type: "hook_progress", hookEvent: "PostToolUse", hookName: `PostToolUse:${tool}` };
      this.record("progress", { data, toolUseID: id, parentToolUseID: id });
    }
    const result = { type: "tool_result", tool_use_id: id, content: isTrimmed ? "" : output, is_error: hasFailed };
    const toolUseResult = hasFailed ? `Error: ${output}` : response;
    this.record("user", { message: { role: "user", content: [result] }, ...(!isTrimmed && { toolUseResult }) });
  }

  private assistant(block: object): void {
    const bulk = !this.isLean && { id: `msg_01${this.random.hex(22)}`, model: "claude-opus-5-6", usage: USAGE };
    this.record("assistant", { message: { role: "assistant", content: [block], ...bulk } });
  }

  private record(type: string, fields: object): void {
    const { parentUuid, sessionId, project: cwd } = this;
    this.at += this.random.between(200, 4000);
    const stamp = { uuid: this.random.uuid(), timestamp: new Date(this.at).toISOString(), cwd, sessionId };
    const client = { userType: "external", entrypoint: "cli", version: "2.1.358", gitBranch: "main" };
    this.lines += `${JSON.stringify({ parentUuid, isSidechain: false, type, ...fields, ...stamp, ...client })}\n`;
    this.parentUuid = stamp.uuid;
  }
}

/** Writes sessions, spread over the two years up to yesterday, until there are so many bytes or messages. */
export function writeHistory(
  random: Random,
  where: { folder: string; project: string; isLean?: boolean },
  unit: "bytes" | "messages",
  amount: number,
): Written {
  const total: Written = { bytes: 0, textBytes: 0, messages: 0 };
  while (total[unit] < amount) {
    const startedAt = Date.now() - DAY_MS - HISTORY_MS * (1 - total[unit] / amount);
    const transcript = new Transcript(random, where.folder, where.project, Math.round(startedAt), where.isLean);
    const turns = random.chance(0.05) ? random.between(40, 200) : random.between(1, 20);
    for (let count = 0; count < turns; count++) transcript.append(turn(random, where.project));
    for (const key of ["bytes", "textBytes", "messages"] as const) total[key] += transcript.written[key];
  }
  return total;
}
