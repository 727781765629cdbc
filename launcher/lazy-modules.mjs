// A hook or a command runs a small part of its bundle, and evaluating the rest would cost it more than its own work. So
// each module is loaded when one of its exports is first used. That is safe while imports have no cycles, no side
// effects and no exports that are assigned again.
import { dirname, relative } from "node:path";
import { transform } from "esbuild";
import { ROOT } from "./builds.cjs";
import { readSource, SOURCE } from "./esbuild-plugins.mjs";

const NAMESPACE = "on-first-use";
// These read esbuild's output, in which imports and exports always take one form.
const NAMED_IMPORT = /^import \{([^}]*)\} from "([^"]+)";$/gm;
const DEFAULT_IMPORT = /^import (\w+) from "([^"]+)";$/gm;
const WHOLE_IMPORT = /^import \* as (\w+) from ("[^"]+");$/gm;
const EXPORTS = /^export \{([^}]*)\};$/m;
const PLACEHOLDER = /\b__lazy(\d+)\b/g;

/** Makes our source CommonJS that requires each import where it is used, and tells `__onLoad` when it has been loaded. */
export const lazyModules = {
  name: "lazy-modules",
  setup(build) {
    // Outside its own namespace, esbuild would take a file for an ES module by our package's `type`.
    build.onResolve({ filter: /\.ts$/ }, async ({ path, resolveDir, kind, pluginData }) => {
      if (pluginData === NAMESPACE) return undefined;
      const { path: file, errors } = await build.resolve(path, { resolveDir, kind, pluginData: NAMESPACE });
      return errors.length ? { errors } : { path: file, namespace: NAMESPACE };
    });
    build.onLoad({ filter: /./, namespace: NAMESPACE }, async ({ path }) => {
      const resolveDir = dirname(path);
      // A package that we import by name belongs in the bundle, unlike one that we `require`.
      const locate = async (name) => {
        const found = await build.resolve(name, { resolveDir, kind: "import-statement", pluginData: NAMESPACE });
        return name.startsWith(".") || found.external || !found.path ? name : relative(resolveDir, found.path);
      };
      return { contents: await makeLazy(path, locate), resolveDir };
    });
  },
};

async function makeLazy(file, locate) {
  const { code } = await transform(readSource(file), {
    loader: "ts",
    format: "esm",
    sourcefile: relative(ROOT, file),
    // A line of a template could look like an import.
    supported: { "template-literal": false },
  });
  const imported = [];
  const defaults = new Set();
  // Left in, `import.meta` would make esbuild take the file for an ES module, and ignore its `module.exports`.
  const define = { "import.meta.url": "__bundle.url" };
  const body = code
    .replace(NAMED_IMPORT, (_statement, names, from) => {
      for (const [name, local] of parseAliases(names)) define[local] = `__lazy${imported.length}.${name}`;
      imported.push(from);
      return "";
    })
    .replace(DEFAULT_IMPORT, (_statement, local, from) => {
      define[local] = `__lazy${imported.length}`;
      defaults.add(imported.push(from) - 1);
      return "";
    })
    .replace(WHOLE_IMPORT, "const $1 = require($2);")
    .replace(EXPORTS, (_statement, names) => {
      return `module.exports = { ${parseAliases(names).map(([local, name]) => `${name}: ${local}`)} };`;
    });
  if (/^(?:import|export) /m.test(body)) throw new Error(`${relative(ROOT, file)} must import and export by name.`);
  // `define` knows the scopes, so it leaves alone a local name that hides an import.
  const { code: marked } = await transform(body, { define });
  const paths = await Promise.all(imported.map(locate));
  const load = (index) => {
    const required = `require(${JSON.stringify(paths[index])})`;
    // A CommonJS package is its own default export.
    return defaults.has(index) ? `${required}.default ?? ${required}` : required;
  };
  return [
    `__onLoad(${JSON.stringify(relative(SOURCE, file))});`,
    ...paths.map((_path, index) => `var __module${index};`),
    marked.replace(PLACEHOLDER, (_name, index) => `(__module${index} ??= ${load(Number(index))})`),
  ].join("\n");
}

/** `a, b as c` is `[["a", "a"], ["b", "c"]]`. */
function parseAliases(names) {
  const listed = names.split(",").map((entry) => entry.trim().split(" as "));
  return listed.filter(([name]) => name).map(([name, alias = name]) => [name, alias]);
}
