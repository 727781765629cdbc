// The language model that the user opted in to, behind one call. Hooks never use it, and each SDK loads on first use.
import { type Config, hasProvider, PROVIDER_NAMES } from "./config.ts";
import { LcmError } from "./errors.ts";

type Settings = Config["llm"];
type ProviderName = (typeof PROVIDER_NAMES)[number];

interface Completion {
  /** The answer without the model's thinking. Missing when the model was cut off or refused. */
  text: string | undefined;
  /** As the provider counts them; 0 when it does not say. */
  usage: { inputTokens: number; outputTokens: number };
}

export interface Model {
  /** `provider/model`. */
  name: string;
  /** Makes no retry after a failure, and throws an `LcmError`. Thinking counts towards `maxTokens`. */
  complete(system: string, input: string, maxTokens: number): Promise<Completion>;
}

/** The provider objects to this very request, perhaps for its length. Sending it again is useless, but others may work. */
export class RequestRejected extends LcmError {}

interface ClientOptions {
  apiKey: string;
  baseURL?: string;
  maxRetries: 0;
  logLevel: "off";
  fetch: typeof fetch;
}

type Request = (system: string, input: string, maxTokens: number, signal: AbortSignal) => Promise<Completion>;

const PROVIDERS = {
  anthropic: {
    origin: "https://api.anthropic.com",
    defaultModel: "claude-haiku-4-5",
    keyVariable: "ANTHROPIC_API_KEY",
    headers: (key: string) => ({ "x-api-key": key, "anthropic-version": "2023-06-01" }),
    connect: connectAnthropic,
  },
  openai: {
    origin: "https://api.openai.com",
    defaultModel: "gpt-6-luna",
    keyVariable: "OPENAI_API_KEY",
    headers: (key: string) => ({ authorization: `Bearer ${key}` }),
    connect: connectOpenAi,
  },
};

/** Why an answer broke off, in Anthropic's words and then in OpenAI's. */
const UNFINISHED = ["max_tokens", "model_context_window_exceeded", "refusal", "length", "content_filter"];
/** The SDKs insist on a key, though a local server wants none. */
const NO_KEY = "none";

/** `provider/model`, and the server if it is not the provider's own. */
export function describeModel({ provider, model, baseURL }: Settings): string {
  const name = `${provider}/${model || PROVIDERS[provider as ProviderName].defaultModel}`;
  return URL.canParse(baseURL) ? `${name} at ${new URL(baseURL).host}` : name;
}

export async function connectModel(settings: Settings): Promise<Model> {
  if (!hasProvider(settings)) throw new LcmError(`llm.provider must be ${PROVIDER_NAMES.join(" or ")}.`);
  const provider = PROVIDERS[settings.provider as ProviderName];
  const { baseURL, timeoutMs } = settings;
  const model = settings.model || provider.defaultModel;

  // The keys and headers in the environment are meant for the provider, and not for a server that llm.baseURL names.
  const isOtherServer = baseURL !== "" && !`${baseURL}/`.startsWith(`${provider.origin}/`);
  const apiKey = expandVariables(settings.apiKey) || (isOtherServer ? NO_KEY : process.env[provider.keyVariable]);
  if (!apiKey)
    throw new LcmError(`There is no API key. Set llm.apiKey, or ${provider.keyVariable} in the environment.`);
  // The SDKs add headers from several variables, so all of theirs are replaced.
  const only = isOtherServer && { headers: { "content-type": "application/json", ...provider.headers(apiKey) } };
  const request = await provider.connect(model, {
    apiKey,
    baseURL: baseURL || undefined,
    maxRetries: 0,
    logLevel: "off",
    async fetch(url, init) {
      // A redirect would send the conversation somewhere that the user did not name.
      const response = await fetch(url, { ...init, ...only, redirect: "error" });
      // After a garbage collection, Node's fetch no longer aborts a body that has stalled. A pipe does.
      const body = response.body?.pipeThrough(new TransformStream(), { signal: init?.signal ?? undefined });
      return new Response(body, response);
    },
  });

  return {
    name: `${settings.provider}/${model}`,
    async complete(system, input, maxTokens) {
      const signal = AbortSignal.timeout(timeoutMs);
      try {
        const { text, usage } = await request(system, input, maxTokens, signal);
        return { text: text && removeThinking(text), usage };
      } catch (error) {
        const cause = signal.aborted ? `gave no answer within ${timeoutMs} ms (llm.timeoutMs)` : describeFailure(error);
        const Failure = [400, 413, 422].includes(readStatus(error) ?? 0) ? RequestRejected : LcmError;
        throw new Failure(`The ${settings.provider} provider ${cause}.`);
      }
    },
  };
}

/** Open models think aloud in tags. Some templates leave out the opening tag, and a cut answer lacks the closing one. */
function removeThinking(text: string): string | undefined {
  const answer = text.split(/<\/(?:think|thinking|thought)>|\[\/THINK\]/i).at(-1) ?? "";
  return /<(?:think|thinking|thought)>|\[THINK\]/i.test(answer) ? undefined : answer.trim();
}

function readStatus(error: unknown): number | undefined {
  return (error as { status?: number }).status;
}

/** Never the server's own words, which can quote the key or the conversation. */
function describeFailure(error: unknown): string {
  if (error instanceof TypeError || error instanceof SyntaxError) {
    return "sent an answer that makes no sense (check llm.baseURL)";
  }
  const status = readStatus(error);
  if (status === undefined) return "could not be reached (check llm.baseURL and the network)";
  if (status === 429) return "is limiting the rate of requests (HTTP 429)";
  if (status === 401 || status === 403)
    return `answered HTTP ${status} (check the API key; llm.baseURL gets only llm.apiKey)`;
  return `answered HTTP ${status} (${status < 500 ? "check llm.model" : "try later"})`;
}

function expandVariables(text: string): string {
  return text.replace(/\$\{(\w+)\}/g, (_, name: string) => {
    const value = process.env[name];
    if (!value) throw new LcmError(`llm.apiKey names the variable ${name}, which is not set.`);
    return value;
  });
}

async function connectAnthropic(model: string, options: ClientOptions): Promise<Request> {
  const { Anthropic } = await import("@anthropic-ai/sdk");
  const client = new Anthropic(options);
  return async (system, input, maxTokens, signal) => {
    const { content, stop_reason, usage } = await client.messages.create(
      { model, max_tokens: maxTokens, system, messages: [{ role: "user", content: input }] },
      { signal },
    );
    const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
    return {
      text: UNFINISHED.includes(stop_reason ?? "") ? undefined : text,
      usage: { inputTokens: usage?.input_tokens ?? 0, outputTokens: usage?.output_tokens ?? 0 },
    };
  };
}

async function connectOpenAi(model: string, options: ClientOptions): Promise<Request> {
  const { OpenAI } = await import("openai");
  const client = new OpenAI(options);
  // At its default effort, the default model could spend the whole limit on reasoning.
  const effort = model === PROVIDERS.openai.defaultModel ? ({ reasoning_effort: "low" } as const) : {};
  // Compatible servers such as Ollama ignore the newer name of the limit, while OpenAI's models refuse the older one.
  let limitName = client.baseURL.startsWith(PROVIDERS.openai.origin) ? "max_completion_tokens" : "max_tokens";
  return async (system, input, maxTokens, signal) => {
    const messages = [{ role: "system", content: system } as const, { role: "user", content: input } as const];
    const send = () =>
      client.chat.completions.create({ model, messages, ...effort, [limitName]: maxTokens }, { signal });
    const usesOlderName = limitName === "max_tokens";
    const { choices, usage } = await send().catch((error: Error) => {
      if (!usesOlderName || !error.message.includes("max_completion_tokens")) throw error;
      limitName = "max_completion_tokens";
      return send();
    });
    const [choice] = choices;
    return {
      text: UNFINISHED.includes(choice?.finish_reason ?? "") ? undefined : (choice?.message.content ?? undefined),
      usage: { inputTokens: usage?.prompt_tokens ?? 0, outputTokens: usage?.completion_tokens ?? 0 },
    };
  };
}
