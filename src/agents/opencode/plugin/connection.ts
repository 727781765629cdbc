// The plugin's end of `lcm mcp`. lcm's work stays in a process of its own, so that no crash or lock of its can take the
// client down. That process ends when its input closes, which it does however the client ends.
import { type ChildProcessByStdio, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { asObject, type JsonObject, parseJson } from "../../../lib/json.ts";
import type { Program } from "../../program.ts";

/** A server that keeps dying is started no more often than this. */
const RESTART_MS = 10_000;
const GREETING = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "opencode", version: "1" } };

/** No method throws. A request that fails or is late yields an empty result. */
export class Connection {
  /** The server's answer to `initialize`. */
  greeting: JsonObject = {};
  private child: ChildProcessByStdio<Writable, Readable, null> | undefined;
  private mayStartAt = 0;
  private lastId = 0;
  /** From a late answer until the next one. Requests are skipped meanwhile, or each would wait its whole time too. */
  private isStalled = false;
  private readonly waiting = new Map<unknown, (result: JsonObject) => void>();

  constructor(
    private readonly program: Program,
    private readonly folder: string,
  ) {}

  request(method: string, params: object, timeoutMs: number): Promise<JsonObject> {
    if (!this.child && Date.now() >= this.mayStartAt) this.start();
    if (!this.child || this.isStalled) return Promise.resolve({});
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        this.isStalled = true;
        resolve({});
      }, timeoutMs);
      this.send(method, params, (result) => {
        clearTimeout(timer);
        resolve(result);
      });
    });
  }

  close(): void {
    this.mayStartAt = Number.POSITIVE_INFINITY;
    if (this.isStalled) this.child?.kill("SIGKILL");
    this.child?.stdin.end();
    this.disconnect();
  }

  private start(): void {
    this.mayStartAt = Date.now() + RESTART_MS;
    try {
      const { command, args = [] } = this.program;
      const child = spawn(command, args, { cwd: this.folder, stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
      const onGone = (): unknown => this.child === child && this.disconnect();
      child.on("error", onGone).on("close", onGone);
      child.stdin.on("error", () => {});
      createInterface({ input: child.stdout }).on("line", (line) => this.receive(asObject(parseJson(line))));
      this.child = child;
    } catch {
      return;
    }
    this.send("initialize", GREETING, (result) => {
      this.greeting = result;
    });
    this.send("notifications/initialized", {});
  }

  private send(method: string, params: object, onResult?: (result: JsonObject) => void): void {
    const id = onResult && ++this.lastId;
    if (onResult) this.waiting.set(id, onResult);
    this.child?.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  }

  private receive({ id, result }: JsonObject): void {
    this.isStalled = false;
    this.waiting.get(id)?.(asObject(result));
    this.waiting.delete(id);
  }

  private disconnect(): void {
    this.child = undefined;
    this.isStalled = false;
    for (const id of this.waiting.keys()) this.receive({ id });
  }
}
