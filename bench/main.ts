import { cpus, loadavg, totalmem } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { FULL, type Measure, type Row, type Size, TENTH } from "./measure.ts";
import { capture } from "./measures/capture.ts";
import { check } from "./measures/check.ts";
import { client } from "./measures/client.ts";
import { codexClient, codexImport } from "./measures/codex.ts";
import { commands } from "./measures/commands.ts";
import { dashboard } from "./measures/dashboard.ts";
import { facts } from "./measures/facts.ts";
import { importing } from "./measures/import.ts";
import { openCodeCall, openCodeImport } from "./measures/opencode.ts";
import { promote } from "./measures/promote.ts";
import { recall } from "./measures/recall.ts";
import { search } from "./measures/search.ts";
import { server } from "./measures/server.ts";
import { sessionStart } from "./measures/session-start.ts";
import { size } from "./measures/size.ts";
import { stop } from "./measures/stop.ts";
import { sync } from "./measures/sync.ts";
import { toolHook } from "./measures/tool-hook.ts";
import { removeScratchHomes } from "./rig/scratch.ts";

const MEASURES: Record<string, Measure> = {
  client,
  codex: codexClient,
  "codex-import": codexImport,
  capture,
  recall,
  check,
  "tool-hook": toolHook,
  "session-start": sessionStart,
  stop,
  promote,
  facts,
  import: importing,
  "opencode-call": openCodeCall,
  "opencode-import": openCodeImport,
  search,
  commands,
  dashboard,
  server,
  sync,
  size,
};

const ON_REAL_TRANSCRIPTS = ["tool-hook", "session-start", "import", "search", "commands"];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { tenth: { type: "boolean" }, full: { type: "boolean" }, real: { type: "string" } },
});
const unknown = positionals.find((name) => !Object.hasOwn(MEASURES, name));
if (unknown) {
  console.error(`There is no measure "${unknown}". Choose from: ${Object.keys(MEASURES).join(", ")}.`);
  process.exit(2);
}
const names = positionals.length ? positionals : values.real ? ON_REAL_TRANSCRIPTS : Object.keys(MEASURES);
const chosen = Object.entries(MEASURES).filter(([name]) => names.includes(name));
const real: Size[] | undefined = values.real
  ? [{ ...TENTH, name: "real", transcripts: resolve(values.real) }]
  : undefined;
const sizes = real ?? (values.tenth ? [TENTH] : values.full ? [FULL] : [TENTH, FULL]);

process.on("exit", removeScratchHomes);
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
const machine = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(`Node ${process.version} on ${process.platform}, ${machine}, load ${loadavg()[0]?.toFixed(1)}`);

for (const [name, measure] of chosen) {
  for (const size of sizes) {
    const started = performance.now();
    const rows = await measure(size);
    removeScratchHomes();
    console.log(`\n${name}, ${size.name} (took ${Math.round((performance.now() - started) / 1000)} s)`);
    for (const row of rows) console.log(formatLine(row));
    if (rows.some(({ target }) => target?.isMet === false)) process.exitCode = 1;
  }
}

function formatLine({ label, figures, target }: Row): string {
  const verdict = target ? `  [${target.text}: ${target.isMet ? "met" : "MISSED"}]` : "";
  return `  ${label.padEnd(36)}${figures}${verdict}`;
}
