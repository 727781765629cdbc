// A transcript is a tree: each record names its parent. After `/rewind`, the next prompt is attached to an earlier
// record, and the records in between stay in the file as a branch that the user has abandoned.
import { asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { recordLines } from "../../json-lines.ts";
import { readContentText, readUserTurn } from "./user-turn.ts";

/** Older records are dropped from memory, and read again if a rewind reaches back to them. */
const REMEMBERED_RECORDS = 10_000;

export class Branches {
  /** Where the latest record's line starts. The next reading must meet it again, to see whether a prompt follows it. */
  lastOffset: number | undefined;
  /** The ids of the prompts, in file order. */
  private prompts: string[] = [];
  /** For each record, the index in `prompts` that follows the last prompt on its own branch. */
  private readonly nextPrompt = new Map<string, number>();
  /** False in a transcript whose records name no parents, where a prompt without one means nothing. */
  private isLinked = false;

  constructor(
    private readonly file: string,
    private knowsAllEarlier: boolean,
  ) {}

  /** Takes each record in file order. For a prompt that follows a rewind, returns the first abandoned prompt's id. */
  follow(record: JsonObject, offset: number): string | undefined {
    const id = asText(record.uuid);
    if (!id || record.isSidechain === true) return undefined;
    const parent = asText(record.parentUuid);
    const text = record.type === "user" ? readContentText(asObject(record.message).content) : "";
    const isPrompt = text !== "" && readUserTurn(text, record).role === "user";
    const restarts = isPrompt && !parent && this.isLinked;
    const reachesBack = restarts || (text && parent && this.nextPrompt.size > 0 && !this.nextPrompt.has(parent));
    if (reachesBack && !this.knowsAllEarlier) this.readEarlier(offset);
    this.lastOffset = offset;
    this.isLinked = parent !== undefined;
    if (this.nextPrompt.has(id)) return undefined;

    // A record whose parent is missing, as after a compaction or a torn line, continues the latest branch.
    const next = restarts ? 0 : (this.nextPrompt.get(parent ?? "") ?? this.prompts.length);
    const abandoned = isPrompt ? this.prompts[next] : undefined;
    this.nextPrompt.set(id, isPrompt ? this.prompts.push(id) : next);
    return abandoned;
  }

  /** Call it between pages, to bound the memory that a huge transcript takes. */
  trim(): void {
    if (this.nextPrompt.size <= 2 * REMEMBERED_RECORDS) return;
    for (const id of [...this.nextPrompt.keys()].slice(0, -REMEMBERED_RECORDS)) this.nextPrompt.delete(id);
    this.knowsAllEarlier = false;
  }

  private readEarlier(end: number): void {
    this.knowsAllEarlier = true;
    this.isLinked = false;
    this.prompts = [];
    this.nextPrompt.clear();
    for (const { records, start } of recordLines(this.file, 0)) {
      if (start >= end) break;
      for (const record of records) this.follow(record, start);
    }
  }
}
