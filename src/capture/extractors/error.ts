import { findActions } from "../../domain/activity.ts";
import { makeErrorSignature } from "../error-signature.ts";
import type { Extractor } from "../extractor.ts";

export const extract: Extractor = (activity, { worktree }) => {
  if (activity.kind !== "tool" || activity.outcome.status !== "failed") return [];
  const { exitCode, output } = activity.outcome;
  return findActions(activity, "command").map(({ command }) => {
    return { type: "error", exitCode, signature: makeErrorSignature(output, exitCode, command), worktree };
  });
};
