import { Argument, type CommandUnknownOpts as Command } from "@commander-js/extra-typings";
import { defineCommand } from "../command.ts";
import { print } from "../output.ts";

export const command = defineCommand("completions", {
  group: "setUp",
  summary: "print a completion script for your shell",
  examples: [
    ['eval "$(lcm completions bash)"', "in ~/.bashrc"],
    ['eval "$(lcm completions zsh)"', "in ~/.zshrc, after compinit"],
    ["lcm completions fish | source", "in ~/.config/fish/config.fish"],
  ],
})
  .addArgument(new Argument("<shell>", "which shell").choices(["bash", "zsh", "fish"] as const))
  .action((shell, _options, { parent }) => print(...(parent ? { bash, zsh, fish }[shell](parent) : [])));

/** The words that may follow a command: its subcommands and its arguments' choices. */
function wordsAfter(command: Command): string[] {
  return [...command.commands.map((subcommand) => subcommand.name()), ...listChoices(command)];
}

function listChoices(command: Command): string[] {
  return command.registeredArguments.flatMap((argument) => argument.argChoices ?? []);
}

/** Every command with the names that lead to it, a subcommand before its parent. */
function listCommands(program: Command): { command: Command; names: string[] }[] {
  return program.commands.flatMap((command) => [
    ...command.commands.map((subcommand) => ({ command: subcommand, names: [command.name(), subcommand.name()] })),
    { command, names: [command.name()] },
  ]);
}

function bash(program: Command): string[] {
  const offer = (pattern: string, words: readonly string[], flags: string[] = []): string =>
    `    ${pattern}) words="${words.join(" ")}" flags="${flags.join(" ")}" ;;`;
  const offerAfter = (pattern: string, command: Command): string =>
    offer(pattern, wordsAfter(command), [...command.options.flatMap(({ long }) => long ?? []), "--help"]);
  const cases = listCommands(program).flatMap(({ command, names }) => {
    const within = `"${names.join(" ")} "*`;
    return [
      ...command.options.flatMap(({ long, argChoices, required }) =>
        required ? offer(`${within}"${long} "`, argChoices ?? []) : [],
      ),
      offerAfter(within, command),
    ];
  });
  return [
    "_lcm() {",
    `  local current="\${COMP_WORDS[COMP_CWORD]}" words= flags= before= index`,
    `  for ((index = 1; index < COMP_CWORD; index++)); do before+="\${COMP_WORDS[index]} "; done`,
    '  case "$before" in',
    offerAfter('""', program),
    ...cases,
    "  esac",
    '  [[ "$current" == -* ]] && words="$flags"',
    '  COMPREPLY=($(compgen -W "$words" -- "$current"))',
    "}",
    "complete -o default -F _lcm lcm",
  ];
}

function zsh(program: Command): string[] {
  return ["autoload -U +X bashcompinit && bashcompinit", ...bash(program)];
}

function fish(program: Command): string[] {
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
  // fish's own helpers see a name anywhere in the line, and `list` is both a command and a subcommand.
  const after = (names: string[], rest: string): string =>
    `complete -c lcm -n 'string match -qr "^\\S+${names.map((name) => ` ${name}`).join("")}${rest}" -- (commandline -opc | string join " ")'`;
  return listCommands(program).flatMap(({ command, names }) => {
    const within = after(names, "( |\\z)");
    const choices = listChoices(command);
    return [
      `${after(names.slice(0, -1), "\\z")} -f -a ${command.name()} -d ${quoted(command.description())}`,
      ...(choices.length ? [`${within} -f -a ${quoted(choices.join(" "))}`] : []),
      ...command.options.map(({ long = "", description, argChoices, required }) => {
        const value = argChoices ? ` -x -a ${quoted(argChoices.join(" "))}` : required ? " -r" : "";
        return `${within} -l ${long.slice(2)}${value} -d ${quoted(description)}`;
      }),
    ];
  });
}
