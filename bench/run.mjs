// `npm run bench`. Node 20 runs no TypeScript, so the benchmark is bundled first.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { DIST, ROOT } from "../launcher/builds.cjs";
import { globImports } from "../launcher/esbuild-plugins.mjs";

// The evaluations on outside data are programs of their own.
const entry = ["redaction", "denials", "replay", "learn", "reflect"].find((name) => name === process.argv[2]) ?? "main";
const outfile = join(DIST, "bench", `${entry}.mjs`);
await build({
  entryPoints: [join(ROOT, "bench", `${entry}.ts`)],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
  plugins: [globImports],
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
});
await import(pathToFileURL(outfile));
