import assert from "node:assert/strict";
import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { hookSettings } from "../../src/agents/claude-code/setup/wiring.ts";
import { HOOK_TOOL, SERVER_NAME } from "../../src/lib/installation.ts";
import { asObject } from "../../src/lib/json.ts";
import type { Payload } from "./payloads.ts";
import { LAUNCHER, type Scratch } from "./scratch.ts";

const WIRING = hookSettings(() => ({ command: "" }), SERVER_NAME, "mcp");

export interface Answer {
  /** From writing the request to reading the reply. */
  ms: number;
  text: string;
}

/** `lcm mcp` under a bare JSON-RPC client, so that a round trip's time is the server's and the pipes'. */
export class Server {
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly replies: AsyncIterator<string>;
  private lastId = 0;

  static async start(scratch: Scratch): Promise<Server> {
    const server = new Server(scratch);
    const clientInfo = { name: "bench", version: "1" };
    await server.request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    server.send({ method: "notifications/initialized" });
    await server.request("tools/list", {});
    return server;
  }

  private constructor({ project, env }: Scratch) {
    this.child = spawn(process.execPath, [LAUNCHER, "mcp"], { cwd: project, env, stdio: ["pipe", "pipe", "inherit"] });
    this.replies = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  /** Sends the parts of a payload that the client would: those that the hook's template names. */
  hook(payload: Payload): Promise<Answer> {
    const groups = WIRING[payload.hook_event_name] ?? [];
    const [handler] = groups.find(({ matcher = "" }) => new RegExp(matcher).test(payload.tool_name ?? ""))?.hooks ?? [];
    assert(handler?.type === "mcp_tool", `The server gets no ${payload.hook_event_name} of ${payload.tool_name}.`);
    return this.call(HOOK_TOOL, filled(handler.input, payload));
  }

  call(name: string, input: object): Promise<Answer> {
    return this.request("tools/call", { name, arguments: input });
  }

  /** The baseline of a warm measure: a round trip in which lcm does nothing. */
  async ping(): Promise<number> {
    return (await this.request("ping", {})).ms;
  }

  async stop(): Promise<void> {
    this.child.stdin.end();
    await once(this.child, "exit");
  }

  private async request(method: string, params: object): Promise<Answer> {
    const started = performance.now();
    this.send({ id: ++this.lastId, method, params });
    const { value: line } = await this.replies.next();
    const ms = performance.now() - started;
    const { id, result } = JSON.parse(line);
    assert(id === this.lastId && result && !result.isError, line);
    return { ms, text: result.content?.[0]?.text ?? "" };
  }

  private send(message: object): void {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}

/** The client makes every value a string, and a missing one empty. */
function filled(template: object, values: unknown): object {
  const fields = Object.entries(template).map(([name, inner]) => {
    const value = asObject(values)[name] ?? "";
    if (typeof inner !== "string") return [name, filled(inner, value)];
    return [name, typeof value === "string" ? value : JSON.stringify(value)];
  });
  return Object.fromEntries(fields);
}
