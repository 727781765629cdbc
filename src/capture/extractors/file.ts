import { isSensitivePath } from "../../lib/privacy/sensitive-paths.ts";
import { clip } from "../../lib/text.ts";
import type { Extractor } from "../extractor.ts";
import { relativeTo } from "../relative-path.ts";

const MAX_PATH_LENGTH = 500;

/** The path that a file tool touched, unless it is a sensitive one. */
export const extract: Extractor = (activity, place) => {
  if (activity.kind !== "tool" || activity.action.type !== "file") return [];
  if (activity.outcome.status === "failed" || activity.outcome.status === "cancelled") return [];
  const path = relativeTo(place, activity.action.path, activity.cwd);
  if (isSensitivePath(path) || isSensitivePath(activity.action.path)) return [];
  return [{ type: "file", operation: activity.action.operation, path: clip(path, MAX_PATH_LENGTH) }];
};
