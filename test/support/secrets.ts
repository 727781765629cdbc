import { createHash } from "node:crypto";
import { SAMPLES } from "./secret-samples.ts";

const LOWER = "abcdefghijklmnopqrstuvwxyz";
const UPPER = LOWER.toUpperCase();
const DIGITS = "0123456789";
const ALPHABETS = {
  alnum: LOWER + UPPER + DIGITS,
  letters: LOWER + UPPER,
  capitals: UPPER,
  upper: `${UPPER}234567`,
  hex: `${DIGITS}abcdef`,
  digits: DIGITS,
};

/** Fills in a sample's `{hex:40}` and its like. `secrets` are the invented parts that are long enough to search for. */
export function invent(template: string, seed: string | number = 0) {
  const secrets: string[] = [];
  const text = template.replace(/\{(alnum|letters|capitals|upper|hex|digits):(\d+)\}/g, (_, kind, length, offset) => {
    const alphabet = ALPHABETS[kind];
    const bytes = createHash("shake256", { outputLength: Number(length) }).update(`${seed} ${offset} ${template}`);
    const part = [...bytes.digest()].map((byte) => alphabet[byte % alphabet.length]).join("");
    if (part.length >= 10) secrets.push(part);
    return part;
  });
  return { text, secrets };
}

/** One invented secret of every format that lcm knows. */
export function everySecret(seed: string | number = 0) {
  return SAMPLES.map(([name, sample]) => ({ name, ...invent(sample, seed) }));
}
