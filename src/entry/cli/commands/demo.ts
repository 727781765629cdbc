import { type Played, replayDemo } from "../../../app/demo.ts";
import { REDACTED } from "../../../lib/privacy/spans.ts";
import { defineCommand } from "../command.ts";
import { hanging, paint, print } from "../output.ts";

const SCREEN_WIDTH = 80;
const SCENE_WIDTH = 42;

export const command = defineCommand("demo", {
  group: "setUp",
  summary: "replay invented sessions through the real pipeline, in a temporary home",
  examples: [["lcm demo", "changes nothing on this machine"]],
}).action(() => {
  const { first, block, next } = replayDemo();
  print(
    paint("bold", "In one session (invented, and run through lcm's real hooks)"),
    ...first.map((scene) => `${sceneLine(scene)}  ${verdictOn(scene)}`),
    "",
    paint("bold", "The next session starts with"),
    ...block.split("\n").map((line) => `  ${paint("cyan", line)}`),
    "",
    paint("bold", "And later in that session"),
    ...next.flatMap((scene) => [
      sceneLine(scene).trimEnd(),
      hanging(" ".repeat(9), paint("cyan", findLastLine(scene.told)), SCREEN_WIDTH),
    ]),
    "",
    "To use it: lcm install",
  );
});

function sceneLine({ who, what }: Played): string {
  // Cut inside a word, so that the start of the invented token shows.
  const shown = what.length > SCENE_WIDTH ? `${what.slice(0, SCENE_WIDTH - 1)}…` : what;
  return `  ${paint("dim", who.padEnd(5))}  ${shown.padEnd(SCENE_WIDTH)}`;
}

function verdictOn({ learned }: Played): string {
  if (learned.length === 0) return paint("dim", "ignored");
  const kinds = learned.map(({ kind }) => kind).join(", ");
  const isRedacted = learned.some(({ text }) => text.includes(REDACTED));
  return paint("green", `learned: ${kinds}`) + (isRedacted ? paint("yellow", ", redacted") : "");
}

/** The message itself, without the tags and the preface around it. */
function findLastLine(told: string): string {
  return told.split("\n").findLast((line) => !line.startsWith("</")) ?? "";
}
