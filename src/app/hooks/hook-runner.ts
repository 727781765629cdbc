import { parseHookEvent } from "../../agents/claude-code/payload.ts";
import { renderReply } from "../../agents/claude-code/reply.ts";
import type { HookEvent, Reply } from "../../domain/hook-event.ts";
import type { Home } from "../../lib/home.ts";
import { asObject, asText } from "../../lib/json.ts";
import { wasPaused } from "../../store/project/pauses.ts";
import { safeLogError } from "../../store/project/safe-log-error.ts";
import { type OpenProject, openProject } from "../import/open-project.ts";
import { onAttempt } from "./handlers/attempt.ts";
import { onBoundary } from "./handlers/boundary.ts";
import { onPrompt } from "./handlers/prompt.ts";
import { onSessionStart } from "./handlers/session-start.ts";
import { onSubagentStart } from "./handlers/subagent-start.ts";
import { onToolFinished } from "./handlers/tool-finished.ts";
import { HookCall } from "./hook-call.ts";

/** How long a hook waits for locked databases, in all. It must return within a second, start-up included. */
const LOCK_BUDGET_MS = 450;
/** After a hook has waited in vain. Parallel tool calls queue up in the server, and each would wait again. */
const SHORT_LOCK_BUDGET_MS = 50;

/** Answers hooks, for one payload in `lcm hook` and for a whole session in the MCP server. It never throws. */
export class HookRunner {
  private opened: (OpenProject & { folder: string }) | undefined;

  /** `startFolder` is where the session started. A payload's `cwd` follows the shell, so it is the second choice. */
  constructor(
    private readonly home: Home,
    private readonly startFolder: string | undefined,
  ) {}

  /** What to print for the client: one JSON object, or "". `read` supplies the payload, inside the fence. */
  answer(read: () => unknown): string {
    let payload: unknown;
    try {
      payload = read();
      const moment = parseHookEvent(payload);
      return moment ? renderReply(moment.hook, this.handle(moment)) : "";
    } catch (error) {
      this.log(error, payload);
      return "";
    }
  }

  close(): void {
    this.opened?.project.close();
  }

  private handle(moment: HookEvent): Reply {
    const { project, place, folder } = this.open(moment.cwd);
    if (wasPaused(project.pauses, moment.at)) return {};
    const hook = new HookCall(project, place, folder, moment);
    switch (moment.type) {
      case "session-start":
        return onSessionStart(hook, moment);
      case "subagent-start":
        return onSubagentStart(hook);
      case "prompt":
        return onPrompt(hook, moment);
      case "attempt":
        return onAttempt(hook, moment);
      case "tool":
        return onToolFinished(hook, moment);
      case "boundary":
        return onBoundary(hook, moment);
    }
  }

  private open(cwd: string | undefined): OpenProject & { folder: string } {
    const folder = this.startFolder ?? cwd ?? process.cwd();
    if (this.opened?.folder !== folder) {
      this.close();
      this.opened = { ...openProject(this.home, folder), folder };
    }
    const { project } = this.opened;
    project.lockBudget.limitTo(project.lockBudget.isSpent ? SHORT_LOCK_BUDGET_MS : LOCK_BUDGET_MS);
    project.refresh();
    return this.opened;
  }

  private log(error: unknown, payload: unknown): void {
    const { cwd, session_id: sessionId } = asObject(payload);
    const site = { home: this.home, origin: "hook", sessionId: asText(sessionId) };
    try {
      safeLogError(error, { ...site, project: this.open(asText(cwd)).project });
    } catch {
      safeLogError(error, site);
    }
  }
}
