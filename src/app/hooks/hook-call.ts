import type { Agent } from "../../agents/agent.ts";
import { capture } from "../../capture/capture.ts";
import type { Activity, Place } from "../../domain/activity.ts";
import type { Event } from "../../domain/event.ts";
import type { HookContext } from "../../domain/hook-event.ts";
import type { Promotion } from "../../learn/promote.ts";
import { errorMessage } from "../../lib/errors.ts";
import { redactReply } from "../../lib/privacy/answers.ts";
import type { Project } from "../../project/project.ts";
import { safeLogError } from "../../project/safe-log-error.ts";
import { createSessionRedactor } from "../../project/session-secrets.ts";
import { noteShown, type RecallText } from "../../recall/recalled.ts";
import { formatReceipt } from "../../recall/receipt.ts";
import { explainFault, isFault } from "../../store/database/database-fault.ts";
import type { LiveSession, SessionState } from "../../store/sidecar/session-log.ts";
import { drainSpool, spool } from "../../store/sidecar/spool.ts";
import { noteMissedSession } from "../import/missed-sessions.ts";

/** One step can meet the sidecar, the main database and the global one. */
const MAX_REPAIRS = 3;

/** One run of one hook: where it is, and the steps that every handler shares. */
export class HookCall {
  /** Whether a step has found the data folder full or read-only. */
  isUnwritable = false;
  private readonly logged = new Set<string>();

  constructor(
    readonly agent: Agent,
    readonly project: Project,
    readonly place: Place,
    /** The folder that the session started in, or was moved to. */
    readonly folder: string,
    private readonly context: HookContext,
  ) {}

  /** False while the user's redaction patterns are unknown. The transcripts fill the gap afterwards. */
  get mayCapture(): boolean {
    return this.project.settings.unreadable === undefined;
  }

  /** The folders that are this project, the session's worktree first. The last may be reached through a link. */
  get roots(): [string, ...string[]] {
    return [this.place.worktree, this.place.project, this.folder];
  }

  /** What the agent has been told by its own instruction files. */
  readonly readInstructions = (): string =>
    this.agent.instructions(
      [this.place.worktree, this.folder],
      this.context.subagentId && (this.context.subagentType ?? ""),
    );

  /** The error boundary. A step that fails is logged and yields nothing, and the steps after it still run. */
  step<T>(work: () => T): T | undefined {
    try {
      return this.withRepair(work);
    } catch (error) {
      this.isUnwritable ||= isFault(explainFault(this.project.home.root, error), "unwritable");
      // A lock is no fault, and the next boundary makes up for the step.
      if (!isFault(error, "locked")) this.log(error);
      return undefined;
    }
  }

  /** Queues the events of an activity, and returns them once they are in the sidecar. */
  record(activity: Activity): Event[] {
    if (!this.mayCapture || this.context.isPrivate) return [];
    const { project } = this;
    const events = this.step(() => this.capture(activity)) ?? [];
    if (events.length === 0) return [];
    const queued = this.step(() => {
      drainSpool(project.files.spool, project.sidecar.events);
      project.sidecar.events.add(events);
      return events;
    });
    if (!queued) this.step(() => spool(project.files.spool, events));
    return queued ?? [];
  }

  /** Notes where the session's transcript is, so that a later session can finish reading it. */
  noteSession(state: SessionState): LiveSession {
    const { agent, sessionId: id, isPrivate, at: seenAt, clientPid = process.ppid } = this.context;
    const transcript = isPrivate ? undefined : this.context.transcript;
    const session = { id, agent, transcript, seenAt, state, worktree: this.place.worktree, clientPid };
    const isNoted = this.step(() => {
      this.project.sidecar.sessions.note(session);
      if (state === "ended") this.project.sidecar.prompts.clear(id);
      return true;
    });
    if (!isNoted) this.step(() => noteMissedSession(this.project, session));
    return session;
  }

  /** Recalls something for the model, and notes that this context has now seen it. */
  show(recall: () => RecallText | undefined): string | undefined {
    const recollection = this.step(recall);
    if (recollection) this.step(() => noteShown(this.project, this.context, recollection.shown));
    return recollection?.text;
  }

  /** What to tell the user of a promotion, if anything. */
  formatReceipt(promotion: Promotion | undefined): string | undefined {
    return promotion?.changes.length ? this.step(() => formatReceipt(promotion.changes)) : undefined;
  }

  private capture(activity: Activity): Event[] {
    const { project } = this;
    const redact = createSessionRedactor(project.home, activity.sessionId, project.redact);
    if (activity.kind === "prompt") {
      // If the agent has just asked for a password, this teaches it to `redact`. A fault here must not lose the prompt.
      this.step(() => redactReply(() => project.archive.lastRemark(activity.sessionId), activity.text, redact));
      if (project.config.learnTool.enabled) {
        this.step(() => project.sidecar.prompts.add(activity.sessionId, { ...activity, text: redact(activity.text) }));
      }
    }
    return capture(activity, this.place, redact);
  }

  private withRepair<T>(work: () => T): T {
    for (let repairs = 0; ; repairs++) {
      try {
        return work();
      } catch (error) {
        if (!isFault(error, "damaged") || repairs === MAX_REPAIRS) throw error;
        const kept = this.project.setAside(error);
        if (kept) this.log(`A damaged database was set aside as ${kept} (${error.detail}). Run \`lcm doctor --fix\`.`);
      }
    }
  }

  private log(error: unknown): void {
    // Every step meets the same unusable database.
    if (this.logged.has(errorMessage(error))) return;
    this.logged.add(errorMessage(error));
    const { project, context } = this;
    safeLogError(error, { home: project.home, project, origin: context.hook, sessionId: context.sessionId });
  }
}
