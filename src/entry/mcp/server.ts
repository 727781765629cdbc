import { readFileSync } from "node:fs";
import {
  type CallToolResult,
  type JSONRPCMessage,
  Server,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/server";
import type { HookRunner } from "../../app/hooks/hook-runner.ts";
import { bundlePath, HOOK_TOOL, LEARN_TOOL, SERVER_NAME, VERSION } from "../../lib/installation.ts";
import { isObject, type JsonObject } from "../../lib/json.ts";
import { payloadTooLarge } from "../../lib/limits.ts";
import { OVERSIZED } from "./bounded-lines.ts";
import { INSTRUCTIONS } from "./instructions.ts";
import type { ToolThread } from "./tool-thread.ts";

interface Handlers {
  hooks: HookRunner;
  tools: ToolThread;
  /** True while this is the plugin's server and `lcm install` has wired in another. */
  standsDown(): boolean;
  /** Whether the model is asked to propose rules. */
  asksForRules: boolean;
}

/** Serves hooks and tools until the transport closes. */
export async function connect(handlers: Handlers, transport: Transport): Promise<Server> {
  const instructions = handlers.asksForRules && !handlers.standsDown() ? INSTRUCTIONS : undefined;
  const server = new Server({ name: SERVER_NAME, version: VERSION }, { capabilities: { tools: {} }, instructions });
  // The hooks' tool is not listed, so the model neither sees it nor can call it.
  const all: Tool[] = JSON.parse(readFileSync(bundlePath("tools.json"), "utf8"));
  const listed = all.filter(({ name }) => handlers.asksForRules || name !== LEARN_TOOL);
  server.setRequestHandler("tools/list", () => ({ tools: handlers.standsDown() ? [] : listed }));
  server.setRequestHandler("tools/call", ({ params }) => call(handlers, params.name, params.arguments ?? {}));
  await server.connect(transport);

  // The SDK's dispatcher validates a call five more times, which would add half to a hook's time.
  const dispatch = transport.onmessage;
  transport.onmessage = (message, extra) => {
    const reply = replyToHook(handlers, message);
    if (reply) void transport.send(reply);
    else dispatch?.(message, extra);
  };
  return server;
}

/** A hook never gets `isError`: the client would show the user an error on every call. */
function replyToHook({ hooks, standsDown }: Handlers, message: JSONRPCMessage): JSONRPCMessage | undefined {
  const isCall = "id" in message && "method" in message && message.method === "tools/call";
  if (!isCall || message.params?.name !== HOOK_TOOL) return undefined;
  const { arguments: input = {} } = message.params;
  // What is malformed goes to the SDK, which words the error.
  if (!isObject(input)) return undefined;
  const answer = standsDown() ? "" : hooks.answer(() => hooks.agent.hooks.decodeToolArguments(input));
  return { jsonrpc: "2.0", id: message.id, result: text(answer) };
}

function call({ hooks, tools }: Handlers, name: string, input: JsonObject): CallToolResult | Promise<CallToolResult> {
  if (name !== OVERSIZED) return tools.call(name, input);
  if (input.tool !== HOOK_TOOL) return { ...text(payloadTooLarge().message), isError: true };
  return text(
    hooks.answer(() => {
      throw payloadTooLarge();
    }),
  );
}

function text(content: string): CallToolResult {
  return { content: [{ type: "text", text: content }] };
}
