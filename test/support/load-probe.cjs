// Loaded into a real hook with `--require`. At exit it writes what the hook loaded to the file that LOAD_REPORT names.
const { writeFileSync } = require("node:fs");
const { Script } = require("node:vm");

const modules = [];
const { runInThisContext } = Script.prototype;

// The hook's bundle is a function, whose last argument is told of each source file that it evaluates.
Script.prototype.runInThisContext = function (...options) {
  const bundle = runInThisContext.apply(this, options);
  return (module, require, file, onLoad) =>
    bundle(module, require, file, (name) => {
      modules.push(name);
      onLoad(name);
    });
};

process.once("exit", () => {
  const files = Object.keys(require.cache).filter((file) => file !== __filename);
  const builtins = process.moduleLoadList.flatMap((entry) => /^NativeModule (.*)/.exec(entry)?.[1] ?? []);
  writeFileSync(process.env.LOAD_REPORT, JSON.stringify({ modules, files, builtins }));
});
