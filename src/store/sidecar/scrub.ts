import { join } from "node:path";
import { listFolder, readText, writePrivateFile } from "../../lib/files.ts";
import { parseJson } from "../../lib/json.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import type { Database } from "../database/database.ts";

/** Fields that lcm goes by, and that hold none of the user's words. */
const STRUCTURE =
  /^(?:key|id|session_?[iI]d|agent|(?:sub)?agentId|ts|hook|outcome|type|step|operation|intent|hash|blamed|worktree)$/;

/** Redacts the strings in a JSON text, where escapes would hide them from a pattern; or any other text as it is. */
export function redactJson(json: string, redact: Redact): string {
  const value = parseJson(json);
  if (typeof value !== "object") return redact(json);
  const redacted = JSON.stringify(value, (field, inner) =>
    typeof inner === "string" && !STRUCTURE.test(field) ? redact(inner) : inner,
  );
  return redacted === JSON.stringify(value) ? json : redacted;
}

/** Redacts the sidecar's events, errors and prompts again. Returns how many rows changed. */
export function scrubSidecar(db: Database, redact: Redact): number {
  return db.transaction(
    () =>
      db.rewrite("events", "data", (data) => redactJson(data, redact)) +
      db.rewrite("error_log", "error", redact) +
      db.rewrite("prompts", "text", redact),
  );
}

/** Redacts a file with one JSON text a line. Returns how many lines changed. */
export function scrubLines(file: string, redact: Redact): number {
  const lines = readText(file)?.split("\n") ?? [];
  const redacted = lines.map((line) => redactJson(line, redact));
  const changed = redacted.filter((line, index) => line !== lines[index]).length;
  if (changed) writePrivateFile(file, redacted.join("\n"));
  return changed;
}

export function scrubSpool(folder: string, redact: Redact): number {
  return listFolder(folder).reduce((changed, name) => changed + scrubLines(join(folder, name), redact), 0);
}
