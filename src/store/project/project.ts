import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { rebuildIndex } from "../../learn/rebuild.ts";
import { deadlineIn } from "../../lib/clock.ts";
import type { Config } from "../../lib/config.ts";
import { LcmError } from "../../lib/errors.ts";
import { namesIn, readText, reloading, writePrivateFile } from "../../lib/files.ts";
import type { Home, ProjectFiles } from "../../lib/home.ts";
import type { Redact } from "../../lib/privacy/redact.ts";
import { findSuperproject } from "../../lib/repository.ts";
import { sha256 } from "../../lib/text.ts";
import { Archive } from "../archive/archive.ts";
import { Cursors } from "../archive/cursors.ts";
import type { Database, Migration } from "../database/database.ts";
import { type DatabaseFault, explainFault, isFault } from "../database/database-fault.ts";
import { type DatabaseFile, databaseFilesOf } from "../database/database-file.ts";
import { LockBudget } from "../database/lock-budget.ts";
import { ReadOnlyDatabase } from "../database/read-only-database.ts";
import { markRecovered, setAside, setAsideCopies } from "../database/set-aside.ts";
import { type OpeningSteps, StoredDatabase } from "../database/stored-database.ts";
import { Ledger } from "../memory/ledger.ts";
import { MemoryStore } from "../memory/memory-store.ts";
import { SIDECAR_MIGRATIONS } from "../queue/schema.ts";
import { Sidecar } from "../queue/sidecar.ts";
import { formerProjectsOf } from "./former-projects.ts";
import { claim, identify } from "./identity.ts";
import { locate } from "./locate.ts";
import { MAIN_MIGRATIONS } from "./main-schema.ts";
import { isOpen, type Pause, readPausedActivity, readPauses } from "./pauses.ts";
import { type Purges, readPurges } from "./purges.ts";
import { followMerges, GLOBAL, type ProjectRecord, readRecord } from "./registry.ts";
import { loadSettings, type Settings } from "./settings.ts";
import { readTombstones } from "./tombstones.ts";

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

/** One project's stores and settings. Each is opened, and created, on first use. */
export class Project {
  /** Cleared during a tool call, which must not wait for git. */
  mayRunGit = true;
  private identity: ProjectRecord;
  private currentFiles: ProjectFiles;
  private readonly currentRecord: () => ProjectRecord | undefined;
  private record: ProjectRecord | undefined;
  private openSuperproject: Project | null | undefined;
  private readonly currentPatternFiles: () => string[];
  private readonly currentSettings: () => Settings;
  private readonly currentPauses: () => Pause[];
  private readonly currentPurges: () => Purges;
  private loadedSettings: Settings | undefined;
  private openSidecar: { db: OpenDatabase; stores: Sidecar } | undefined;
  private openMain: MainStores | undefined;
  private openGlobal: Project | undefined;

  constructor(
    readonly home: Home,
    /** A project's root folder, or a store from the registry. */
    which: string | ProjectRecord,
    readonly lockBudget = new LockBudget(LOCK_BUDGET_MS),
    /** The project from which the global store is read. Its patterns hide the global memories' text too. */
    private readonly reader?: Project,
  ) {
    this.identity = typeof which === "string" ? identify(home, which) : which;
    this.currentFiles = home.filesOf(this.id, this.identity.sidecar);
    this.currentRecord = reloading(
      () => [this.files.record],
      () => readRecord(home, this.id),
    );
    this.record = this.currentRecord();
    this.currentPatternFiles = reloading(
      () => [this.files.formerProjects, this.files.record],
      () => formerProjectsOf(this).map(({ id }) => home.filesOf(id).patterns),
    );
    this.currentSettings = reloading(
      () => [home.config, ...this.patternFiles],
      () => loadSettings(home.config, this.patternFiles),
    );
    this.currentPauses = reloading(
      () => this.pauseFiles,
      () => this.pauseFiles.flatMap(readPauses),
    );
    this.currentPurges = reloading(
      () => [this.files.purges],
      () => readPurges(this.files.purges),
    );
  }

  get id(): string {
    return this.identity.id;
  }

  get path(): string {
    return this.identity.path;
  }

  get files(): ProjectFiles {
    return this.currentFiles;
  }

  get sidecarFile(): DatabaseFile {
    return databaseFilesOf(this.files).sidecar;
  }

  get mainFile(): DatabaseFile {
    return databaseFilesOf(this.files).main;
  }

  /** Creates the store or brings its record up to date, as after a move. What only reads never calls this. */
  claim(): void {
    for (const notice of claim(this.home, this.identity, this.lockBudget, this.mayRunGit)) this.notify(notice);
    this.followRecord();
  }

  /** Whether a session in a folder uses this store. After a merge, that is so in several projects' folders. */
  serves(folder: string): boolean {
    const { project } = locate(this.home, folder);
    return project === this.path || identify(this.home, project).id === this.id;
  }

  /** Whether the record is from before a move, or from a release that recorded less. */
  get isRecordOutdated(): boolean {
    return this.record !== undefined && (this.record.path !== this.path || !this.record.folderInode);
  }

  /** Leaves a line for the user, which the next hook or command shows once. */
  notify(text: string): void {
    writePrivateFile(join(this.files.notices, sha256(text)), text);
  }

  takeNotices(): string[] {
    return [this, this.global].flatMap(({ files: { notices } }) =>
      namesIn(notices).flatMap((name) => {
        try {
          const text = name.endsWith(".tmp") ? undefined : readText(join(notices, name));
          if (text) rmSync(join(notices, name));
          return text ?? [];
        } catch {
          return []; // Another process has taken it, or it waits until the folder can be written.
        }
      }),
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

  /** For all projects, and for this one. */
  get pauseFiles(): string[] {
    return [this.home.pauses, this.files.pauses];
  }

  /** The times of which nothing may be read from a transcript. */
  get pauses(): Pause[] {
    const { since } = this.identity;
    const before = since ? [{ from: 0, to: since }] : [];
    return [...before, ...this.currentPauses(), ...this.pauseFiles.flatMap(readPausedActivity)];
  }

  get purges(): Purges {
    return this.currentPurges();
  }

  get isPaused(): boolean {
    return this.currentPauses().some(isOpen);
  }

  get sidecar(): Sidecar {
    if (!this.openSidecar) {
      const db = this.open(() => this.sidecarFile, SIDECAR_MIGRATIONS, {});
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
    const files = [this, this.global, ...this.stores].flatMap((store) => [store.sidecarFile, store.mainFile]);
    const file = files.find(({ path }) => path === fault.file);
    if (!file) return undefined;
    return setAside(file, this.lockBudget, () => (file.stats() ? file.stats()?.ino === fault.inode : file.isLost()));
  }

  /** A process that lives on calls this before each piece of work, to notice new settings and replaced files. */
  refresh(): void {
    this.loadedSettings = undefined;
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

  /** Any process may have moved the project, or merged it into another. */
  private followRecord(): void {
    const record = this.currentRecord();
    if (record === this.record) return;
    this.record = record;
    if (!record) return;
    const next = followMerges(this.home, record);
    if (next.id !== this.id || next.sidecar !== this.identity.sidecar) this.close();
    this.identity = next;
    this.currentFiles = this.home.filesOf(next.id, next.sidecar);
  }

  private get soundSettings(): Settings {
    const { unreadable } = this.settings;
    if (unreadable) throw new LcmError(`Nothing can be stored safely until this is mended: ${unreadable}`);
    return this.settings;
  }

  private get main(): MainStores {
    if (!this.openMain) {
      const db = this.open(() => this.mainFile, MAIN_MIGRATIONS, { onCreated: (created) => this.relearnInto(created) });
      const memories = new MemoryStore(db, this.files.facts);
      this.openMain = { db, memories, archive: new Archive(db), cursors: new Cursors(db) };
      this.refreshIndex();
    }
    return this.openMain;
  }

  /** After an upgrade or a lost database, rules are derived again before anything reads them. Upkeep does the rest. */
  private refreshIndex(): void {
    try {
      rebuildIndex(this, deadlineIn(this.lockBudget.isLimited ? FIRST_REBUILD_MS.hook : FIRST_REBUILD_MS.command));
    } catch (error) {
      // The memories can still be read as they are.
      if (!isFault(error, "locked") && !isFault(error, "unwritable")) throw error;
    }
  }

  /** A main database that replaces a lost one is offered all that the sidecar knows, but for what the user took away. */
  private relearnInto(created: Database): void {
    created.transaction(() => {
      const ledger = new Ledger(created);
      for (const key of readTombstones(this.files.forgottenEvents)) ledger.enter(key);
      new Archive(created).bar(readTombstones(this.files.purgedMessages));
    });
    const lost = setAsideCopies(this.mainFile);
    if (lost.length) this.sidecar.rewind();
    if (existsSync(this.files.facts)) lost.forEach(markRecovered);
  }

  private open(file: () => DatabaseFile, migrations: Migration[], steps: OpeningSteps): OpenDatabase {
    let db: OpenDatabase;
    try {
      // Creating the store decides its sidecar's name.
      if (!this.exists) this.claim();
      db = StoredDatabase.open(file(), migrations, this.lockBudget, steps);
    } catch (error) {
      if (!isFault(explainFault(file().path, error), "unwritable") || file().isLost()) throw error;
      db = ReadOnlyDatabase.open(file(), migrations, this.lockBudget);
    }
    db.currentMask = () => (this.reader ?? this).settings.mask;
    return db;
  }
}
