import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";

/** Where everything lies in lcm's data folder. */
export class Home {
  readonly root: string;
  readonly config: string;
  readonly daemonToken: string;
  readonly daemonState: string;
  readonly fallbackLog: string;
  /** What the fallback log is renamed to when it is full. */
  readonly olderFallbackLog: string;
  readonly installRecord: string;
  readonly pauses: string;
  readonly events: string;
  readonly projects: string;
  readonly folders: string;
  readonly scratch: string;
  /** The sync key, and the passwords of databases. */
  readonly sync: string;
  /** For each session, hashes of the values that were redacted in it. */
  readonly redacted: string;
  /** The times of full purges. The predecessor's data from before them is never imported. */
  readonly disowned: string;
  /** What reflection has spent, and how a mod finds lcm. It holds no words of any session. */
  readonly reflection: string;

  constructor(given: string) {
    const root = resolve(given);
    this.root = root;
    this.config = inside(root, "config.json");
    this.daemonToken = inside(root, "daemon.token");
    this.daemonState = inside(root, "daemon.json");
    this.fallbackLog = inside(inside(root, "logs"), "events.log");
    this.olderFallbackLog = `${this.fallbackLog}.1`;
    this.installRecord = inside(root, "install.json");
    this.pauses = inside(root, "pauses.json");
    this.events = inside(root, "events");
    this.projects = inside(root, "projects");
    this.folders = inside(root, "folders");
    this.redacted = inside(root, "redacted");
    this.sync = inside(root, "sync");
    this.scratch = inside(root, "tmp");
    this.reflection = inside(root, "reflection");
    this.disowned = inside(root, "disowned.json");
  }

  static fromEnvironment(): Home {
    return new Home(process.env.LCM_HOME || join(homedir(), ".lossless-claude"));
  }

  getFiles(projectId: string, sidecarName = projectId): ProjectFiles {
    const folder = inside(this.projects, projectId);
    return {
      folder,
      record: inside(folder, "project.json"),
      database: inside(folder, "memory.db"),
      messageCopy: inside(folder, "archive"),
      facts: inside(folder, "facts.jsonl"),
      redactionVersion: inside(folder, "redaction-version.txt"),
      patterns: inside(folder, "sensitive-patterns.txt"),
      pauses: inside(folder, "pauses.json"),
      notices: inside(folder, "notices"),
      purges: inside(folder, "purges.json"),
      pruned: inside(folder, "pruned-until.txt"),
      purgedMessages: inside(folder, "purged-messages.txt"),
      forgottenEvents: inside(folder, "forgotten-events.txt"),
      exportedLines: inside(folder, "exported-lines.txt"),
      sidecar: inside(this.events, `${sidecarName}.db`),
      spool: inside(this.events, `${sidecarName}.spool`),
      predecessorDatabase: inside(folder, "db.sqlite"),
      predecessorMeta: inside(folder, "meta.json"),
      predecessorProjects: inside(folder, "former-projects.json"),
      disowned: inside(folder, "disowned.json"),
    };
  }
}

/** `path.join` normalises the whole path each time, which made V8 stop a hook for 2 ms to optimise it. */
function inside(folder: string, name: string): string {
  return folder + sep + name;
}

export interface ProjectFiles {
  folder: string;
  record: string;
  database: string;
  messageCopy: string;
  /** The second copy of the facts. */
  facts: string;
  redactionVersion: string;
  patterns: string;
  pauses: string;
  /** A folder of lines that the user has yet to be told. */
  notices: string;
  purges: string;
  pruned: string;
  purgedMessages: string;
  forgottenEvents: string;
  exportedLines: string;
  sidecar: string;
  spool: string;
  /** These two are the predecessor's, and are only read. */
  predecessorDatabase: string;
  predecessorMeta: string;
  /** Which of the predecessor's projects are this one's subfolders and worktrees. */
  predecessorProjects: string;
  /** The times at which this project was purged. The predecessor's data from before them is never imported. */
  disowned: string;
}
