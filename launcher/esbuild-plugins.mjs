import { readdirSync, readFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, join, sep } from "node:path";
import { ROOT } from "./builds.cjs";

export const SOURCE = join(ROOT, "src") + sep;
/** `import.meta.glob<Type>("./folder/*.ts")`, capturing the folder, and `{ eager: true }` if it follows. */
const GLOB_CALL = /import\.meta\.glob(?:<[^(]*>)?\(\s*"([^"*]+)\*\.ts"(,\s*\{\s*eager: true,?\s*\})?,?\s*\)/g;

/** A source file with each `import.meta.glob` expanded into imports, as Vitest does. */
export function readSource(path) {
  const imports = [];
  const entryFor = (file, isEager) => {
    if (!isEager) return `${JSON.stringify(file)}: () => import(${JSON.stringify(file)})`;
    const name = `globbed${imports.length}`;
    imports.push(`import * as ${name} from ${JSON.stringify(file)};`);
    return `${JSON.stringify(file)}: ${name}`;
  };
  const expanded = readFileSync(path, "utf8").replace(GLOB_CALL, (_call, folder, eager) => {
    const names = readdirSync(join(dirname(path), folder)).filter((name) => /^[^.].*\.ts$/.test(name));
    return `({ ${names.sort().map((name) => entryFor(folder + name, eager))} })`;
  });
  return imports.join("") + expanded;
}

export const globImports = {
  name: "glob-imports",
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, ({ path }) =>
      path.startsWith(SOURCE) ? { contents: readSource(path), loader: "ts" } : undefined,
    );
  },
};

/** Every hook reads the whole of its bundle, and none installs lcm, so the agents' set-up code stays out. */
export const withoutSetup = {
  name: "without-setup",
  setup(build) {
    build.onResolve({ filter: /\/setup\/index\.ts$/ }, ({ path }) => ({ path, external: true }));
  },
};

/** Bundles SQLite's JavaScript, which then has a code cache too. Its binary stays in the package, wherever npm put it. */
export const sqliteWrapper = {
  name: "sqlite-wrapper",
  setup(build) {
    build.onResolve({ filter: /^@photostructure\/sqlite$/ }, ({ path }) => ({
      path: createRequire(SOURCE).resolve(path),
    }));
    build.onLoad({ filter: /@photostructure.sqlite.dist.index\.cjs$/ }, ({ path }) => {
      // Not `require.resolve`, whose reading of `exports` costs 2 ms.
      const folder = `require.resolve.paths("x").map((modules) => modules + "/@photostructure/sqlite/dist").find(require("node:fs").existsSync)`;
      return { contents: `var __dirname = ${folder};${readFileSync(path, "utf8")}` };
    });
  },
};

/**
 * Keeps a package that our source loads on demand out of the bundle, so that it is not even parsed until then.
 * Adds it to `packages`, a map from the name of its own bundle to the package.
 */
export function lazyPackages(importKinds, packages) {
  return {
    name: "lazy-packages",
    setup(build) {
      build.onResolve({ filter: /^[^./]/ }, ({ path, kind, importer }) => {
        if (!importer.startsWith(SOURCE) || !importKinds.includes(kind)) return undefined;
        if (isBuiltin(path) || build.initialOptions.external.includes(path)) return undefined;
        const name = `package-${path.replace(/\W+/g, "-")}`;
        packages.set(name, path);
        const file = `./${name}.cjs`;
        return kind === "dynamic-import" ? { path: file, namespace: "lazy" } : { path: file, external: true };
      });
      // Imported directly, a CommonJS file's default export would be the whole module.
      build.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
        contents: `export * from "${path}"; export { default } from "${path}";`,
      }));
      build.onResolve({ filter: /./, namespace: "lazy" }, ({ path }) => ({ path, external: true }));
    },
  };
}
