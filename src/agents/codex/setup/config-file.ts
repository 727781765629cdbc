import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import { asObject, type JsonObject } from "../../../lib/json.ts";
import { UserFile } from "../../settings-file.ts";

/** Codex's config.toml. Whole tables are added, renamed and removed as lines, so that all else stays as it was written. */
export class ConfigFile extends UserFile {
  get isChanged(): boolean {
    return !isDeepStrictEqual(this.parse(this.text), this.parse(this.original?.slice(this.bom.length)));
  }

  /** The table at a path; an empty one if there is none. */
  get(...path: string[]): JsonObject {
    return findTable(this.parse(this.text), path);
  }

  addTable(path: string[], values: JsonObject): void {
    const nested = path.reduceRight((inner, key) => ({ [key]: inner }), values);
    const lines = [...stringify(nested).trim().split("\n"), ""];
    // Only a file that lcm has made starts with its table, which is how `removeTable` knows to delete it.
    this.edit(path, this.text === undefined ? lines.join("\n") : [this.text, ...lines].join(this.lineBreak));
  }

  /** Removes a table with those below it, and the line break that was put before each. */
  removeTable(path: string[]): void {
    if (this.text === undefined) return;
    let text = this.text;
    const sections = listSections(text).filter((section) => path.every((key, index) => section.path[index] === key));
    for (const { start, end } of sections.reverse()) {
      const [before, after] = [text.slice(0, start), text.slice(end)];
      const canJoin = /(?:^|\n)\r?\n$/.test(before) || /^(?:\r?\n|$)/.test(after);
      text = (canJoin ? before.replace(/\r?\n$/, "") : before) + after;
    }
    this.edit(path, text === "" && sections.at(-1)?.start === 0 ? undefined : text);
    if (Object.keys(this.get(...path)).length > 0) throw this.refuseLayout(path);
  }

  /** Does nothing to a table that is not written under a header of its own. */
  renameTable(from: string[], to: string[]): void {
    const section = listSections(this.text ?? "").find(({ path }) => isDeepStrictEqual(path, from));
    if (!section || !this.text) return;
    this.text =
      this.text.slice(0, section.start) + this.text.slice(section.start).replace(/\[.*\]/, () => formatHeader(to));
  }

  private get lineBreak(): string {
    return this.text?.includes("\r\n") ? "\r\n" : "\n";
  }

  /** Takes the new text only if it is valid and says the same outside `path`. A string can hold what looks like a header. */
  private edit(path: string[], text: string | undefined): void {
    const before = this.parse(this.text);
    const after = tryParse(text ?? "");
    if (!after || !isDeepStrictEqual(omit(before, path), omit(after, path))) throw this.refuseLayout(path);
    this.text = text;
  }

  private refuseLayout(path: string[]): Error {
    return this.refusal(
      `is laid out so that lcm cannot edit ${formatHeader(path)}: give each table there a header of its own`,
    );
  }

  private parse(text = ""): JsonObject {
    try {
      return parse(text, { integersAsBigInt: "asNeeded" });
    } catch (error) {
      throw error instanceof TomlError ? this.refusal(`is not valid TOML (line ${error.line})`) : error;
    }
  }
}

function tryParse(text: string): JsonObject | undefined {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch {
    return undefined;
  }
}

function findTable(root: JsonObject, path: string[]): JsonObject {
  return path.reduce((table, key) => asObject(table[key]), root);
}

/** A table without the value at `path`, and without the tables that this leaves empty. */
function omit(table: JsonObject, [key = "", ...rest]: string[]): JsonObject {
  const { [key]: inner, ...others } = table;
  const kept = rest.length > 0 ? omit(asObject(inner), rest) : {};
  return Object.keys(kept).length > 0 ? { ...others, [key]: kept } : others;
}

function formatHeader(path: string[]): string {
  return `[${path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join(".")}]`;
}

/** Each header with its keys. The comments and blank lines after the last key belong to what follows. */
function listSections(text: string): { path: string[]; start: number; end: number }[] {
  const sections = [];
  let end = 0;
  for (const line of text.split(/(?<=\n)/)) {
    const start = end;
    end += line.length;
    const header = line.trimStart().startsWith("[") && tryParse(line);
    if (header) sections.push({ path: listKeys(header), start, end });
    const last = sections.at(-1);
    if (last && !/^(?:#|$)/.test(line.trim())) last.end = end;
  }
  return sections;
}

function listKeys(table: JsonObject): string[] {
  return Object.entries(table).flatMap(([key, inner]) => [key, ...listKeys(asObject(inner))]);
}
