// Draws labelled prompts for a model to read, and writes them out without their labels. No keyword takes part: the
// sample is every rule of the `random` stratum, and a seeded random draw of its other prompts.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fingerprint } from "../../src/lib/text.ts";

export interface LabelledPrompt {
  /** A hash, which tells nothing of the label or of the row's place in the data. */
  id: string;
  prompt: string;
  isRule: boolean;
  /** Whether the model is asked about it. */
  isSampled: boolean;
}

/** A third for developing on, and the rest held out. */
export type Splits = Record<"dev" | "test", LabelledPrompt[]>;

const SEED = "proposals-1";
const SAMPLE_SIZE = 900;
const MAX_FILE = { prompts: 300, bytes: 90_000 };

/** `data` is a folder with `prompts.jsonl`, whose rows have `id`, `stratum`, `prompt`, `label` and perhaps `also`. */
export function readSplits(data: string): Splits {
  const lines = readFileSync(join(data, "prompts.jsonl"), "utf8").split("\n").filter(Boolean);
  const rows = lines
    .map((line) => JSON.parse(line))
    .filter(({ stratum, label }) => stratum === "random" && label !== "unclear")
    .map(({ id, prompt, label, also }) => {
      return { id: fingerprint(SEED, id).slice(0, 8), prompt, isRule: label === "rule" || Boolean(also) };
    })
    .sort((a, b) => a.id.localeCompare(b.id));
  const [rules, others] = [rows.filter(({ isRule }) => isRule), rows.filter(({ isRule }) => !isRule)];
  const splits: Splits = { dev: [], test: [] };
  for (const group of [rules, others]) {
    for (const [index, row] of group.entries()) {
      const isSampled = row.isRule || index < SAMPLE_SIZE - rules.length;
      splits[index % 3 === 0 ? "dev" : "test"].push({ ...row, isSampled });
    }
  }
  // By another hash, because the drawn prompts are those with the lowest ids.
  for (const split of Object.values(splits)) {
    for (const row of split) row.id = fingerprint(SEED, row.id).slice(0, 8);
    split.sort((a, b) => a.id.localeCompare(b.id));
  }
  return splits;
}

/** Writes `dev-N.md` and `test-N.md`, each as `render` gives it for a share of the prompts. Returns their paths. */
export function writeRequests(splits: Splits, folder: string, render: (prompts: LabelledPrompt[]) => string): string[] {
  mkdirSync(folder, { recursive: true });
  return Object.entries(splits).flatMap(([name, rows]) => {
    const sampled = rows.filter(({ isSampled }) => isSampled);
    for (let count = Math.ceil(sampled.length / MAX_FILE.prompts); ; count++) {
      const texts = Array.from({ length: count }, (_, part) => render(sampled.filter((_, at) => at % count === part)));
      if (count < sampled.length && texts.some((text) => Buffer.byteLength(text) > MAX_FILE.bytes)) continue;
      return texts.map((text, part) => {
        const file = join(folder, `${name}-${part + 1}.md`);
        writeFileSync(file, text);
        return file;
      });
    }
  });
}
