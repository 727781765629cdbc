// Reading, redacting and extracting take about as long as storing and learning, so a large import does both at once.
// This file is also what the second thread runs.
import { on } from "node:events";
import { type MessagePort, parentPort, Worker, workerData } from "node:worker_threads";
import { Home } from "../../lib/home.ts";
import { bundlePath } from "../../lib/installation.ts";
import { Project } from "../../project/project.ts";
import { safeLogError } from "../../project/safe-log-error.ts";
import { type Group, mayReadAhead, type PlannedTranscript, readGroups } from "./groups.ts";
import { collectGarbageEarly } from "./heap.ts";

const NAME = "reading-thread";
/** Enough to read on through a promotion, and few enough to bound the memory held. */
const GROUPS_AHEAD = 6;

/** A project to read, or a request for the next group. Each project's last group is followed by nothing. */
type Request = { home: string; project: string; transcripts: PlannedTranscript[] } | "next";

export class ReadingThread {
  private readonly worker = new Worker(bundlePath("reader.mjs"), { workerData: NAME });
  private readonly answers = on(this.worker, "message");
  private readonly queued = new Set<string>();

  constructor() {
    for (let asked = 0; asked < GROUPS_AHEAD; asked++) this.ask("next");
  }

  /** Has a project read as soon as those before it have been. Take their groups in the same order. */
  queue(project: Project, transcripts: PlannedTranscript[]): void {
    if (!mayReadAhead(project)) return;
    // The other thread only reads, so the database is created here.
    void project.cursors;
    this.ask({ home: project.home.root, project: project.path, transcripts });
    this.queued.add(project.path);
  }

  /** The same groups as `readGroups` gives. */
  async *readGroups(project: Project, transcripts: PlannedTranscript[]): AsyncGenerator<Group> {
    try {
      while (this.queued.has(project.path)) {
        const [group]: [Group | undefined] = (await this.answers.next()).value;
        this.ask("next");
        if (!group) return;
        yield group;
      }
    } catch (error) {
      // An error loses its class between threads. So this thread reads on from the cursors, and meets a lasting error
      // itself.
      this.queued.clear();
      safeLogError(error, { home: project.home, project, origin: "import" });
    }
    yield* readGroups(project, transcripts);
  }

  async stop(): Promise<void> {
    await this.worker.terminate();
  }

  private ask(request: Request): void {
    this.worker.postMessage(request);
  }
}

function serve(port: MessagePort): void {
  collectGarbageEarly();
  const projects: Iterator<Group>[] = [];
  let unanswered = 0;
  port.on("message", (request: Request) => {
    if (request === "next") unanswered++;
    else projects.push(readGroupsAndClose(new Project(new Home(request.home), request.project), request.transcripts));
    for (; unanswered > 0 && projects[0]; unanswered--) {
      const { value, done } = projects[0].next();
      if (done) projects.shift();
      port.postMessage(value);
    }
  });
}

function* readGroupsAndClose(project: Project, transcripts: PlannedTranscript[]): Generator<Group> {
  try {
    yield* readGroups(project, transcripts);
  } finally {
    project.close();
  }
}

if (parentPort && workerData === NAME) serve(parentPort);
