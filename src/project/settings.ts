import { type Config, type LoadedConfig, loadConfig } from "../lib/config.ts";
import { errorMessage, LcmError } from "../lib/errors.ts";
import { cacheUntilChanged } from "../lib/files.ts";
import { compileCutPattern, compilePattern } from "../lib/privacy/compile-pattern.ts";
import { createRedactor, type Redact } from "../lib/privacy/redact.ts";
import { redactSpans } from "../lib/privacy/spans.ts";
import { readPatterns } from "../lib/privacy/user-patterns.ts";
import { ProjectIdentity } from "./identity.ts";
import { isOpen, type Pause, readPausedActivity, readPauses } from "./pauses.ts";
import { listPredecessorProjects } from "./predecessor-projects.ts";
import { type Purges, readPruned, readPurges } from "./purges.ts";

export interface Settings extends LoadedConfig {
  /** While `unreadable` is set it may lack some of the user's patterns, and is fit for error messages alone. */
  redact: Redact;
  /** For text that was redacted when it was stored, since when the user may have added a pattern. */
  redactAgain: Redact;
  /** Hides what the user's patterns match in stored text, as it is read. Missing when there are no patterns. */
  mask?: Redact;
}

/** The user's configuration and redaction patterns, as they hold for one project. */
export function loadSettings(configFile: string, patternFiles: string[]): Settings {
  const loaded = loadConfig(configFile);
  // One bad file or pattern stops capture, but the others must go on hiding what is already stored.
  const attempt = <T>(work: () => T[]): T[] => {
    try {
      return work();
    } catch (error) {
      loaded.unreadable ??= errorMessage(error);
      return [];
    }
  };
  const inFiles = patternFiles.flatMap((file) => attempt(() => readPatterns(file)));
  const usable = [...loaded.config.security.sensitivePatterns, ...inFiles].flatMap((pattern) =>
    attempt(() => [{ pattern, finders: [compilePattern(pattern), compileCutPattern(pattern)] }]),
  );
  const redact = createRedactor(usable.map(({ pattern }) => pattern));
  if (usable.length === 0) return { ...loaded, redact, redactAgain: (text) => text };

  const finders = usable.flatMap((entry) => entry.finders);
  const mask: Redact = (text) => {
    const spans = finders.flatMap((find) => find(text));
    return redactSpans(text, spans);
  };
  return { ...loaded, redact, redactAgain: redact, mask };
}

/** What the user has decided for a project: configuration, patterns, pauses and purges. It only reads files. */
export class ProjectSettings extends ProjectIdentity {
  protected loadedSettings: Settings | undefined;
  private readonly currentPatternFiles = cacheUntilChanged(
    () => [this.files.predecessorProjects, this.files.record],
    () => listPredecessorProjects(this).map(({ id }) => this.home.getFiles(id).patterns),
  );
  private readonly currentSettings = cacheUntilChanged(
    () => [this.home.config, ...this.patternFiles],
    () => loadSettings(this.home.config, this.patternFiles),
  );
  private readonly currentPauses = cacheUntilChanged(
    () => this.pauseFiles,
    () => this.pauseFiles.flatMap(readPauses),
  );
  private readonly currentPurges = cacheUntilChanged(
    () => [this.files.purges],
    () => readPurges(this.files.purges),
  );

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

  get prunedUntil(): number {
    return readPruned(this.files.pruned);
  }

  get isPaused(): boolean {
    return this.currentPauses().some(isOpen);
  }

  private get soundSettings(): Settings {
    const { unreadable } = this.settings;
    if (unreadable) throw new LcmError(`Nothing can be stored safely until this is mended: ${unreadable}`);
    return this.settings;
  }
}
