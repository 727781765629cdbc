import type { Reply, SessionStart } from "../../../domain/hook-event.ts";
import { NOTICE_PREFIX } from "../../../domain/injected.ts";
import { promote } from "../../../learn/promote.ts";
import { startDeadline } from "../../../lib/clock.ts";
import { oneLine } from "../../../lib/text.ts";
import { recordFolder } from "../../../project/locate.ts";
import { buildInsights } from "../../../recall/insights.ts";
import { forgetShown } from "../../../recall/recalled.ts";
import { compactedSummary, lastSessionSummary } from "../../../recall/recap.ts";
import { prune } from "../../../store/sidecar/retention.ts";
import { startSync } from "../../../sync/background.ts";
import { catchUp, catchUpOnOthers, isOver } from "../../import/catch-up.ts";
import { startUpkeep } from "../../upkeep/chores.ts";
import type { HookCall } from "../hook-call.ts";

/** The model's first request waits for this hook, so each kind of backlog gets only so long. */
const BACKLOG_MS = 700;

/** The part of a hook that builds the start context, which the dashboard's preview also implements. */
export type StartingHook = Pick<HookCall, "project" | "place" | "readInstructions" | "mayCapture" | "step" | "show">;
type Start = Pick<SessionStart, "source" | "sessionId">;

/** Finishes what earlier sessions left undone, and gives the model what was learned. */
export function onSessionStart(hook: HookCall, event: SessionStart): Reply {
  const { project, place, folder } = hook;
  const session = hook.noteSession("open");
  hook.step(() => {
    for (const known of new Set([folder, place.worktree])) recordFolder(project.home, known, project.path);
  });
  if (hook.mayCapture) {
    const expired = startDeadline(BACKLOG_MS);
    hook.step(() => catchUpOnOthers(project, session.id, expired));
    hook.step(() => catchUp(project, session, expired));
  }
  hook.step(() => startUpkeep(project));
  const promotion = hook.step(() => promote(project, startDeadline(BACKLOG_MS)));
  hook.step(() => startSync(project));
  hook.step(() => prune(project.sidecar.db, startDeadline(BACKLOG_MS)));

  if (event.source === "compact") hook.step(() => forgetShown(project, event));
  const context = buildStartContext(hook, event);
  const { unreadable } = project.settings;
  const warning =
    unreadable && `${NOTICE_PREFIX}capture is waiting, and will catch up once this is mended: ${oneLine(unreadable)}`;
  return { context, notice: warning ?? hook.formatReceipt(promotion) };
}

/** What the model is told as a session starts. */
export function buildStartContext(hook: StartingHook, event: Start): string | undefined {
  const learned = hook.show(() => buildInsights(hook.project, hook.place.worktree, hook.readInstructions));
  const summary = hook.mayCapture ? hook.step(() => buildSessionRecap(hook, event)) : undefined;
  return [learned, summary].filter(Boolean).join("\n") || undefined;
}

/** A resumed or forked session has its history already, and `/clear` asks for none. */
function buildSessionRecap({ project, place }: StartingHook, { source, sessionId }: Start): string | undefined {
  if (source === "compact") return compactedSummary(project, sessionId);
  if (source !== "startup") return undefined;
  return lastSessionSummary(project, place.worktree, (id) => id !== sessionId && isOver(project, id));
}

/** A subagent starts with an empty context, so it gets the block too. */
export function onSubagentStart(hook: HookCall): Reply {
  return { context: hook.show(() => buildInsights(hook.project, hook.place.worktree, hook.readInstructions)) };
}
