import type { Reply } from "../../domain/hook-event.ts";

/** A reply as the client reads it from a hook: one JSON object, or nothing. */
export function renderReply(hook: string, { context, notice, objection }: Reply): string {
  if (!context && !notice && !objection) return "";
  const forTheModel = (context || objection) && {
    hookEventName: hook,
    additionalContext: context,
    permissionDecision: objection?.verdict,
    permissionDecisionReason: objection?.reason,
  };
  return JSON.stringify({ systemMessage: notice, hookSpecificOutput: forTheModel || undefined });
}
