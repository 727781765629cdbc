import type { Config } from "../lib/config.ts";
import { LcmError } from "../lib/errors.ts";

type Settings = Config["llm"];

/** A model that writes summaries. */
export interface Provider {
  /** `provider/model`. */
  author: string;
  /** Nothing when the model did not finish an answer. */
  complete(instructions: string, input: string): Promise<string | undefined>;
}

interface ClientOptions {
  apiKey: string;
  baseURL?: string;
  maxRetries: number;
  fetchOptions: { redirect: "error" };
}

type Ask = (instructions: string, input: string, signal: AbortSignal) => Promise<string | undefined>;

const PROVIDERS = new Map([
  ["anthropic", { connect: anthropic, defaultModel: "claude-haiku-4-5", keyVariable: "ANTHROPIC_API_KEY" }],
  ["openai", { connect: openai, defaultModel: "gpt-4.1-mini", keyVariable: "OPENAI_API_KEY" }],
]);

/** Far more than a summary needs, since some models spend tokens on thinking first. */
const MAX_TOKENS = 2048;
/** Why an answer broke off, in Anthropic's words and then in OpenAI's. */
const UNFINISHED = ["max_tokens", "model_context_window_exceeded", "refusal", "length", "content_filter"];
/** The SDKs insist on a key, though a local server wants none. */
const NO_KEY = "none";

export function hasProvider({ provider }: Settings): boolean {
  return PROVIDERS.has(provider);
}

/** The provider that the user opted in to. Its SDK is loaded only here. */
export async function connect(settings: Settings): Promise<Provider> {
  const known = PROVIDERS.get(settings.provider);
  if (!known) throw new LcmError(`llm.provider must be one of ${[...PROVIDERS.keys()].join(", ")}.`);
  const model = settings.model || known.defaultModel;
  const apiKey = expandVariables(settings.apiKey) || process.env[known.keyVariable] || (settings.baseURL && NO_KEY);
  if (!apiKey) throw new LcmError(`There is no API key. Set llm.apiKey, or ${known.keyVariable} in the environment.`);
  const ask = await known.connect({ ...settings, model, apiKey });
  return {
    author: `${settings.provider}/${model}`,
    complete(instructions, input) {
      const signal = AbortSignal.timeout(settings.timeoutMs);
      return ask(instructions, input, signal).catch((error) => {
        const cause = signal.aborted
          ? `gave no answer within ${settings.timeoutMs} ms (llm.timeoutMs)`
          : causeOf(error);
        throw new LcmError(`The ${settings.provider} provider ${cause}.`);
      });
    },
  };
}

/** Never the server's own words, which can quote the key or the conversation. */
function causeOf(error: unknown): string {
  if (error instanceof TypeError || error instanceof SyntaxError)
    return "sent an answer that makes no sense (check llm.baseURL)";
  const { status } = error as { status?: number };
  if (status === undefined) return "could not be reached (check llm.baseURL and the network)";
  if (status === 429) return "is limiting the rate of requests (HTTP 429)";
  const advice =
    status === 401 || status === 403 ? "check the API key" : status < 500 ? "check llm.model" : "try later";
  return `answered HTTP ${status} (${advice})`;
}

function expandVariables(text: string): string {
  return text.replace(/\$\{(\w+)\}/g, (_, name: string) => {
    const value = process.env[name];
    if (!value) throw new LcmError(`llm.apiKey names the variable ${name}, which is not set.`);
    return value;
  });
}

function clientOptions({ apiKey, baseURL }: Settings): ClientOptions {
  // The next run is the retry. A redirect would send the conversation somewhere that the user did not name.
  return { apiKey, baseURL: baseURL || undefined, maxRetries: 0, fetchOptions: { redirect: "error" } };
}

async function anthropic(settings: Settings): Promise<Ask> {
  const { Anthropic } = await import("@anthropic-ai/sdk");
  const client = new Anthropic(clientOptions(settings));
  return async (system, content, signal) => {
    const answer = await client.messages.create(
      { model: settings.model, max_tokens: MAX_TOKENS, system, messages: [{ role: "user", content }] },
      { signal },
    );
    if (UNFINISHED.includes(answer.stop_reason ?? "")) return undefined;
    return answer.content.map((block) => (block.type === "text" ? block.text : "")).join("");
  };
}

async function openai(settings: Settings): Promise<Ask> {
  const { OpenAI } = await import("openai");
  const client = new OpenAI(clientOptions(settings));
  return async (system, content, signal) => {
    const messages = [{ role: "system", content: system } as const, { role: "user", content } as const];
    const answer = await client.chat.completions.create(
      { model: settings.model, max_completion_tokens: MAX_TOKENS, messages },
      { signal },
    );
    const [choice] = answer.choices;
    if (UNFINISHED.includes(choice?.finish_reason ?? "")) return undefined;
    return choice?.message.content ?? undefined;
  };
}
