import { Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { listAgentNames } from "../../agents/index.ts";

/** The sections of `lcm --help`, in order. */
export const GROUPS = {
  setUp: "Set up:",
  look: "See what lcm remembers:",
  curate: "Correct it:",
  data: "Move data:",
  health: "Keep it well:",
  agents: `Called by ${listAgentNames()}:`,
};

export type Example = [commandLine: string, purpose: string];

export function examples(list: Example[]): string {
  const width = Math.max(...list.map(([line]) => line.length));
  return `\nExamples:\n${list.map(([line, purpose]) => `  ${line.padEnd(width)}  # ${purpose}`).join("\n")}`;
}

/** Starts a command's definition. Its help, its completions and the reference page all come from that. */
export function defineCommand(
  name: string,
  about: { group: keyof typeof GROUPS; summary: string; examples: Example[] },
): Command {
  return new Command(name)
    .description(about.summary)
    .helpGroup(GROUPS[about.group])
    .showHelpAfterError(`Run \`lcm ${name} --help\` to see the options.`)
    .addHelpText("after", examples(about.examples));
}

export const projectOption = (): Option<"--project <dir>"> =>
  new Option("--project <dir>", "act on this folder's project, even one that is gone");

export const jsonOption = (): Option<"--json"> => new Option("--json", "print JSON");

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(value);
}

/** Collects the values of an option that may be given several times. */
export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
