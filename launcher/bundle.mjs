import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { ROOT } from "./builds.cjs";
import { globImports, lazyPackages, sqliteWrapper, withoutSetup } from "./esbuild-plugins.mjs";
import { lazyModules } from "./lazy-modules.mjs";

const HOOK = { hook: "src/entry/hook.ts" };
const CLI = { cli: "src/entry/cli/main.ts" };
const ENTRY_POINTS = {
  mcp: "src/entry/mcp/main.ts",
  worker: "src/entry/mcp/worker.ts",
  reader: "src/app/import/reading-thread.ts",
  library: "src/entry/library.ts",
};
const TOOL_LIST = { listing: "src/entry/mcp/listing.ts" };
const DASHBOARD = { ui: "src/entry/dashboard/page/main.tsx" };

const NODE = {
  platform: "node",
  target: "node20",
  external: ["@photostructure/sqlite"],
  // jsonc-parser's `main` is a UMD file whose imports a bundler cannot follow.
  mainFields: ["module", "main"],
};
const COMMON_JS = {
  ...NODE,
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "__bundle.url" },
  banner: {
    js: '"use strict"; const __bundle = { get url() { return require("node:url").pathToFileURL(__filename).href; } };',
  },
};
/** For short-lived processes. Each reads all of it, so it is minified, and is a function that `code-cache.cjs` can compile. */
const SCRIPT = {
  ...COMMON_JS,
  minify: true,
  outExtension: {},
  // A tagged template's text must be free to take escapes: see `keepToAscii`.
  supported: { ...COMMON_JS.supported, "template-literal": false },
  banner: { js: `(function (module, require, __filename, __onLoad) {${COMMON_JS.banner.js}` },
  footer: { js: "})" },
};
const MODULES = {
  ...NODE,
  format: "esm",
  splitting: true,
  // V8 keeps a module's source for as long as the server lives.
  minify: true,
  outExtension: { ".js": ".mjs" },
  // Bundled CommonJS packages expect both.
  define: { __filename: "import.meta.url" },
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
};
const BROWSER = { platform: "browser", format: "esm", minify: true, jsx: "automatic", jsxImportSource: "preact" };

/** Bundles every entry into `outdir`, with the licences of the packages that went in. */
export async function bundle(outdir) {
  const run = (entryPoints, options) =>
    build({
      entryPoints,
      absWorkingDir: ROOT,
      outdir,
      bundle: true,
      metafile: true,
      logLevel: "silent",
      ...options,
    });
  const lazy = new Map();
  const scriptPlugins = [lazyModules, sqliteWrapper, lazyPackages(["require-call", "dynamic-import"], lazy)];
  const results = await Promise.all([
    run(HOOK, { ...SCRIPT, plugins: [withoutSetup, ...scriptPlugins] }),
    run(CLI, { ...SCRIPT, plugins: scriptPlugins }),
    run(
      { ...ENTRY_POINTS, ...TOOL_LIST },
      { ...MODULES, plugins: [globImports, lazyPackages(["require-call"], lazy)] },
    ),
    run(DASHBOARD, BROWSER),
  ]);
  for (const name of ["hook.js", "cli.js"]) keepToAscii(join(outdir, name));
  results.push(await run(Object.fromEntries(lazy), COMMON_JS));
  const { listing } = await import(pathToFileURL(join(outdir, "listing.mjs")));
  writeFileSync(join(outdir, "tools.json"), JSON.stringify(listing()));
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  writeFileSync(join(outdir, "THIRD-PARTY-LICENSES.txt"), collectLicences(inputs));
}

/** ASCII needs no decoding. esbuild escapes all other characters, except in regular expressions. */
function keepToAscii(file) {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(file, readFileSync(file, "utf8").replace(/[\u0080-\uffff]/g, escaped));
}

function collectLicences(inputs) {
  const packageFolder = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
  // A plugin's made-up modules are named by absolute paths, which may themselves lie in some node_modules.
  const files = inputs.filter((input) => existsSync(join(ROOT, input)));
  const folders = new Set(files.flatMap((input) => packageFolder.exec(input) ?? []));
  return [...folders]
    .sort()
    .map((folder) => formatNotice(join(ROOT, folder)))
    .join("\n\n");
}

function formatNotice(folder) {
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`===== ${name} ${version} (${license}) =====`, ...texts.map(read)].join("\n\n");
}
