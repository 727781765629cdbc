// A project's `sensitive-patterns.txt`: one pattern a line, with blank lines and `#` comments.

import { readUserText, writePrivateFile } from "../files.ts";

export function readPatterns(file: string): string[] {
  const lines = readLines(file).map((line) => line.trim());
  return lines.filter((line) => line !== "" && !line.startsWith("#"));
}

/** The pattern, written so that it is not read back as a comment. */
export function asLine(pattern: string): string {
  return pattern.trim().replace(/^#/, "\\#");
}

export function appendPattern(file: string, pattern: string): void {
  const text = (readUserText(file) ?? "").trimEnd();
  writePrivateFile(file, text ? `${text}\n${pattern}\n` : `${pattern}\n`);
}

export function deletePattern(file: string, pattern: string): void {
  const kept = readLines(file).filter((line) => line.trim() !== pattern);
  writePrivateFile(file, kept.join("\n"));
}

function readLines(file: string): string[] {
  return (readUserText(file) ?? "").split(/\r\n?|\n/);
}
