import { visit } from "jsonc-parser";
import { errorMessage } from "./errors.ts";
import { readUserText } from "./files.ts";
import { asObject, isObject } from "./json.ts";
import { parseJsonc } from "./jsonc.ts";

class Setting<T> {
  constructor(
    readonly fallback: T,
    readonly expected: string,
    readonly accepts: (value: unknown) => boolean,
  ) {}
}

const between = (fallback: number, min: number, max: number): Setting<number> =>
  new Setting(fallback, `a number from ${min} to ${max}`, (v) => typeof v === "number" && v >= min && v <= max);
const whole = (fallback: number, min: number, max: number): Setting<number> =>
  new Setting(fallback, `a whole number from ${min} to ${max}`, (v) => {
    return Number.isInteger(v) && between(fallback, min, max).accepts(v);
  });
const share = (fallback: number): Setting<number> => between(fallback, 0, 1);
const flag = (fallback: boolean): Setting<boolean> =>
  new Setting(fallback, "true or false", (v) => typeof v === "boolean");
const text = (fallback: string): Setting<string> => new Setting(fallback, "a string", (v) => typeof v === "string");
const texts = (): Setting<string[]> =>
  new Setting<string[]>([], "a list of strings", (v) => Array.isArray(v) && v.every((s) => typeof s === "string"));

/** Every key of `config.json`, with its default. Other keys are ignored. */
const SETTINGS = {
  compaction: {
    leafTokens: whole(1000, 50, 1_000_000),
    promotionThresholds: {
      eventConfidence: {
        decision: share(0.5),
        plan: share(0.7),
        errorFix: share(0.4),
        batch: share(0.3),
        pattern: share(0.2),
      },
      reinforcementBoost: share(0.3),
      maxConfidence: share(1),
      insightsMaxAgeDays: between(90, 0, 1_000_000),
    },
  },
  learnTool: { enabled: flag(true) },
  checks: { enabled: flag(true) },
  archive: { toolOutput: flag(false) },
  security: { sensitivePatterns: texts() },
  llm: {
    provider: text("local"),
    model: text(""),
    apiKey: text(""),
    baseURL: text(""),
    timeoutMs: whole(30_000, 1, 600_000),
  },
  reflection: { enabled: flag(false), dailyTokens: whole(200_000, 0, 1_000_000_000), sessionModel: text("") },
  daemon: { port: whole(3737, 0, 65_535), idleTimeoutMs: whole(1_800_000, 0, 2 ** 31 - 1) },
};

type Values<T> = T extends Setting<infer V> ? V : { [K in keyof T]: Values<T[K]> };

export type Config = Values<typeof SETTINGS>;
export type Thresholds = Config["compaction"]["promotionThresholds"];

export const PROVIDER_NAMES = ["anthropic", "openai"] as const;

export function hasProvider({ provider }: Config["llm"]): boolean {
  return PROVIDER_NAMES.some((name) => name === provider);
}

export interface LoadedConfig {
  config: Config;
  /** Bad values, for which the defaults are used. */
  problems: string[];
  /** Why the user's redaction patterns cannot be known. Nothing may be captured while this is set. */
  unreadable?: string;
}

export function loadConfig(file: string): LoadedConfig {
  let text = "";
  let unreadable: string | undefined;
  try {
    text = readUserText(file) ?? "";
  } catch (error) {
    unreadable = errorMessage(error);
  }
  const { value, fault } = text ? parseJsonc(text, { allowEmptyContent: true }) : { value: undefined };
  if (fault) {
    const advice = fault.code === "InvalidEscapeCharacter" ? "; in JSON, write each backslash twice" : "";
    unreadable = `${file} cannot be parsed (${fault.code} on line ${fault.line}${advice})`;
  }
  const problems: string[] = [];
  const config = resolve(SETTINGS, value, "", problems) as Config;
  config.security.sensitivePatterns = findConfiguredPatterns(text).map(({ pattern }) => pattern);

  // Falling back to "no patterns" would store what the user meant to hide.
  const unsafe = problems.find((problem) => /^(security|The top level)/.test(problem));
  return { config, problems, unreadable: unreadable ?? (unsafe && `${file}: ${unsafe}`) };
}

/**
 * The redaction patterns in the text of `config.json`, with their offsets. To overlook one would be a leak, so they
 * count wherever their key stands, however it is capitalised, when it is repeated, and in a file with a syntax error.
 */
export function findConfiguredPatterns(text: string): { pattern: string; offset: number }[] {
  const found: { pattern: string; offset: number }[] = [];
  if (!text) return found;
  visit(text, {
    onLiteralValue(value, offset, _length, _line, _column, getPath) {
      if (!value || !/(^|\.)sensitive[_-]?patterns?(\.\d+)?$/i.test(getPath().join("."))) return;
      // JSON reads "\b" as a backspace, but whoever writes it in a pattern means a word boundary.
      found.push({ pattern: String(value).replaceAll("\b", "\\b"), offset });
    },
  });
  return found;
}

function resolve(shape: object, given: unknown, path: string, problems: string[]): unknown {
  if (shape instanceof Setting) {
    if (given === undefined) return shape.fallback;
    if (shape.accepts(given)) return given;
    problems.push(`${path} must be ${shape.expected}`);
    return shape.fallback;
  }
  if (given !== undefined && !isObject(given)) problems.push(`${path || "The top level"} must be an object`);
  return Object.fromEntries(
    Object.entries(shape).map(([key, inner]) => [
      key,
      resolve(inner, readKey(given, key), path ? `${path}.${key}` : key, problems),
    ]),
  );
}

/** The docs name settings with dots, so `{ "a.b": 1 }` means `{ "a": { "b": 1 } }`. */
function readKey(given: unknown, key: string): unknown {
  const object = asObject(given);
  const dotted = Object.keys(object).filter((name) => name.startsWith(`${key}.`));
  if (dotted.length === 0) return object[key];
  const inner = Object.fromEntries(dotted.map((name) => [name.slice(key.length + 1), object[name]]));
  return { ...asObject(object[key]), ...inner };
}
