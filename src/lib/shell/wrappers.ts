// Wrappers are programs whose only work is to run the rest of their arguments as a command.

interface Wrapper {
  /** Its options that take the next word as a value. */
  valued?: string;
  /** Options with which it runs nothing. */
  inert?: string;
  /** How many plain words come before the wrapped command. */
  operands?: number;
  /** The wrapped command is what follows `--`. */
  separated?: boolean;
}

const NPX: Wrapper = { valued: "-p --package -w --workspace --prefix --registry", inert: "-c --call" };
const UV: Wrapper = {
  valued: `--with --with-requirements --with-editable --from -p --python --project --directory --package --extra
    --group --only-group --no-group --env-file --index --index-url`,
};
const CONDA: Wrapper = { valued: "-n --name -p --prefix --cwd" };

const alike = (names: string, wrapper: Wrapper) => names.split(/,\s+/).map((name) => [name, wrapper] as const);

const WRAPPERS = new Map<string, Wrapper>([
  ...alike(
    `cross-env, dotenv run, asdf exec, rbenv exec, pyenv exec, rtk, rtk proxy, rtk err, rtk test, rtk summary, nohup,
    setsid, builtin, pnpm exec, yarn exec, poetry run, pipenv run, pdm run, rye run, bundle exec, python -m`,
    {},
  ),
  ...alike("dotenvx run, mise exec, mise x, op run, doppler run, infisical run, aws-vault exec", { separated: true }),
  ...alike("npx, pnpx, bunx, bun x, npm exec, npm x, pnpm dlx, yarn dlx", NPX),
  ...alike("uv run, uvx", UV),
  ...alike("conda run, mamba run, micromamba run", CONDA),
  ["sudo", { valued: "-u --user -g --group -h -p -C -D -R -T -U", inert: "-l -v -e" }],
  ["doas", { valued: "-u -C" }],
  ["env", { valued: "-u --unset -C --chdir" }],
  ["dotenv", { valued: "-e -f -v -c", inert: "-p list get set unset" }],
  ["env-cmd", { valued: "-f --file -e --environments -r --rc-file" }],
  ["direnv exec", { operands: 1 }],
  ["railway run", { valued: "-s --service -e --environment" }],
  ["time", { valued: "-f -o" }],
  ...alike("timeout, gtimeout", { valued: "-s --signal -k --kill-after", operands: 1 }),
  ["flock", { valued: "-w --wait --timeout -E --conflict-exit-code", inert: "-c --command", operands: 1 }],
  ["nice", { valued: "-n" }],
  ["stdbuf", { valued: "-i -o -e" }],
  ["caffeinate", { valued: "-t -w" }],
  ["xvfb-run", { valued: "-s -n -e -f" }],
  ["command", { inert: "-v -V" }],
  ["exec", { valued: "-a" }],
  ["xargs", { valued: "-I -n -P -L -d -s -E -a" }],
  ["pipx run", { valued: "--spec --python" }],
]);

const PYTHON = /^(?:python[\d.]*|py)$/;
const ASSIGNMENT = /^([A-Za-z_]\w*)=/;

interface Unwrapped {
  program: string;
  /** The index of the word that names the program. */
  index: number;
  wrapperIndexes: number[];
  /** Assignments given to a wrapper, as in `env A=1 …`. */
  env: Record<string, string>;
}

/** The program that a word runs: `bin/npm` and, on Windows, `npm.cmd` are `npm`. */
export function nameProgram(word: string): string {
  return baseName(word).replace(/(?<=.)\.(?:exe|cmd)$/i, "");
}

export function baseName(word: string): string {
  return word.slice(word.lastIndexOf("/") + 1);
}

/** Looks through `sudo`, `npx`, `uv run` and their like. A wrapper that wraps nothing is the program itself. */
export function unwrap(words: string[]): Unwrapped {
  const found: Unwrapped = { program: "", index: 0, wrapperIndexes: [], env: {} };
  for (;;) {
    const name = nameProgram(words[found.index] ?? "");
    // `npx prisma@5` runs `prisma`.
    found.program = found.index > 0 ? name.replace(/(?<=.)@.*/s, "") : name;
    const pair = WRAPPERS.get(`${PYTHON.test(name) ? "python" : name} ${words[found.index + 1]}`);
    const wrapper = pair ?? WRAPPERS.get(name);
    const index = wrapper && findWrapped(words, found.index + (pair ? 2 : 1), wrapper, found.env);
    if (index === undefined) return found;
    found.wrapperIndexes.push(found.index);
    found.index = index;
  }
}

function findWrapped(words: string[], from: number, wrapper: Wrapper, env: Unwrapped["env"]): number | undefined {
  if (wrapper.separated) {
    const start = words.indexOf("--", from) + 1;
    return start > 0 && start < words.length ? start : undefined;
  }
  const valued = wrapper.valued?.split(/\s+/) ?? [];
  const inert = wrapper.inert?.split(" ") ?? [];
  let operands = wrapper.operands ?? 0;
  for (let index = from; index < words.length; index++) {
    const word = words[index] ?? "";
    const name = ASSIGNMENT.exec(word)?.[1];
    if (inert.includes(word)) return undefined;
    if (valued.includes(word)) index++;
    else if (name) env[name] = word.slice(name.length + 1);
    else if (!word.startsWith("-") && operands-- === 0) return index;
  }
  return undefined;
}
