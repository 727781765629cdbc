import { LcmError } from "./errors.ts";

const MIB = 1024 * 1024;

export const MAX_PAYLOAD_BYTES = 64 * MIB;
export const MAX_HTTP_BODY_BYTES = MIB;
export const MAX_NOTE_CHARACTERS = 8000;
export const MAX_QUERY_CHARACTERS = 1000;

/** Refuses text that is blank or past its limit. `what` names it for the user: "query", "note". */
export function requireText(what: string, text: string, limit: number): void {
  if (!text.trim()) throw new LcmError(`The ${what} is empty. Give some text.`);
  // A character is at most two code units, so only a borderline text needs counting.
  if (text.length > limit && (text.length > 2 * limit || [...text].length > limit)) {
    throw new LcmError(`The ${what} is over the limit of ${limit.toLocaleString("en-US")} characters. Shorten it.`);
  }
}

export function payloadTooLarge(): LcmError {
  return new LcmError(`A payload was over the limit of ${MAX_PAYLOAD_BYTES / MIB} MiB, and was skipped.`);
}
