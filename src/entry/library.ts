import { resolve } from "node:path";
import type { DoctorCheck } from "../app/doctor/check.ts";
import { type Diagnosis, diagnose } from "../app/doctor/doctor.ts";
import { collectStats, type Stats } from "../app/doctor/stats.ts";
import type { Description, Expansion } from "../archive/nodes.ts";
import { findNode } from "../archive/nodes.ts";
import { storeNote } from "../learn/note.ts";
import { Home } from "../lib/home.ts";
import { openProject } from "../project/open.ts";
import type { Project } from "../project/project.ts";
import type { SearchOptions } from "../search/options.ts";
import { type Found, grep, search } from "../search/search.ts";
import { listSessions, type SessionOptions, type SessionReport } from "../search/sessions.ts";
import { type MemoryReport, reportMemory } from "../store/memory/report.ts";

export { LcmError } from "../lib/errors.ts";
export type {
  Description,
  Diagnosis,
  DoctorCheck,
  Expansion,
  Found,
  MemoryReport,
  SearchOptions,
  SessionOptions,
  SessionReport,
  Stats,
};

/**
 * A project's memory. Its methods run the same code as the MCP tools of the same names. Unlike those, they also work
 * while lcm is paused, as the commands do.
 */
export interface ProjectMemory {
  /** The project's root. */
  readonly path: string;
  /** Ranked search over memories, messages and summaries. */
  search(query: string, options?: SearchOptions): Found;
  /** A literal match, or with `regex` a pattern. */
  grep(pattern: string, options?: SearchOptions & { regex?: boolean }): Found;
  /** Past sessions, the last active first; 20 by default. */
  sessions(options?: SessionOptions): SessionReport[];
  /** A summary or the start of a message, with the ids above and below it. The start of an id will do. */
  describe(nodeId: string): Description;
  /** A message in full, or a summary with `depth` levels of its sources; the last level is messages. */
  expand(nodeId: string, options?: { depth?: number }): Expansion;
  /** Stores a note. It is recalled by relevance, and never becomes a check. */
  store(text: string, options?: { tags?: string[] }): MemoryReport;
  /** Counts of memories, events and messages. */
  stats(): Stats;
  /** The checks of `lcm doctor`, for every project in the data folder. It changes nothing. */
  doctor(): Promise<Diagnosis>;
  close(): void;
}

/**
 * Opens the memory of the project that a folder belongs to. `home` is lcm's data folder.
 *
 * @example
 * const memory = openMemory("/work/shop");
 * console.log(memory.search("which database").promoted);
 * memory.close();
 */
export function openMemory(folder: string = process.cwd(), options: { home?: string } = {}): ProjectMemory {
  const { project } = openProject(options.home ? new Home(options.home) : Home.fromEnvironment(), resolve(folder));
  const current = (): Project => {
    project.refresh();
    return project;
  };
  return {
    path: project.path,
    search: (query, searchOptions) => search(current(), query, searchOptions),
    grep: (pattern, grepOptions) => grep(current(), pattern, grepOptions),
    sessions: (sessionOptions) => listSessions(current(), sessionOptions).sessions,
    describe: (nodeId) => findNode(current(), nodeId).describe(),
    expand: (nodeId, { depth = 1 } = {}) => findNode(current(), nodeId).expand(depth),
    store: (text, { tags } = {}) => reportMemory(storeNote(current(), { text, tags, origin: "model" }).memory, project),
    stats: () => collectStats([current()]),
    doctor: () => diagnose(project.home, project.path),
    close: () => project.close(),
  };
}
