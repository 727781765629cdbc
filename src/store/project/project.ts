import { existsSync } from "node:fs";
import type { Config } from "../../lib/config.ts";
import { LcmError } from "../../lib/errors.ts";
import { reloading } from "../../lib/files.ts";
import type { Home, ProjectFiles } from "../../lib/home.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import { sha256 } from "../../lib/text.ts";
import { Archive } from "../archive/archive.ts";
import { Cursors } from "../archive/cursors.ts";
import type { Database, Migration } from "../database/database.ts";
import type { DatabaseFault } from "../database/database-fault.ts";
import { type DatabaseFile, databaseFilesOf } from "../database/database-file.ts";
import { LockBudget } from "../database/lock-budget.ts";
import { setAside, setAsideCopies } from "../database/set-aside.ts";
import { type OpeningSteps, StoredDatabase } from "../database/stored-database.ts";
import { Ledger } from "../memory/ledger.ts";
import { MemoryStore } from "../memory/memory-store.ts";
import { backUpOldSidecar } from "../queue/old-rows.ts";
import { SIDECAR_MIGRATIONS } from "../queue/schema.ts";
import { Sidecar } from "../queue/sidecar.ts";
import { formerProjectsOf } from "./former-projects.ts";
import { MAIN_MIGRATIONS } from "./main-schema.ts";
import { type Pause, readPauses, wasPaused } from "./pauses.ts";
import { type Purges, readPurges } from "./purges.ts";
import { GLOBAL, register } from "./registry.ts";
import { loadSettings, type Settings } from "./settings.ts";
import { readTombstones } from "./tombstones.ts";

/** How long a command waits for another writer. Hooks wait far less. */
const LOCK_BUDGET_MS = 15_000;

interface MainStores {
  db: StoredDatabase;
  memories: MemoryStore;
  archive: Archive;
  cursors: Cursors;
}

/** One project's stores and settings. Each is opened, and created, on first use. */
export class Project {
  readonly id: string;
  readonly files: ProjectFiles;
  readonly sidecarFile: DatabaseFile;
  readonly mainFile: DatabaseFile;
  private readonly currentPatternFiles: () => string[];
  private readonly currentSettings: () => Settings;
  private readonly currentPauses: () => Pause[];
  private readonly currentPurges: () => Purges;
  private loadedSettings: Settings | undefined;
  private openSidecar: { db: StoredDatabase; stores: Sidecar } | undefined;
  private openMain: MainStores | undefined;
  private openGlobal: Project | undefined;

  constructor(
    readonly home: Home,
    readonly path: string,
    readonly lockBudget = new LockBudget(LOCK_BUDGET_MS),
    /** The project from which the global store is read. Its patterns hide the global memories' text too. */
    private readonly reader?: Project,
  ) {
    this.id = sha256(path);
    this.files = home.filesOf(this.id);
    ({ sidecar: this.sidecarFile, main: this.mainFile } = databaseFilesOf(this.files));
    const { formerProjects, pauses, purges } = this.files;
    this.currentPatternFiles = reloading(
      () => [formerProjects],
      () => formerProjectsOf(home, path).map(({ id }) => home.filesOf(id).patterns),
    );
    this.currentSettings = reloading(
      () => [home.config, ...this.patternFiles],
      () => loadSettings(home.config, this.patternFiles),
    );
    this.currentPauses = reloading(
      () => [home.pauses, pauses],
      () => [home.pauses, pauses].flatMap(readPauses),
    );
    this.currentPurges = reloading(
      () => [purges],
      () => readPurges(purges),
    );
  }

  /** False until something has been stored. Readers ask first, so that looking creates nothing. */
  get exists(): boolean {
    return existsSync(this.files.record);
  }

  get settings(): Settings {
    this.loadedSettings ??= this.currentSettings();
    return this.loadedSettings;
  }

  /** Its own, then those that the predecessor kept for its subfolders and worktrees. */
  get patternFiles(): string[] {
    return this.currentPatternFiles();
  }

  get config(): Config {
    return this.settings.config;
  }

  /** All text passes through this before it is written, so nothing is written while the user's patterns are unknown. */
  get redact(): Redact {
    return this.soundSettings.redact;
  }

  get redactAgain(): Redact {
    return this.soundSettings.redactAgain;
  }

  /** This project's pauses, and those of all projects. */
  get pauses(): Pause[] {
    return this.currentPauses();
  }

  get purges(): Purges {
    return this.currentPurges();
  }

  get isPaused(): boolean {
    return wasPaused(this.pauses, Date.now());
  }

  get sidecar(): Sidecar {
    if (!this.openSidecar) {
      const db = this.open(this.sidecarFile, SIDECAR_MIGRATIONS, this.sidecarSteps);
      this.openSidecar = { db, stores: new Sidecar(db) };
    }
    return this.openSidecar.stores;
  }

  /** The sidecar that the predecessor kept for a subfolder or worktree. The caller closes it. */
  openSidecarOf(formerId: string): Sidecar {
    const { sidecar } = databaseFilesOf(this.home.filesOf(formerId));
    return new Sidecar(this.open(sidecar, SIDECAR_MIGRATIONS, this.sidecarSteps));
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

  /** The stores whose memories hold here and that exist: this project's, then the global one. */
  get stores(): Project[] {
    return (this.path === GLOBAL ? [this] : [this, this.global]).filter((store) => store.exists);
  }

  /** The sidecar, for one who asks what is left to do. Opening the main database first rewinds it, if that was lost. */
  get backlog(): Sidecar {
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
    const files = [this, this.global].flatMap((store) => [store.sidecarFile, store.mainFile]);
    const file = files.find(({ path }) => path === fault.file);
    if (!file) return undefined;
    return setAside(file, this.lockBudget, () => (file.stats() ? file.stats()?.ino === fault.inode : file.isLost()));
  }

  /** A process that lives on calls this before each piece of work, to notice new settings and replaced files. */
  refresh(): void {
    this.loadedSettings = undefined;
    this.openGlobal?.refresh();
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
  }

  private get soundSettings(): Settings {
    const { unreadable } = this.settings;
    if (unreadable) throw new LcmError(`Nothing can be stored safely until this is mended: ${unreadable}`);
    return this.settings;
  }

  private get main(): MainStores {
    if (!this.openMain) {
      const db = this.open(this.mainFile, MAIN_MIGRATIONS, { onCreated: (created) => this.relearnInto(created) });
      this.openMain = { db, memories: new MemoryStore(db), archive: new Archive(db), cursors: new Cursors(db) };
    }
    return this.openMain;
  }

  /** A main database that replaces a lost one is offered all that the sidecar knows, but for what the user took away. */
  private relearnInto(created: Database): void {
    created.transaction(() => {
      const ledger = new Ledger(created);
      for (const key of readTombstones(this.files.forgottenEvents)) ledger.enter(key);
      new Archive(created).bar(readTombstones(this.files.purgedMessages));
    });
    if (setAsideCopies(this.mainFile).length) this.sidecar.rewind();
  }

  private get sidecarSteps(): OpeningSteps {
    return { beforeMigrating: (db) => backUpOldSidecar(db, this.settings.redact) };
  }

  private open(file: DatabaseFile, migrations: Migration[], steps: OpeningSteps): StoredDatabase {
    if (!this.exists) register(this.home, this.path);
    const db = StoredDatabase.open(file, migrations, this.lockBudget, steps);
    db.currentMask = () => (this.reader ?? this).settings.mask;
    return db;
  }
}
