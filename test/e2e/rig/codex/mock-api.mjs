// A scripted stand-in for the OpenAI Responses API, as Codex uses it.
//
// A step is one model reply:
//   'text'                          a text reply, which ends the turn
//   { tool, input, namespace }      one tool call; a string `input` makes it a freeform (custom) call
//   [{ tool, input }, ...]          several tool calls in one reply
//   (body) => step                  decided from the request body, may be async
// An object step may also carry `inputTokens`, the usage to report.
import { randomBytes } from "node:crypto";
import { createServer } from "node:http";

const newId = (prefix) => `${prefix}_${randomBytes(12).toString("hex")}`;

/** A step for code mode, where the model reaches most tools from JavaScript. */
export const script = (source) => ({ tool: "exec", input: source });
/** A code-mode step that calls one tool and prints its whole result. */
export const viaScript = (tool, input) => script(`text(await tools.${tool}(${JSON.stringify(input)}));`);

/** Every piece of text in a content value, tool results included. */
export function textOf(content) {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(textOf).join("\n");
  return content ? textOf(content.text ?? content.content ?? content.output ?? "") : "";
}

/** The instructions and input of one request, as the model would read them. */
export const shownText = (body) => textOf([body.instructions, body.input]);

function toItem(part) {
  if (!part.tool) {
    const content = [{ type: "output_text", text: part.text ?? part }];
    return { type: "message", id: newId("msg"), role: "assistant", phase: "final_answer", content };
  }
  const call = { call_id: newId("call"), name: part.tool, namespace: part.namespace };
  return typeof part.input === "string"
    ? { type: "custom_tool_call", id: newId("ctc"), status: "completed", ...call, input: part.input }
    : { type: "function_call", id: newId("fc"), ...call, arguments: JSON.stringify(part.input ?? {}) };
}

function stream(res, step) {
  const send = (type, data) => res.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const id = newId("resp");
  const tokens = step.inputTokens ?? 100;
  res.writeHead(200, { "content-type": "text/event-stream" });
  send("response.created", { response: { id } });
  [step]
    .flat()
    .map(toItem)
    .forEach((item, output_index) => {
      if (item.type === "message") {
        send("response.output_item.added", { output_index, item: { ...item, content: [] } });
        send("response.output_text.delta", { output_index, item_id: item.id, delta: item.content[0].text });
      }
      send("response.output_item.done", { output_index, item });
    });
  send("response.completed", {
    response: { id, usage: { input_tokens: tokens, output_tokens: 10, total_tokens: tokens + 10 } },
  });
  res.end();
}

export async function startMockApi({ summary = "Summary of the conversation so far." } = {}) {
  const requests = [];
  const main = [];
  const subagent = [];
  const refused = [];

  // The client also calls the model for its own purposes; those calls must not use up steps.
  function route(body, headers) {
    const meta = JSON.parse(headers["x-codex-turn-metadata"] ?? "{}");
    if (meta.request_kind === "compaction") return ["compact", summary];
    if (body.text?.format?.schema?.properties?.title) return ["side", '{"title":"A scripted session"}'];
    if (headers["x-openai-subagent"]) return ["subagent", subagent.shift() ?? "Done."];
    return ["main", main.shift() ?? "Done."];
  }

  async function handle(req, res) {
    const chunks = [];
    for await (const chunk of req) chunks.push(chunk);
    if (req.method !== "POST" || req.url !== "/v1/responses") return void res.writeHead(404).end();
    const body = JSON.parse(Buffer.concat(chunks));
    const [kind, next] = route(body, req.headers);
    requests.push({ kind, at: Date.now(), headers: req.headers, body });
    stream(res, typeof next === "function" ? await next(body) : next);
  }

  const server = createServer((req, res) =>
    handle(req, res).catch((error) => res.writeHead(400).end(JSON.stringify({ error: { message: String(error) } }))),
  );
  // The driver names this server as the client's proxy, so a call to any other host ends here.
  server.on("connect", (req, socket) => {
    refused.push(req.url);
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Every request so far: { kind: 'main' | 'subagent' | 'compact' | 'side', at, headers, body }. */
    requests,
    /** Other hosts that the client asked for. */
    refused,
    /** Queue replies for the main conversation. An empty queue answers "Done.". */
    script: (steps) => void main.push(...steps),
    /** Queue replies for subagents, which share one queue. */
    scriptSubagent: (steps) => void subagent.push(...steps),
    /** Steps of the main conversation that the client has not asked for yet. */
    unused: () => [...main],
    /** What the model was shown in the latest request of the main conversation. */
    lastShown: () => shownText(requests.findLast((r) => r.kind === "main")?.body ?? {}),
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
