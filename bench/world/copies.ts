// Real transcripts, copied under fresh ids so that lcm takes each copy for other sessions.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DAY_MS } from "../../src/lib/clock.ts";
import { fingerprint } from "../../src/lib/text.ts";

const COPIES = 10;
const UUID_START = /[\da-f]{8}(?=(?:-[\da-f]{4}){3}-[\da-f]{12})/g;
const TIMESTAMP = /(?<="timestamp":")\d{4}-[^"]+Z/g;
const FOLDER = /(?<="cwd":)"(?:[^"\\]|\\.)*"/g;

/** Returns the bytes written. With `project`, all the sessions move there, and the last of them to yesterday. */
export function copyTranscripts(source: string, folder: string, project?: string): number {
  const names = readdirSync(source, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".jsonl"));
  const texts = names.map((name) => readFileSync(join(source, name), "utf8"));
  const times = texts.flatMap((text) => text.match(TIMESTAMP) ?? []).sort();
  const shift = Date.now() - DAY_MS - Date.parse(times.at(-1) ?? "");
  let bytes = 0;
  for (let copy = 0; copy < COPIES; copy++) {
    const renew = (text: string): string =>
      text.replace(UUID_START, (id) => fingerprint(id, copy).slice(0, 8)).replaceAll('"toolu_', `"toolu_${copy}`);
    const move = (text: string): string =>
      text
        .replace(FOLDER, JSON.stringify(project))
        .replace(TIMESTAMP, (time) => new Date(Date.parse(time) + shift - copy * 30 * DAY_MS).toISOString());
    for (const [index, name] of names.entries()) {
      const file = join(folder, String(copy), renew(name));
      const text = renew(texts[index] ?? "");
      const data = Buffer.from(project ? move(text) : text);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, data);
      bytes += data.length;
    }
  }
  return bytes;
}
