import { once } from "node:events";
import { createInterface } from "node:readline/promises";

export function isInteractive(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY);
}

/** The next key pressed, in lower case. Ctrl+C, Ctrl+D and Esc read as "q". */
export async function nextKey(): Promise<string> {
  const { stdin } = process;
  stdin.setRawMode(true).resume();
  const [bytes] = await once(stdin, "data");
  stdin.setRawMode(false).pause();
  const key = String(bytes).toLowerCase();
  return ["\x03", "\x04", "\x1b"].includes(key) ? "q" : key;
}

/** A line that the user types, starting from `initial`; "" if they give up. */
export async function nextLine(prompt: string, initial = ""): Promise<string> {
  const lines = createInterface({ input: process.stdin, output: process.stdout });
  const answer = lines.question(prompt).catch(() => "");
  lines.write(initial);
  const typed = await Promise.race([answer, once(lines, "close").then(() => "")]);
  lines.close();
  return typed.trim();
}

/** A line that is not shown as it is typed; "" if the user gives up. */
export async function nextHiddenLine(prompt: string): Promise<string> {
  // With no output to echo to, this still turns the terminal's own echo off.
  const lines = createInterface({ input: process.stdin, terminal: true });
  process.stdout.write(prompt);
  const [typed = ""] = await Promise.race([once(lines, "line"), once(lines, "close")]);
  lines.close();
  process.stdout.write("\n");
  return typed;
}

export async function confirmed(question: string): Promise<boolean> {
  return /^y(es)?$/i.test(await nextLine(`${question} [y/N] `));
}
