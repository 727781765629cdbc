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
const SEPARATED: Wrapper = { separated: true };

const WRAPPERS = new Map<string, Wrapper>([
  ["sudo", { valued: "-u --user -g --group -h -p -C -D -R -T -U", inert: "-l -v -e" }],
  ["doas", { valued: "-u -C" }],
  ["env", { valued: "-u --unset -C --chdir" }],
  ["cross-env", {}],
  ["dotenv", { valued: "-e -f -v -c", inert: "-p list get set unset" }],
  ["dotenv run", {}],
  ["dotenvx run", SEPARATED],
  ["env-cmd", { valued: "-f --file -e --environments -r --rc-file" }],
  ["direnv exec", { operands: 1 }],
  ["mise exec", SEPARATED],
  ["mise x", SEPARATED],
  ["asdf exec", {}],
  ["rbenv exec", {}],
  ["pyenv exec", {}],
  ["op run", SEPARATED],
  ["doppler run", SEPARATED],
  ["infisical run", SEPARATED],
  ["aws-vault exec", SEPARATED],
  ["railway run", { valued: "-s --service -e --environment" }],
  ["time", { valued: "-f -o" }],
  ["timeout", { valued: "-s --signal -k --kill-after", operands: 1 }],
  ["gtimeout", { valued: "-s --signal -k --kill-after", operands: 1 }],
  ["nohup", {}],
  ["setsid", {}],
  ["nice", { valued: "-n" }],
  ["stdbuf", { valued: "-i -o -e" }],
  ["caffeinate", { valued: "-t -w" }],
  ["xvfb-run", { valued: "-s -n -e -f" }],
  ["command", { inert: "-v -V" }],
  ["builtin", {}],
  ["exec", { valued: "-a" }],
  ["xargs", { valued: "-I -n -P -L -d -s -E -a" }],
  ["npx", NPX],
  ["pnpx", NPX],
  ["bunx", NPX],
  ["bun x", NPX],
  ["npm exec", NPX],
  ["npm x", NPX],
  ["pnpm exec", {}],
  ["pnpm dlx", NPX],
  ["yarn exec", {}],
  ["yarn dlx", NPX],
  ["uv run", UV],
  ["uvx", UV],
  ["poetry run", {}],
  ["pipenv run", {}],
  ["pdm run", {}],
  ["rye run", {}],
  ["pipx run", { valued: "--spec --python" }],
  ["conda run", CONDA],
  ["mamba run", CONDA],
  ["micromamba run", CONDA],
  ["bundle exec", {}],
  ["python -m", {}],
]);

const PYTHON = /^(?:python[\d.]*|py)$/;
const ASSIGNMENT = /^([A-Za-z_]\w*)=/;

interface Unwrapped {
  /** The index of the word that names the real program. */
  index: number;
  wrappers: string[];
  /** Assignments given to a wrapper, as in `env A=1 …`. */
  env: Record<string, string>;
}

/** The program that a word runs: `bin/npm` and, on Windows, `npm.cmd` are `npm`. */
export function programIn(word: string): string {
  return baseName(word).replace(/(?<=.)\.(?:exe|cmd)$/i, "");
}

export function baseName(word: string): string {
  return word.slice(word.lastIndexOf("/") + 1);
}

/** Looks through `sudo`, `npx`, `uv run` and their like. A wrapper that wraps nothing is the program itself. */
export function unwrap(words: string[]): Unwrapped {
  const found: Unwrapped = { index: 0, wrappers: [], env: {} };
  for (;;) {
    const first = programIn(words[found.index] ?? "");
    const second = words[found.index + 1];
    const pair = WRAPPERS.get(`${PYTHON.test(first) ? "python" : first} ${second}`);
    const wrapper = pair ?? WRAPPERS.get(first);
    if (!wrapper) return found;
    const index = wrappedIndex(words, found.index + (pair ? 2 : 1), wrapper, found.env);
    if (index === undefined) return found;
    found.wrappers.push(pair ? `${first} ${second}` : first);
    found.index = index;
  }
}

function wrappedIndex(words: string[], from: number, wrapper: Wrapper, env: Unwrapped["env"]): number | undefined {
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

/** `npx prisma@5` runs `prisma`. */
export function programName(word: string, wrappers: string[]): string {
  const name = programIn(word);
  const version = name.indexOf("@", 1);
  return wrappers.length > 0 && version > 0 ? name.slice(0, version) : name;
}
