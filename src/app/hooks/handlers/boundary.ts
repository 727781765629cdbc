import { endConsent, noteQuestion } from "../../../checks/session.ts";
import type { Boundary, Reply } from "../../../domain/hook-event.ts";
import { type Promotion, promote } from "../../../learn/promote.ts";
import { startDeadline } from "../../../lib/clock.ts";
import { hasProvider } from "../../../lib/config.ts";
import { recordedDaemon } from "../../../lib/daemon-link.ts";
import { startDetached } from "../../../lib/installation.ts";
import type { Project } from "../../../project/project.ts";
import { scheduleReflection } from "../../../reflect/schedule.ts";
import { purgeSidecar } from "../../../store/sidecar/retention.ts";
import { startSync } from "../../../sync/background.ts";
import { catchUp } from "../../import/catch-up.ts";
import { handOverToDaemon } from "../hand-over.ts";
import type { HookCall } from "../hook-call.ts";
import { noteScheduled } from "./prompt.ts";

/** How long reading and promoting may each take. The client cancels SessionEnd after 1.5 s, with an error. */
const ALLOWANCE_MS: Record<Boundary["cause"], { reading: number; promoting: number }> = {
  stop: { reading: 3000, promoting: Number.POSITIVE_INFINITY },
  compaction: { reading: 5000, promoting: Number.POSITIVE_INFINITY },
  interrupt: { reading: 500, promoting: 500 },
  end: { reading: 250, promoting: 250 },
};

/** Reads the transcript on, which closes any gap that the hooks left, and promotes the queue. */
export function onBoundary(hook: HookCall, event: Boundary): Reply {
  const { project } = hook;
  const { reading, promoting } = ALLOWANCE_MS[event.cause];
  const session = hook.noteSession(event.cause === "end" ? "ended" : "open");
  if (!event.isPrivate) hook.step(() => noteScheduled(project, event));
  else if (event.cause === "end") hook.step(() => purgeSidecar(project.sidecar, event.sessionId));
  if (hook.mayCapture) hook.step(() => catchUp(project, session, startDeadline(reading)));
  if (event.cause === "stop") {
    hook.step(() => endConsent(project, event.sessionId));
    hook.step(() =>
      noteQuestion(project, event.sessionId, event.lastReply ?? project.archive.lastRemark(event.sessionId)),
    );
  }
  if (project.config.reflection.enabled && !event.isPrivate) hook.step(() => startReflection(project, event));
  const promoteHere = (): Promotion | undefined => hook.step(() => promote(project, startDeadline(promoting)));
  if (event.cause === "end") return finishSession(hook, promoteHere);
  const promotion = promoteHere();
  if (promotion?.changes.length) hook.step(() => startSync(project));
  // Whatever PreCompact prints becomes an instruction to the summariser.
  return event.cause === "stop" ? { notice: hook.formatReceipt(promotion) } : {};
}

/** With a provider, lcm reflects in the background. Without one, the agent's mod fetches the turns itself. */
function startReflection(project: Project, event: Boundary): void {
  scheduleReflection(project, event);
  if (hasProvider(project.config.llm)) startDetached(project.home, ["reflect", "--due", "--project", project.path]);
}

/** No one reads SessionEnd's reply, so the daemon may be asked after it has been given. */
function finishSession(hook: HookCall, promoteHere: () => unknown): Reply {
  const { home } = hook.project;
  if (hook.step(() => recordedDaemon(home))) handOverToDaemon(home, hook.folder, promoteHere);
  else promoteHere();
  // A repository's first commit may have been made in this session.
  hook.step(() => hook.project.claim());
  hook.step(() => startSync(hook.project));
  return {};
}
