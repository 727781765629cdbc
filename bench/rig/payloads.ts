import type { Call } from "../world/work.ts";

export type Payload = Record<string, unknown> & { hook_event_name: string; tool_name?: string };

/** Builds one session's hook payloads, in the shapes that the client sends. */
export class Payloads {
  constructor(
    private readonly sessionId: string,
    private readonly project: string,
    private readonly transcript?: string,
  ) {}

  event(name: string, fields: object = {}): Payload {
    const { sessionId, project, transcript } = this;
    return { hook_event_name: name, session_id: sessionId, cwd: project, transcript_path: transcript, ...fields };
  }

  prompt(prompt: string): Payload {
    return this.event("UserPromptSubmit", { prompt });
  }

  before({ id, tool, input }: Call): Payload {
    return this.event("PreToolUse", { tool_name: tool, tool_use_id: id, tool_input: input });
  }

  after(call: Call): Payload {
    const outcome = call.hasFailed
      ? { hook_event_name: "PostToolUseFailure", error: call.output, is_interrupt: false }
      : { hook_event_name: "PostToolUse", tool_response: call.response };
    return { ...this.before(call), ...outcome };
  }
}

/** Whether lcm checks a call before it runs. */
export function isChecked({ tool }: Call): boolean {
  return ["Bash", "Edit", "Read", "Grep"].includes(tool);
}
