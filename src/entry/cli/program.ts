import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { listAgentNames } from "../../agents/index.ts";
import { VERSION } from "../../lib/installation.ts";
import { createRedactor } from "../../lib/privacy/redact.ts";
import { printable } from "../../lib/text.ts";
import { examples, GROUPS } from "./command.ts";

const FILES = import.meta.glob<Record<string, CommandUnknownOpts>>("./commands/*.ts");

/**
 * The `lcm` command, made of the commands that the files in `commands/` export. When `wanted` has a file of its own
 * name, only that is loaded.
 */
export async function createProgram(wanted?: string): Promise<CommandUnknownOpts> {
  const program = new Command("lcm")
    .description(`A memory for ${listAgentNames()} that learns by watching.`)
    .version(VERSION)
    .helpCommand(false)
    .showHelpAfterError("Run with --help to see the options.")
    .addHelpText(
      "after",
      examples([
        ["lcm demo", "see it work, on invented sessions"],
        ["lcm install", `wire it into ${listAgentNames()}`],
        ["lcm import", "learn from this project's past sessions"],
        ["lcm list", "what it remembers here"],
        ['lcm search "sales tax"', "find the exact words again"],
      ]),
    );
  // Completions describe all the other commands.
  const ownFile = wanted === "completions" ? undefined : FILES[`./commands/${wanted}.ts`];
  const files = await Promise.all((ownFile ? [ownFile] : Object.values(FILES)).map((load) => load()));
  const commands = files.flatMap(Object.values<CommandUnknownOpts>).filter((value) => value instanceof Command);
  for (const group of Object.values(GROUPS)) {
    for (const command of commands) if (command.helpGroup() === group) program.addCommand(command);
  }
  redactUsageErrors(program);
  return program;
}

/** Commander quotes a wrong argument back, and it may be a secret. */
function redactUsageErrors(command: CommandUnknownOpts): void {
  command.configureOutput({ outputError: (message, write) => write(printable(createRedactor([])(message))) });
  command.commands.forEach(redactUsageErrors);
}
