import { Argument } from "@commander-js/extra-typings";
import { defineCommand } from "../command.ts";
import { COMPLETIONS, SHELLS } from "../completions.ts";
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
  .addArgument(new Argument("<shell>", "which shell").choices(SHELLS))
  .action((shell, _options, { parent }) => print(...(parent ? COMPLETIONS[shell](parent) : [])));
