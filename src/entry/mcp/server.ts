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
import { asObject, asText, isObject, type JsonObject } from "../../lib/json.ts";
import { payloadTooLarge } from "../../lib/limits.ts";
import { OVERSIZED } from "./bounded-lines.ts";
import { INSTRUCTIONS } from "./instructions.ts";
import type { ToolThread } from "./tool-thread.ts";
import { isHookedClient, RULES_TOOL } from "./unhooked.ts";

interface Handlers {
  hooks: HookRunner;
  tools: ToolThread;
  /** True while this is the plugin's server and `lcm install` has wired in another. */
  standsDown(): boolean;
  /** Whether the model is asked to propose rules. */
  asksForRules: boolean;
  /** The block that a session would start with. */
  readBlock(): string | undefined;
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

  // The SDK fixes its instructions before the client has said who it is, so the block is added to its answer.
  const greetUnhooked = (id: unknown): void => {
    listed.push(RULES_TOOL);
    const send = transport.send.bind(transport);
    transport.send = (message, options) => {
      if (!("result" in message) || message.id !== id) return send(message, options);
      transport.send = send;
      const withBlock = [handlers.readBlock(), instructions].filter(Boolean).join("\n\n") || undefined;
      return send({ ...message, result: { ...message.result, instructions: withBlock } }, options);
    };
  };

  // The SDK's dispatcher validates a call five more times, which would add half to a hook's time.
  const dispatch = transport.onmessage;
  transport.onmessage = (message, extra) => {
    if ("id" in message && "method" in message && message.method === "initialize") {
      const clientName = asText(asObject(message.params?.clientInfo).name) ?? "";
      if (!isHookedClient(clientName)) greetUnhooked(message.id);
    }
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

function call(
  { hooks, tools, readBlock }: Handlers,
  name: string,
  input: JsonObject,
): CallToolResult | Promise<CallToolResult> {
  if (name === RULES_TOOL.name) return text(readBlock() ?? "lcm has no rules to give for this project.");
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
