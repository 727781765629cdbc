// Runs inside OpenCode, whose Bun loads it as TypeScript, so it imports no package and next to nothing of lcm's. It passes
// what happens to `lcm mcp` (see `../hooks.ts`), and puts the replies where the client takes them.
import type { Reply } from "../../../domain/hook-event.ts";
import { asArray, asObject, asText, type JsonObject, parseJson } from "../../../lib/json.ts";
import type { Program } from "../../program.ts";
import { Connection } from "./connection.ts";

/** The client waits for a hook without limit. */
const TIMEOUT_MS = { hook: 5000, start: 15_000, tool: 60_000 };
const TOAST_MS = 10_000;
const FORK_TITLE = /\(fork #\d+\)$/;

interface PluginInput {
  directory: string;
  client: {
    session: { get(request: { path: { id: string } }): Promise<{ data?: JsonObject }> };
    tui: { showToast(request: { body: object }): Promise<unknown> };
  };
}

interface Session {
  /** Starts each of its payloads. A subagent's session goes by the id of the one that the user is in. */
  identity: { sessionId: string; subagentId?: string; permission?: unknown };
  /** lcm's reply to its start, or to its latest compaction. Unset until lcm has given one. */
  started?: Promise<Reply | undefined>;
}

interface Call {
  tool: string;
  sessionID: string;
  callID: string;
  args?: unknown;
}

export async function startPlugin(input: PluginInput, server: Program): Promise<object> {
  const plugin = new Plugin(input, new Connection(server, input.directory));
  const tools = await plugin.listTools();
  const describeTool = ({ name, description }: JsonObject): [string, object] => [
    String(name),
    { description, args: {}, execute: (args: object, call: Call) => plugin.callTool(String(name), args, call) },
  ];
  const before = ignoringFaults(plugin.beforeCall);
  const hooks = {
    config: plugin.noteConfig,
    event: plugin.onEvent,
    dispose: plugin.end,
    "command.execute.before": plugin.markCommand,
    "chat.message": plugin.onPrompt,
    "experimental.chat.system.transform": plugin.addStandingContext,
    "experimental.session.compacting": plugin.beforeCompaction,
    "tool.execute.after": plugin.afterCall,
    // In a tool's `args`, plain JSON Schema would make every argument required.
    "tool.definition": ({ toolID }: JsonObject, definition: JsonObject) => {
      const tool = tools.find(({ name }) => name === toolID);
      if (tool) definition.jsonSchema = tool.inputSchema;
    },
  };
  return {
    ...Object.fromEntries(
      Object.entries(hooks).map(([name, hook]) => [name, ignoringFaults(hook as (...args: unknown[]) => unknown)]),
    ),
    tool: Object.fromEntries(tools.map(describeTool)),
    // The client cannot ask the user, so every objection is a denial.
    async "tool.execute.before"(call: Call, output: JsonObject) {
      const objection = await before(call, output);
      if (objection) throw new Error(objection.reason);
    },
  };
}

/** The error boundary. A hook that threw would fail the user's prompt, or lose a tool's output. */
function ignoringFaults<Args extends unknown[], Result>(hook: (...args: Args) => Result) {
  return async (...args: Args): Promise<Awaited<Result> | undefined> => {
    try {
      return await hook(...args);
    } catch {
      return undefined;
    }
  };
}

class Plugin {
  private readonly sessions = new Map<string, Promise<Session>>();
  /** Sessions that were made empty in this process. Any other is being resumed. */
  private readonly created = new Set<unknown>();
  /** Calls that have begun. A fork reports its copies of old calls as if they had just ended. */
  private readonly running = new Set<string>();
  private mcpServers: string[] = [];

  constructor(
    private readonly input: PluginInput,
    private readonly connection: Connection,
  ) {}

  async listTools(): Promise<JsonObject[]> {
    return asArray((await this.connection.request("tools/list", {}, TIMEOUT_MS.start)).tools).map(asObject);
  }

  async callTool(name: string, args: object, { sessionID }: Call): Promise<string> {
    // The server takes a tool's caller to be the session of the last hook, and sessions can run side by side.
    void this.send(await this.findSession(sessionID), "PreToolUse", { tool: name });
    const result = await this.connection.request("tools/call", { name, arguments: args }, TIMEOUT_MS.tool);
    const text = readResult(result) ?? "lcm did not answer. Carry on without it.";
    if (result.isError || !result.content) throw new Error(text);
    return text;
  }

  readonly noteConfig = ({ mcp }: JsonObject): void => {
    const names = Object.keys(asObject(mcp)).map((name) => name.replace(/[^\w-]/g, "_"));
    this.mcpServers = names.sort((a, b) => b.length - a.length);
  };

  /** A custom command arrives as a prompt that looks typed. The mark is stored with it, so the history knows too. */
  readonly markCommand = ({ command, arguments: given }: JsonObject, { parts }: { parts: JsonObject[] }): void => {
    markText(parts, { command, arguments: given });
  };

  readonly onPrompt = async (
    { sessionID }: Call,
    { message, parts }: { message: JsonObject; parts: JsonObject[] },
  ): Promise<void> => {
    // `opencode run` can also continue a session that a person began. Any mark also rules out an unmarked command.
    markText(parts, { headless: process.argv.slice(2).includes("run") });
    const session = await this.findSession(sessionID);
    const started = await this.start(session);
    if (session.identity.subagentId) return;
    const typed = parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
    const reply = await this.send(session, "UserPromptSubmit", { parts: typed });
    const notice = [started?.notice, reply?.notice].filter(Boolean).join("\n");
    if (started) started.notice = undefined;
    // A part without an id fails the prompt. The model sees a synthetic part, and the user an ignored one.
    const add = (text: string | undefined, audience: object): void => {
      const id = asText(parts.at(-1)?.id);
      if (text && id) parts.push({ id: `${id}a`, sessionID, messageID: message.id, type: "text", text, ...audience });
    };
    add(reply?.context, { synthetic: true });
    add(notice, { ignored: true });
  };

  /** The system prompt is built anew for each request, so what is put there outlasts compaction. */
  readonly addStandingContext = async ({ sessionID }: Partial<Call>, { system }: { system: string[] }) => {
    if (!sessionID) return;
    const session = await this.findSession(sessionID);
    const instructions = session.identity.subagentId ? undefined : asText(this.connection.greeting.instructions);
    const text = [instructions, (await this.start(session))?.context].filter(Boolean).join("\n\n");
    // Some models refuse a second system message.
    if (text) system.push([system.pop(), text].filter(Boolean).join("\n\n"));
  };

  readonly beforeCall = async (call: Call, { args }: JsonObject): Promise<Reply["objection"]> => {
    this.running.add(`${call.sessionID} ${call.callID}`);
    return (await this.sendCall("PreToolUse", call, { input: args }))?.objection;
  };

  readonly afterCall = async (call: Call, result: JsonObject): Promise<void> => {
    this.running.delete(`${call.sessionID} ${call.callID}`);
    const { exit, answers } = asObject(result.metadata);
    const output = call.tool === "bash" ? result.output : undefined;
    const reply = await this.sendCall("PostToolUse", call, { input: call.args, output, metadata: { exit, answers } });
    this.toast(reply);
    if (!reply?.context) return;
    if (typeof result.output === "string") result.output += `\n\n${reply.context}`;
    else asArray(result.content).push({ type: "text", text: reply.context });
  };

  readonly beforeCompaction = async ({ sessionID }: Call): Promise<void> => {
    await this.send(await this.findSession(sessionID), "PreCompact");
  };

  readonly onEvent = async ({ event }: { event: { type: string; properties: JsonObject } }): Promise<void> => {
    const { type, properties } = event;
    if (type === "message.part.updated") return this.afterError(asObject(properties.part));
    const { id, title } = asObject(properties.info);
    if (type === "session.created" && !FORK_TITLE.test(String(title))) this.created.add(id);
    if (type !== "session.idle" && type !== "session.compacted") return;
    const session = await this.sessions.get(String(properties.sessionID));
    if (!session) return;
    if (type === "session.idle") return this.toast(await this.send(session, "Stop"));
    const earlier = session.started;
    session.started = this.send(session, "SessionStart", { source: "compact" }).then((reply) => reply ?? earlier);
  };

  readonly end = async (): Promise<void> => {
    try {
      await Promise.all([...this.sessions.values()].map(async (session) => this.send(await session, "SessionEnd")));
    } finally {
      this.connection.close();
    }
  };

  /** A call that is refused or throws gets no `tool.execute.after`. */
  private async afterError({ tool, sessionID, callID, state }: JsonObject): Promise<void> {
    if (asObject(state).status !== "error" || !this.running.delete(`${sessionID} ${callID}`)) return;
    this.toast(await this.sendCall("PostToolUse", { tool, sessionID, callID } as Call, asObject(state)));
  }

  /** Hooks name a session only by its id. */
  private findSession(id: string): Promise<Session> {
    const lookUp = async (): Promise<Session> => {
      const { data } = await this.input.client.session.get({ path: { id } });
      // Without it, a subagent's task could pass for the user's words.
      if (!data) throw new Error(`OpenCode does not know the session ${id}.`);
      const parentId = asText(data.parentID);
      if (!parentId) return { identity: { sessionId: id, permission: data.permission } };
      return { identity: { ...(await this.findSession(parentId)).identity, subagentId: id } };
    };
    const known = this.sessions.get(id);
    if (known) return known;
    const session = lookUp();
    this.sessions.set(id, session);
    session.catch(() => this.sessions.delete(id));
    return session;
  }

  /** The client reports no start of a resumed session, so each starts when it is first heard of. */
  private async start(session: Session): Promise<Reply | undefined> {
    const source = this.created.has(session.identity.sessionId) ? "startup" : "resume";
    session.started ??= this.send(session, "SessionStart", { source });
    const reply = await session.started;
    if (!reply) session.started = undefined;
    return reply;
  }

  private async sendCall(hook: string, { tool, sessionID, callID }: Call, state: object): Promise<Reply | undefined> {
    const server = this.mcpServers.find((name) => tool.startsWith(`${name}_`));
    return this.send(await this.findSession(sessionID), hook, { tool, callID, server, state });
  }

  /** Undefined if the server did not answer. What it missed, it reads from the client's database later. */
  private async send({ identity }: Session, hook: string, fields: object = {}): Promise<Reply | undefined> {
    const payload = { hook, ...identity, folder: this.input.directory, pid: process.pid, ...fields };
    const timeoutMs = hook === "SessionStart" ? TIMEOUT_MS.start : TIMEOUT_MS.hook;
    const result = await this.connection.request("tools/call", { name: "lcm_hook", arguments: payload }, timeoutMs);
    return result.content ? asObject(parseJson(readResult(result) ?? "{}")) : undefined;
  }

  private toast(reply: Reply | undefined): void {
    if (!reply?.notice) return;
    this.input.client.tui
      .showToast({ body: { message: reply.notice, variant: "info", duration: TOAST_MS } })
      .catch(() => {});
  }
}

function readResult({ content }: JsonObject): string | undefined {
  return asText(asObject(asArray(content)[0]).text);
}

function markText(parts: JsonObject[], mark: object): void {
  for (const part of parts.filter(({ type, synthetic }) => type === "text" && !synthetic)) {
    const metadata = asObject(part.metadata);
    part.metadata = { ...metadata, lcm: { ...asObject(metadata.lcm), ...mark } };
  }
}
