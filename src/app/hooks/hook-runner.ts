import type { Agent, Environment } from "../../agents/agent.ts";
import type { HookEvent, OwnCall, Reply } from "../../domain/hook-event.ts";
import { LcmError } from "../../lib/errors.ts";
import type { Home } from "../../lib/home.ts";
import { asObject, asText, isObject } from "../../lib/json.ts";
import { type OpenProject, openProject } from "../../project/open.ts";
import { safeLogError } from "../../project/safe-log-error.ts";
import { onAttempt } from "./handlers/attempt.ts";
import { onBoundary } from "./handlers/boundary.ts";
import { onOwnCall } from "./handlers/own-call.ts";
import { onPrompt } from "./handlers/prompt.ts";
import { onSessionStart, onSubagentStart } from "./handlers/session-start.ts";
import { onToolFinished } from "./handlers/tool-call.ts";
import { HookCall } from "./hook-call.ts";
import { unlessPaused } from "./store-state.ts";

/** How long a hook waits for locked databases, in all. It must return within a second, start-up included. */
const LOCK_BUDGET_MS = 450;
/** The budget after a hook has used up its own. Parallel tool calls queue in the server, and each would wait again. */
const SHORT_LOCK_BUDGET_MS = 50;

/** Answers hooks, for one payload in `lcm hook` and for a whole session in the MCP server. It never throws. */
export class HookRunner {
  private opened: (OpenProject & { folder: string }) | undefined;
  /** Few events say which folder the session belongs to, so the last answer holds for those that follow. */
  private reportedFolder: string | undefined;
  /** The session of the last hook. */
  sessionId: string | undefined;
  /** Whether that session is private, which some clients say only in their payloads. */
  isPrivate = false;

  constructor(
    private readonly home: Home,
    readonly agent: Agent,
    private readonly env: Environment = process.env,
  ) {}

  /** The folder that the session belongs to now, if the client has told. */
  get folder(): string | undefined {
    return this.reportedFolder ?? this.agent.hooks.findStartFolder(this.env);
  }

  /** What to print for the client: one JSON object, or "". `read` supplies the payload, inside the error boundary. */
  answer(read: () => unknown): string {
    const { hooks } = this.agent;
    let payload: unknown;
    let event: HookEvent | undefined;
    try {
      payload = read();
      if (!isObject(payload)) throw new LcmError("The hook's payload is not a JSON object.");
      event = hooks.parse(payload, this.env);
      return event ? hooks.render(event, this.handle(event)) : "";
    } catch (error) {
      this.log(error, event, event?.sessionId ?? asText(asObject(payload).session_id));
      return "";
    }
  }

  close(): void {
    this.opened?.project.close();
  }

  handle(event: HookEvent): Reply {
    this.sessionId = event.sessionId;
    this.isPrivate = event.isPrivate === true;
    if (event.type === "own-call") return onOwnCall(event);
    this.reportedFolder = event.folder ?? this.reportedFolder;
    const { project, place, folder } = this.open(event);
    const hook = new HookCall(this.agent, project, place, folder, event);
    return unlessPaused(hook, event, () => this.dispatch(hook, event));
  }

  private dispatch(hook: HookCall, event: Exclude<HookEvent, OwnCall>): Reply {
    switch (event.type) {
      case "session-start":
        return onSessionStart(hook, event);
      case "subagent-start":
        return onSubagentStart(hook);
      case "prompt":
        return onPrompt(hook, event, hook.folder !== (this.agent.hooks.findStartFolder(this.env) ?? hook.folder));
      case "attempt":
        return onAttempt(hook, event);
      case "tool":
        return onToolFinished(hook, event);
      case "boundary":
        return onBoundary(hook, event);
    }
  }

  private open(event: HookEvent | undefined): OpenProject & { folder: string } {
    // An event's `cwd` follows the shell, so it is the second choice.
    const folder = this.folder ?? event?.cwd ?? process.cwd();
    if (this.opened?.folder !== folder) {
      this.close();
      this.opened = { ...openProject(this.home, folder), folder };
    }
    const { project } = this.opened;
    project.lockBudget.limitTo(project.lockBudget.isSpent ? SHORT_LOCK_BUDGET_MS : LOCK_BUDGET_MS);
    project.refresh();
    return this.opened;
  }

  private log(error: unknown, event: HookEvent | undefined, sessionId: string | undefined): void {
    const site = { home: this.home, origin: "hook", sessionId };
    try {
      safeLogError(error, { ...site, project: this.open(event).project });
    } catch {
      safeLogError(error, site);
    }
  }
}
