import { isUtf8 } from "node:buffer";
import { accessSync, constants, existsSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type JSONPath, type Node, type ParseOptions, parse } from "jsonc-parser";
import writeFileAtomic from "write-file-atomic";
import { errorMessage, LcmError } from "../lib/errors.ts";
import { makePrivateFolder, readJsonObject, writePrivateFile } from "../lib/files.ts";
import type { Home } from "../lib/home.ts";
import { isObject, type JsonObject } from "../lib/json.ts";
import { append, nodeAt, remove, replace, sliceNode } from "../lib/json-edits.ts";
import { parseJsonc } from "../lib/jsonc.ts";

const BOM = "\ufeff";
const NEW_FILE = "{}\n";

/** The objects and arrays that were empty before lcm added to them, as they were written, by dotted path. */
type Blanks = Record<string, string>;

/** One of an agent's files, edited in memory until `save`. */
export abstract class UserFile {
  /** What is needed in order to restore the file byte for byte. The path "" is the whole file. */
  blanks: Blanks = {};
  protected readonly original: string | undefined;
  protected readonly bom: string;
  /** Undefined when there should be no such file. */
  protected text: string | undefined;

  constructor(readonly path: string) {
    this.original = this.read();
    this.bom = this.original?.startsWith(BOM) ? BOM : "";
    this.text = this.original?.slice(this.bom.length);
  }

  abstract get isChanged(): boolean;

  save(): void {
    this.write(this.text === undefined ? undefined : this.bom + this.text);
  }

  /** Undoes `save`. */
  restore(): void {
    this.write(this.original);
  }

  refusal(problem: string): LcmError {
    return new LcmError(`${this.path} ${problem}. Nothing was changed. Mend the file, then run the command again.`);
  }

  private read(): string | undefined {
    if (!existsSync(this.path)) return undefined;
    const bytes = this.explainFailure("read", () => readFileSync(this.path));
    if (!isUtf8(bytes)) throw this.refusal("is not UTF-8 text");
    return bytes.toString();
  }

  // A symbolic link stays a link: it is the target that is made, replaced or removed.
  private write(content: string | undefined): void {
    this.explainFailure("written", () => {
      if (content === undefined) return rmSync(realpathSync(this.path));
      if (!existsSync(this.path)) {
        makePrivateFolder(dirname(this.path));
        return writeFileSync(this.path, content, { mode: 0o600 });
      }
      accessSync(this.path, constants.W_OK);
      writeFileAtomic.sync(this.path, content);
    });
  }

  private explainFailure<T>(verb: string, action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw this.refusal(`cannot be ${verb} (${errorMessage(error)})`);
    }
  }
}

/** One that holds JSON. */
export class SettingsFile extends UserFile {
  constructor(path: string, home: Home) {
    super(path);
    this.blanks = { ...readBlanks(home)[path] };
    this.refuseFaults("is not valid JSON");
    if (!isObject(this.value)) throw this.refusal("does not hold a JSON object");
  }

  get value(): JsonObject {
    return parse(this.json);
  }

  get isChanged(): boolean {
    return !isDeepStrictEqual(this.value, parse(this.original?.slice(this.bom.length).trim() || NEW_FILE));
  }

  /** For an agent that ignores the whole of a file that has a comment or a trailing comma. */
  requireStrictJson(agentName: string): void {
    const problem = `has a comment or a trailing comma, which makes ${agentName} ignore the whole file`;
    this.refuseFaults(problem, { disallowComments: true, allowTrailingComma: false });
  }

  /** Adds a last item to the array at `path`, which is made if need be. */
  push(path: string[], item: unknown): void {
    this.add(path, item);
  }

  /** Adds a property to the object at `path`, which is made if need be. */
  put(path: string[], key: string, value: unknown): void {
    this.add(path, value, key);
  }

  replace(path: JSONPath, value: boolean): void {
    this.text = replace(this.json, this.node(path), JSON.stringify(value));
  }

  /** Removes a value, and then each container that only lcm's entries had called for. */
  remove(path: JSONPath): void {
    this.text = remove(this.json, this.node(path));
    const parentPath = path.slice(0, -1);
    const parent = this.node(parentPath);
    if (sliceNode(this.json, parent).slice(1, -1).trim()) return;

    const blank = this.blanks[parentPath.join(".")];
    delete this.blanks[parentPath.join(".")];
    if (parentPath.length === 0) this.text = this.json.trim() === sliceNode(this.json, parent) ? blank : this.json;
    else if (blank === undefined) this.remove(parentPath);
    else this.text = replace(this.json, parent, blank);
  }

  private get json(): string {
    return this.text?.trim() ? this.text : NEW_FILE;
  }

  private add(path: string[], value: unknown, key?: string): void {
    const container = nodeAt(this.json, path);
    if (!container) {
      this.add(path.slice(0, -1), key === undefined ? [value] : { [key]: value }, path.at(-1));
      return;
    }
    const type = key === undefined ? "array" : "object";
    if (container.type !== type) throw this.refusal(`has a "${path.join(".")}" that is not an ${type}`);
    const blank = path.length === 0 ? this.text : sliceNode(this.json, container);
    if (container.children?.length === 0 && blank !== undefined) this.blanks[path.join(".")] = blank;
    this.text = append(this.json, container, value, key);
  }

  private node(path: JSONPath): Node {
    const node = nodeAt(this.json, path);
    if (!node) throw this.refusal(`repeats a key on the way to "${path.join(".")}"`);
    return node;
  }

  private refuseFaults(problem: string, options?: ParseOptions): void {
    const { fault } = parseJsonc(this.json, options);
    if (fault) throw this.refusal(`${problem} (line ${fault.line})`);
  }
}

/** Writes all the files that have changed, or none: hooks without their server would show an error at every tool call. */
export function saveTogether(home: Home, files: UserFile[]): void {
  const saved: UserFile[] = [];
  try {
    for (const file of files.filter(({ isChanged }) => isChanged)) {
      file.save();
      saved.push(file);
    }
    writeBlanks(home, saved);
  } catch (error) {
    for (const file of saved) file.restore();
    throw error;
  }
}

function readBlanks(home: Home): Record<string, Blanks> {
  return readJsonObject(home.installRecord) as Record<string, Blanks>;
}

function writeBlanks(home: Home, files: UserFile[]): void {
  const byFile = { ...readBlanks(home), ...Object.fromEntries(files.map(({ path, blanks }) => [path, blanks])) };
  const needed = Object.entries(byFile).filter(([, blanks]) => Object.keys(blanks).length > 0);
  if (needed.length > 0) writePrivateFile(home.installRecord, JSON.stringify(Object.fromEntries(needed)));
  else rmSync(home.installRecord, { force: true });
}
