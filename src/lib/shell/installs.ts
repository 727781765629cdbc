import { wordList } from "../text.ts";
import { type Command, listOperands, NODE_MANAGERS } from "./command.ts";

interface Install {
  manager: string;
  /** As written. None when it installs what the project declares. */
  packages: string[];
}

/** Each manager's subcommands that install. */
const INSTALLERS = new Map<string, string[]>([
  ["npm", ["install", "i", "add", "ci"]],
  ["pnpm", ["install", "i", "add"]],
  ["yarn", ["install", "add", "global add"]],
  ["bun", ["install", "i", "add"]],
  ["deno", ["install", "add"]],
  ["pip", ["install"]],
  ["pipx", ["install"]],
  ["pipenv", ["install", "sync"]],
  ["uv", ["add", "sync", "pip install", "pip sync", "tool install"]],
  ["poetry", ["add", "install", "sync"]],
  ["pdm", ["add", "install", "sync"]],
  ["conda", ["install"]],
  ["mamba", ["install"]],
  ["micromamba", ["install"]],
  ["brew", ["install"]],
  ["apt", ["install"]],
  ["apt-get", ["install"]],
  ["dnf", ["install"]],
  ["yum", ["install"]],
  ["apk", ["add"]],
  ["winget", ["install"]],
  ["choco", ["install"]],
  ["scoop", ["install"]],
  ["cargo", ["add", "install"]],
  ["go", ["get", "install", "mod download"]],
  ["gem", ["install"]],
  ["bundle", ["install", "add"]],
  ["composer", ["install", "require"]],
  ["mix", ["deps.get"]],
  ["dotnet", ["add package", "restore"]],
  ["dart", ["pub add", "pub get"]],
  ["flutter", ["pub add", "pub get"]],
  ["pod", ["install"]],
  ["mise", ["install"]],
]);

const VALUED_OPTIONS =
  wordList(`-r --requirement -c --constraint --channel -e --editable -i --index --index-url --extra-index-url
  --find-links --trusted-host --target -t --prefix --registry --filter -F --features --workspace -C --dir --cwd --directory
  --project --package -p --python --group -G --extra --optional --with --without --only -n --name --version -v --git
  --branch --tag --rev --path --source --omit --include --loglevel --cache --cache-dir --root -o --timeout --proxy
  --token --password --otp`);
const INERT_OPTIONS = ["--help", "-h", "--dry-run"];

/** The managers agree so nearly on these that one list serves them all. */
const REMOVERS = [
  ...wordList("remove uninstall rm un purge del"),
  "pip uninstall",
  "tool uninstall",
  "global remove",
  "pub remove",
];
/** Suffixes that make an installing command remove a package: `go get x@none`, `apt install x-`. */
const REMOVAL_SUFFIXES = new Map([
  ["go", "@none"],
  ["apt", "-"],
  ["apt-get", "-"],
]);
const PYTHON_MANAGERS = wordList("pip pipenv uv poetry pdm");

export function readInstall(command: Command): Install | undefined {
  const { tool: manager, invocation } = command;
  if (manager === "yarn" && invocation.args.length === 0) return { manager, packages: [] };
  const install = readPackages(command, INSTALLERS.get(manager));
  const suffix = REMOVAL_SUFFIXES.get(manager);
  if (!suffix || !install?.packages.length) return install;
  const packages = install.packages.filter((name) => !name.endsWith(suffix));
  return packages.length ? { manager, packages } : undefined;
}

export function readRemoval(command: Command): Install | undefined {
  const { tool: manager } = command;
  const suffix = REMOVAL_SUFFIXES.get(manager);
  const named = (suffix && readPackages(command, INSTALLERS.get(manager))?.packages) || [];
  const packages = named.flatMap((name) => (suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : []));
  if (packages.length) return { manager, packages };
  return INSTALLERS.has(manager) ? readPackages(command, ["remove package", ...REMOVERS]) : undefined;
}

/** Equal for managers of which one can remove what another installed. */
export function nameEcosystem(manager: string): string {
  if (NODE_MANAGERS.includes(manager)) return "npm";
  return PYTHON_MANAGERS.includes(manager) ? "pip" : manager.replace(/-get$/, "");
}

function readPackages({ tool: manager, invocation: { args } }: Command, subcommands?: string[]): Install | undefined {
  if (!subcommands || args.some((arg) => INERT_OPTIONS.includes(arg))) return undefined;
  // npm's -w names a workspace; pnpm's stands alone.
  const operands = listOperands(args, manager === "npm" ? [...VALUED_OPTIONS, "-w"] : VALUED_OPTIONS);
  const words = subcommands
    .map((subcommand) => subcommand.split(" "))
    .find((parts) => parts.every((part, index) => operands[index] === part));
  return words && { manager, packages: operands.slice(words.length) };
}
