// How often redaction changes real conversations, and how fast it is: `node bench/run.mjs redaction DATA [--show]`.
// Each change is counted as a loss. `--show` prints them, so that real secrets can be told from mistakes.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parseJson } from "../src/lib/json.ts";
import { createRedactor } from "../src/lib/privacy/redact.ts";
import { findSecrets } from "../src/lib/privacy/secret-formats.ts";

/** Each source's file or folder, and the JSON fields that hold what was said or run. */
const SOURCES: [path: string, fields: string[]][] = [
  ["prompts.jsonl", ["prompt"]],
  ["transcripts", ["text", "content", "command"]],
  ["fixes.jsonl", ["command", "error"]],
  ["locomo.json", ["text"]],
  ["longmemeval", ["content"]],
];
/** Tool output and progress notes are not stored by default. */
const UNSTORED = /^(?:tool_result|progress|attachment|file-history-snapshot)$/;

function readRecords(path: string): unknown[] {
  if (path.endsWith(".json")) return [JSON.parse(readFileSync(path, "utf8"))];
  if (!/\.jsonl(?:\.gz)?$/.test(path)) {
    const names = readdirSync(path, { recursive: true, encoding: "utf8" }).filter((name) => name.includes(".jsonl"));
    return names.flatMap((name) => readRecords(join(path, name)));
  }
  const bytes = path.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path);
  return bytes
    .toString()
    .split("\n")
    .filter(Boolean)
    .map((line) => parseJson(line));
}

function collectTexts(value: unknown, fields: string[], texts: Set<string>): void {
  if (!value || typeof value !== "object" || ("type" in value && UNSTORED.test(String(value.type)))) return;
  // What a tool is given to write to a file is not stored either.
  if ("file_path" in value) return;
  for (const [field, inner] of Object.entries(value)) {
    if (typeof inner === "string" && fields.includes(field)) texts.add(inner);
    else if (field !== "toolUseResult") collectTexts(inner, fields, texts);
  }
}

const [data = "", show] = process.argv.slice(3);
const redact = createRedactor([]);
for (const [path, fields] of SOURCES) {
  const texts = new Set<string>();
  collectTexts(readRecords(join(data, path)), fields, texts);
  const started = process.cpuUsage();
  const changed = [...texts].filter((text) => redact(text) !== text.toWellFormed());
  const milliseconds = Math.round(process.cpuUsage(started).user / 1000);
  const rate = ((1000 * changed.length) / texts.size).toFixed(2);
  console.log(
    `${path}: ${changed.length} of ${texts.size} distinct texts changed (${rate} in 1,000), ${milliseconds} ms of CPU`,
  );
  for (const text of show ? changed : []) {
    for (const { start, end } of findSecrets(text).slice(0, 2)) {
      const secret = text.slice(start, Math.min(end, start + 70));
      console.log(
        `  ${JSON.stringify(`${text.slice(Math.max(0, start - 45), start)}‹${secret}›${text.slice(end, end + 15)}`)}`,
      );
    }
  }
}
