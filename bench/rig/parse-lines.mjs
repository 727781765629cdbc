// The baseline of an import: reads every line of a folder's transcripts, parses it, and prints how many there were.
import { createReadStream, readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const folder = process.argv[2];
let records = 0;
for (const name of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jsonl"))) {
  for await (const line of createInterface({ input: createReadStream(join(folder, name)) })) {
    try {
      if (JSON.parse(line)) records++;
    } catch {
      // Real transcripts have a torn line here and there.
    }
  }
}
console.log(records);
