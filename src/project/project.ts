import { existsSync } from "node:fs";
import { rebuildIndex } from "../learn/rebuild.ts";
import { startDeadline } from "../lib/clock.ts";
import { createPrivateFile, readText } from "../lib/files.ts";
import type { Home } from "../lib/home.ts";
import { REDACTION_VERSION, type Redact } from "../lib/privacy/redact.ts";
import { findSuperproject } from "../lib/repository.ts";
import { Archive } from "../store/archive/archive.ts";
import { Cursors } from "../store/archive/cursors.ts";
import type { Database, Migration } from "../store/database/database.ts";
import { type DatabaseFault, explainFault, isFault } from "../store/database/database-fault.ts";
import type { DatabaseFile } from "../store/database/database-file.ts";
import { LockBudget } from "../store/database/lock-budget.ts";
import { ReadOnlyDatabase } from "../store/database/read-only-database.ts";
import { markRecovered, setAside, setAsideCopies } from "../store/database/set-aside.ts";
import { type OnCreated, StoredDatabase } from "../store/database/stored-database.ts";
import { Ledger } from "../store/memory/ledger.ts";
import { MemoryStore } from "../store/memory/memory-store.ts";
import { SIDECAR_MIGRATIONS } from "../store/sidecar/schema.ts";
import { Sidecar } from "../store/sidecar/sidecar.ts";
import { MAIN_MIGRATIONS } from "./main-schema.ts";
import { readTombstones } from "./purges.ts";
import { GLOBAL, type ProjectRecord } from "./registry.ts";
import { ProjectSettings } from "./settings.ts";

/** How long a command waits for another writer. Hooks wait far less. */
const LOCK_BUDGET_MS = 15_000;

const FIRST_REBUILD_MS = { hook: 200, command: 3000 };

type OpenDatabase = StoredDatabase | ReadOnlyDatabase;

interface MainStores {
  db: OpenDatabase;
  memories: MemoryStore;
  archive: Archive;
  cursors: Cursors;
}

/** A project with its databases. Each is opened, and created, on first use, so a reader checks `exists` first. */
export class Project extends ProjectSettings {
  private openSuperproject: Project | null | undefined;
  private openSidecar: { db: OpenDatabase; stores: Sidecar } | undefined;
  private openMain: MainStores | undefined;
  private openGlobal: Project | undefined;
  private redactionVersion: number | undefined;

  constructor(
    home: Home,
    which: string | ProjectRecord,
    lockBudget = new LockBudget(LOCK_BUDGET_MS),
    /** The project from which the global store is read. Its patterns hide the global memories' text too. */
    private readonly reader?: Project,
  ) {
    super(home, which, lockBudget);
  }

  get sidecar(): Sidecar {
    if (!this.openSidecar) {
      const db = this.open(() => this.sidecarFile, SIDECAR_MIGRATIONS);
      this.openSidecar = { db, stores: new Sidecar(db) };
    }
    return this.openSidecar.stores;
  }

  get memories(): MemoryStore {
    return this.main.memories;
  }

  get archive(): Archive {
    return this.main.archive;
  }

  get cursors(): Cursors {
    return this.main.cursors;
  }

  /** The store of rules that hold in every project. */
  get global(): Project {
    this.openGlobal ??= new Project(this.home, GLOBAL, this.lockBudget, this);
    return this.openGlobal;
  }

  /** The stores whose memories hold here and that exist: this project's, its superproject's, then the global one. */
  get stores(): Project[] {
    if (this.openSuperproject === undefined) {
      const root = findSuperproject(this.path);
      this.openSuperproject = root ? new Project(this.home, root, this.lockBudget) : null;
    }
    const outer = this.openSuperproject?.stores.filter((store) => store.path !== GLOBAL && !store.isPaused) ?? [];
    const stores = [this, ...outer.filter(({ id }) => id !== this.id), ...(this.path === GLOBAL ? [] : [this.global])];
    return stores.filter((store) => store.exists);
  }

  /**
   * The sidecar, after opening the main database. If that database was lost, opening it queues the sidecar's events
   * again.
   */
  get recoveredSidecar(): Sidecar {
    void this.main;
    return this.sidecar;
  }

  /** Runs `work` as one transaction of the main database. */
  transaction<T>(work: () => T): T {
    return this.main.db.transaction(work);
  }

  /** Makes way for a new database, and returns the damaged one's new name; nothing if another process was quicker. */
  setAside(fault: DatabaseFault): string | undefined {
    this.close();
    const files = [this, this.global, ...this.stores].flatMap((store) => [store.sidecarFile, store.mainFile]);
    const file = files.find(({ path }) => path === fault.file);
    if (!file) return undefined;
    return setAside(file, this.lockBudget, () => (file.stats() ? file.stats()?.ino === fault.inode : file.isLost()));
  }

  /** A process that lives on calls this before each piece of work, to notice new settings and replaced files. */
  refresh(): void {
    this.loadedSettings = undefined;
    this.redactionVersion = undefined;
    this.followRecord();
    this.openGlobal?.refresh();
    this.openSuperproject?.refresh();
    if (this.openSidecar && !this.openSidecar.db.isCurrent()) {
      this.openSidecar.db.close();
      this.openSidecar = undefined;
    }
    if (this.openMain && !this.openMain.db.isCurrent()) {
      this.openMain.db.close();
      this.openMain = undefined;
    }
  }

  close(): void {
    for (const stores of [this.openSidecar, this.openMain]) stores?.db.close();
    this.openSidecar = undefined;
    this.openMain = undefined;
    this.openGlobal?.close();
    this.openSuperproject?.close();
  }

  protected override followRecord(): void {
    const { sidecar } = this.files;
    super.followRecord();
    if (this.files.sidecar !== sidecar) this.close();
  }

  private get main(): MainStores {
    if (!this.openMain) {
      const db = this.open(
        () => this.mainFile,
        MAIN_MIGRATIONS,
        (created) => this.relearnInto(created),
      );
      const memories = new MemoryStore(db, this.files.facts);
      this.openMain = { db, memories, archive: new Archive(db), cursors: new Cursors(db) };
      this.refreshIndex();
    }
    return this.openMain;
  }

  /** After an upgrade or a lost database, rules are derived again before anything reads them. Upkeep does the rest. */
  private refreshIndex(): void {
    try {
      rebuildIndex(this, startDeadline(this.lockBudget.isLimited ? FIRST_REBUILD_MS.hook : FIRST_REBUILD_MS.command));
    } catch (error) {
      // The memories can still be read as they are.
      if (!isFault(error, "locked") && !isFault(error, "unwritable")) throw error;
    }
  }

  /**
   * Fills a new main database that replaces a lost one: the sidecar's events are queued again, except those that were
   * purged or forgotten.
   */
  private relearnInto(created: Database): void {
    created.transaction(() => {
      const ledger = new Ledger(created);
      for (const key of readTombstones(this.files.forgottenEvents)) ledger.enter(key);
      new Archive(created).addTombstones(readTombstones(this.files.purgedMessages));
    });
    const lost = setAsideCopies(this.mainFile);
    if (lost.length) this.sidecar.rewind();
    if (existsSync(this.files.facts)) lost.forEach(markRecovered);
    else if (lost.length)
      this.notify("A damaged database had no second copy, so memories may be missing. Run `lcm doctor --fix`.");
  }

  private open(file: () => DatabaseFile, migrations: Migration[], onCreated?: OnCreated): OpenDatabase {
    let db: OpenDatabase;
    try {
      // Creating the store decides its sidecar's name.
      if (!this.exists) this.claim();
      if (![this.files.database, this.files.sidecar].some(existsSync))
        createPrivateFile(this.files.redactionVersion, String(REDACTION_VERSION));
      db = StoredDatabase.open(file(), migrations, this.lockBudget, onCreated);
    } catch (error) {
      if (!isFault(explainFault(file().path, error), "unwritable") || file().isLost()) throw error;
      db = ReadOnlyDatabase.open(file(), migrations, this.lockBudget);
    }
    db.currentMask = () => this.mask;
    return db;
  }

  /** Until upkeep has scrubbed what an earlier release stored, the secrets that it missed are hidden as they are read. */
  get mask(): Redact | undefined {
    const { mask, redact } = (this.reader ?? this).settings;
    this.redactionVersion ??= Number(readText(this.files.redactionVersion));
    if (this.redactionVersion >= REDACTION_VERSION) return mask;
    return (text) => redact(mask?.(text) ?? text);
  }
}
