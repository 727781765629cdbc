// What a hook does about the store as a whole, before and after its handler. Tool calls skip nearly all of it.
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { HookEvent, Reply } from "../../domain/hook-event.ts";
import { NOTICE_PREFIX } from "../../domain/injected.ts";
import { startDeadline } from "../../lib/clock.ts";
import { errorCode } from "../../lib/errors.ts";
import { fingerprint, oneLine } from "../../lib/text.ts";
import { noteActivity, trimFuturePauses } from "../../project/pauses.ts";
import { barAgentNotes, takeUpAgentNotes } from "../import/agent-notes.ts";
import { takeReceipts } from "./handlers/own-call.ts";
import type { HookCall } from "./hook-call.ts";

const NOTES_MS = 200;

/** Runs a handler unless lcm is paused, and adds to its reply what the user has yet to be told. */
export function unlessPaused(hook: HookCall, event: HookEvent, handler: () => Reply): Reply {
  const { project } = hook;
  const { isPaused } = project;
  project.mayRunGit = event.type !== "attempt" && event.type !== "tool";
  if (!project.mayRunGit) return isPaused ? {} : handler();

  const isStart = event.type === "session-start";
  if (isStart ? project.exists : project.isRecordOutdated) hook.step(() => project.claim());
  for (const file of project.pauseFiles) hook.step(() => (isPaused ? noteActivity : trimFuturePauses)(file, event.at));
  if (isPaused) return {};

  // Before the handler, which moves the time at which the session was last seen.
  if (event.isPrivate) {
    hook.step(() =>
      barAgentNotes(project, hook.agent, project.sidecar.sessions.get(event.sessionId)?.seenAt ?? event.at),
    );
  } else if (hook.mayCapture && (isStart || (event.type === "boundary" && event.cause === "stop"))) {
    hook.step(() => takeUpAgentNotes(project, startDeadline(NOTES_MS)));
  }
  const reply = handler();
  // The user does not see the replies to the other events.
  if (!isStart && event.type !== "prompt" && !(event.type === "boundary" && event.cause === "stop")) return reply;
  const notices = hook.step(() => project.takeNotices()) ?? [];
  if (hook.isUnwritable && isFirstWarning(hook, event)) {
    notices.push(
      `capture is waiting, because ${project.home.root} is full or read-only. What lcm knows still holds, and it catches up once it can write.`,
    );
  }
  const owed = hook.step(() => takeReceipts(project, event.sessionId)) ?? [];
  const lines = [...notices.map((notice) => NOTICE_PREFIX + oneLine(notice)), ...owed, reply.notice];
  return { ...reply, notice: lines.filter(Boolean).join("\n") || undefined };
}

/** True once in a session. The data folder cannot remember that, so an empty temporary file does. */
function isFirstWarning({ project }: HookCall, { sessionId, type }: HookEvent): boolean {
  try {
    writeFileSync(join(tmpdir(), `lcm-warned-${fingerprint(project.home.root, sessionId)}`), "", { flag: "wx" });
    return true;
  } catch (error) {
    return errorCode(error) !== "EEXIST" && type === "session-start";
  }
}
