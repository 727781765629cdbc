import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { errorMessage } from "../../lib/errors.ts";
import { bundlePath } from "../../lib/installation.ts";

export interface ToolRequest {
  id: number;
  name: string;
  input: unknown;
  /** The folder that the session belongs to now. */
  folder: string;
  /** Nothing of this session may be stored. */
  isPrivate: boolean;
  /** Of the last hook that this server answered. */
  sessionId?: string;
}

/** The server's end of the worker thread. It starts on first use, and again if it has died. */
export class ToolThread {
  private worker: Worker | undefined;
  private lastId = 0;
  private answered: Promise<unknown> = Promise.resolve();
  private readonly waiting = new Map<number, (result: CallToolResult) => void>();

  constructor(private readonly describeSession: () => Pick<ToolRequest, "folder" | "isPrivate" | "sessionId">) {}

  call(name: string, input: unknown): Promise<CallToolResult> {
    this.worker ??= this.start();
    const request: ToolRequest = { id: ++this.lastId, name, input, ...this.describeSession() };
    this.worker.postMessage(request);
    const answer = new Promise<CallToolResult>((resolve) => this.waiting.set(request.id, resolve));
    this.answered = this.answered.then(() => answer);
    return answer;
  }

  /** Settles once every call so far has been answered. */
  idle(): Promise<unknown> {
    return this.answered;
  }

  private start(): Worker {
    // The launcher has switched V8's optimising compiler off to save memory, but ranking a search needs it.
    setFlagsFromString("--opt --no-optimize-for-size");
    const worker = new Worker(bundlePath("worker.mjs"));
    worker.on("message", ({ id, result }: { id: number; result: CallToolResult }) => this.settle(id, result));
    worker.on("error", (error) => {
      this.worker = undefined;
      const text = `lcm's tools stopped (${errorMessage(error)}). Try again, or run \`lcm doctor\`.`;
      for (const id of this.waiting.keys()) this.settle(id, { isError: true, content: [{ type: "text", text }] });
    });
    return worker;
  }

  private settle(id: number, result: CallToolResult): void {
    this.waiting.get(id)?.(result);
    this.waiting.delete(id);
  }
}
