import type { Database } from "../database/database.ts";
import { SyncLog } from "../sync/sync-log.ts";
import { FactCopy } from "./fact-copy.ts";
import { FactLog } from "./fact-log.ts";
import { Ledger } from "./ledger.ts";
import { MemoryFinder } from "./memory-finder.ts";
import { MemoryIndex } from "./memory-index.ts";
import { Usage } from "./usage.ts";

/** A project's facts and the memories derived from them. It decides nothing: `learn/writer.ts` makes every change. */
export class MemoryStore {
  readonly facts: FactLog;
  readonly copy: FactCopy;
  readonly index: MemoryIndex;
  readonly find: MemoryFinder;
  readonly usage: Usage;
  readonly ledger: Ledger;

  constructor(
    readonly db: Database,
    copyFile: string,
  ) {
    this.facts = new FactLog(db);
    this.copy = new FactCopy(db, copyFile);
    this.index = new MemoryIndex(db);
    this.find = new MemoryFinder(db);
    this.usage = new Usage(db);
    this.ledger = new Ledger(db);
  }

  get syncLog(): SyncLog {
    return new SyncLog(this.db);
  }
}
