import { styleText } from "node:util";
import stringWidth from "fast-string-width";
import { wrapAnsi } from "fast-wrap-ansi";
import { oneLine } from "../../lib/text.ts";

const MIN_TEXT_WIDTH = 20;

export function print(...lines: string[]): void {
  if (lines.length) process.stdout.write(`${lines.join("\n")}\n`);
}

/** Tells the user, on stderr, of something that did not stop the command. */
export function complain(problem: string): void {
  process.stderr.write(`lcm: ${oneLine(problem)}\n`);
}

/** JSON escapes the C0 controls itself; the C1 ones could still steer a terminal. */
export function printJson(value: unknown): void {
  const escaped = (control: string): string => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  print(JSON.stringify(value, null, 2).replace(/[\u007f-\u009f]/g, escaped));
}

/** Colours text for a terminal, unless `NO_COLOR` is set. */
export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, text, { validateStream: false }) : text;
}

/** A pipe has no width, so that `grep` sees whole lines, unless `COLUMNS` gives it one. */
function terminalWidth(): number {
  return process.stdout.columns || Number(process.env.COLUMNS) || Number.POSITIVE_INFINITY;
}

/** A lead and its text, wrapped to the terminal so that the text forms a column. */
export function hanging(lead: string, text: string, width = terminalWidth()): string {
  // Measuring compiles Unicode classes, which takes milliseconds that a pipe does not need.
  if (width === Number.POSITIVE_INFINITY || stringWidth(lead + text) <= width) return lead + text;
  const wrap = (content: string, indent: number): string =>
    wrapAnsi(content, Math.max(1, width - indent), { hard: true }).replaceAll("\n", `\n${" ".repeat(indent)}`);
  if (width - stringWidth(lead) >= MIN_TEXT_WIDTH || !lead) return lead + wrap(text, stringWidth(lead));
  return `${wrap(lead, 0)}\n  ${wrap(text, 2)}`;
}

/** Prints sentences, each wrapped to the terminal. */
export function say(...sentences: string[]): void {
  print(...sentences.map((sentence) => hanging("", sentence)));
}
