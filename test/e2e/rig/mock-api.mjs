// A scripted stand-in for the Anthropic Messages API.
//
// A step is one model reply:
//   'text'                          a text reply, which ends the turn
//   { tool, input }                 one tool call
//   [{ tool, input }, ...]          several tool calls in one reply
//   (body) => step                  decided from the request body, may be async
// An object step may also carry `inputTokens`, the usage to report.
import { randomBytes } from "node:crypto";
import { createServer } from "node:http";

const newId = (prefix) => `${prefix}_01${randomBytes(11).toString("hex")}`;

/** Every piece of text in a content value, tool results included. */
export function textOf(content) {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(textOf).join("\n");
  return content ? textOf(content.text ?? content.content ?? "") : "";
}

/** The system prompt and messages of one request, as the model would read them. */
export const shownText = (body) => textOf([body.system, body.messages]);

function toBlocks(step) {
  return [step]
    .flat()
    .map((part) =>
      part.tool
        ? { type: "tool_use", id: newId("toolu"), name: part.tool, input: part.input ?? {} }
        : { type: "text", text: part.text ?? part },
    );
}

function stream(res, message) {
  const send = (type, data) => res.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  res.writeHead(200, { "content-type": "text/event-stream" });
  send("message_start", { message: { ...message, content: [], stop_reason: null } });
  message.content.forEach((block, index) => {
    const [empty, delta] =
      block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
    send("content_block_start", { index, content_block: { ...block, ...empty } });
    send("content_block_delta", { index, delta });
    send("content_block_stop", { index });
  });
  send("message_delta", { delta: { stop_reason: message.stop_reason, stop_sequence: null }, usage: message.usage });
  send("message_stop", {});
  res.end();
}

function sendJson(res, status, value) {
  res.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
}

export async function startMockApi({ summary = "Summary of the conversation so far." } = {}) {
  const requests = [];
  const main = [];
  const subagents = new Map();
  let side = "ok";

  // The client also calls the model for its own purposes; those calls must not use up steps.
  function route(body) {
    const lastUser = textOf(body.messages.findLast((m) => m.role === "user"));
    if (lastUser.includes("<summary> block")) {
      return ["compact", `<summary>${summary}</summary>`];
    }
    if (!body.tools?.length) return ["side", side];
    const firstUser = textOf(body.messages.find((m) => m.role === "user"));
    for (const [prompt, steps] of subagents) {
      if (firstUser.includes(prompt)) return ["subagent", steps.shift() ?? "Done."];
    }
    return ["main", main.shift() ?? "Done."];
  }

  async function handle(req, res) {
    const chunks = [];
    for await (const chunk of req) chunks.push(chunk);
    const path = req.url.split("?")[0];
    if (path === "/v1/messages/count_tokens") return sendJson(res, 200, { input_tokens: 100 });
    if (path !== "/v1/messages") {
      return sendJson(res, 404, { type: "error", error: { type: "not_found_error", message: path } });
    }
    const body = JSON.parse(Buffer.concat(chunks));
    const [kind, next] = route(body);
    requests.push({ kind, at: Date.now(), body });
    const step = typeof next === "function" ? await next(body) : next;
    const content = toBlocks(step);
    const message = {
      id: newId("msg"),
      type: "message",
      role: "assistant",
      model: body.model,
      content,
      stop_reason: content.some((b) => b.type === "tool_use") ? "tool_use" : "end_turn",
      stop_sequence: null,
      usage: { input_tokens: step.inputTokens ?? 100, output_tokens: 10 },
    };
    return body.stream ? stream(res, message) : sendJson(res, 200, message);
  }

  const server = createServer((req, res) =>
    handle(req, res).catch((error) =>
      sendJson(res, 400, { type: "error", error: { type: "invalid_request_error", message: String(error) } }),
    ),
  );
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Every request so far: { kind: 'main' | 'subagent' | 'compact' | 'side', at, body }. */
    requests,
    /** Queue replies for the main conversation. An empty queue answers "Done.". */
    script: (steps) => void main.push(...steps),
    /** Queue replies for the subagent whose task contains `prompt`. */
    scriptSubagent: (prompt, steps) => void subagents.set(prompt, [...steps]),
    /** Set the reply to every request without tools, such as a mod's. */
    scriptSide(step) {
      side = step;
    },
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
