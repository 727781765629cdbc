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
const GROUPS_AHEAD = 2;

/** One asks for a project's transcripts. Each "next" is then answered with a group, or at the end with nothing. */
type Request = { home: string; project: string; transcripts: PlannedTranscript[] } | "next";

export class ReadingThread {
  private readonly worker = new Worker(bundlePath("reader.mjs"), { workerData: NAME });
  private readonly answers = on(this.worker, "message");
  private hasFailed = false;

  /** The same groups as `readGroups` gives. */
  async *readGroups(project: Project, transcripts: PlannedTranscript[]): AsyncGenerator<Group> {
    if (this.hasFailed || !mayReadAhead(project)) return yield* readGroups(project, transcripts);
    // The other thread only reads, so the database is created here.
    void project.cursors;
    try {
      this.ask({ home: project.home.root, project: project.path, transcripts });
      for (let asked = 0; asked < GROUPS_AHEAD; asked++) this.ask("next");
      for (let unanswered = GROUPS_AHEAD; unanswered > 0; unanswered--) {
        const [group]: [Group | undefined] = (await this.answers.next()).value;
        if (!group) continue;
        this.ask("next");
        unanswered++;
        yield group;
      }
    } catch (error) {
      this.hasFailed = true;
      safeLogError(error, { home: project.home, project, origin: "import" });
      // An error loses its class between threads. Read on from the cursors, a lasting one is thrown as itself.
      yield* readGroups(project, transcripts);
    }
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
  let groups: Iterator<Group> | undefined;
  port.on("message", (request: Request) => {
    if (request === "next") port.postMessage(groups?.next().value);
    else groups = readGroupsAndClose(new Project(new Home(request.home), request.project), request.transcripts);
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
