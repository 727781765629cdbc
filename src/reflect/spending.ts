// The tokens that reflection has used, in all projects: a file a day, to which any process may append.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS, formatDay } from "../lib/clock.ts";
import { makePrivateFolder, readText } from "../lib/files.ts";
import type { Home } from "../lib/home.ts";
import { asObject, asText, parseJson } from "../lib/json.ts";

export interface Spending {
  requests: number;
  tokens: number;
  /** Why the latest answer was of no use, if it was not. */
  failure?: string;
}

/** A request is charged the most that it could cost when it leaves, and its answer corrects that. */
type Charge = { type: "request"; tokens: number } | { type: "answer"; tokens: number; failure?: string };

export function addCharge(home: Home, at: number, charge: Charge): void {
  makePrivateFolder(home.reflection);
  // A line break comes first, in case the last write was cut short.
  appendFileSync(locateLog(home, at), `\n${JSON.stringify(charge)}`, { mode: 0o600 });
}

/** Of today, or of the last `days`. */
export function readSpending(home: Home, days = 1): Spending {
  const spending: Spending = { requests: 0, tokens: 0 };
  for (let ago = days - 1; ago >= 0; ago--) {
    for (const line of readText(locateLog(home, Date.now() - ago * DAY_MS))?.split("\n") ?? []) {
      const { type, tokens, failure } = asObject(parseJson(line));
      spending.tokens += Number(tokens) || 0;
      if (type === "request") spending.requests++;
      if (type === "answer") spending.failure = asText(failure);
    }
  }
  return spending;
}

function locateLog(home: Home, at: number): string {
  return join(home.reflection, `${formatDay(at)}.jsonl`);
}
