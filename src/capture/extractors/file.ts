import { findActions } from "../../domain/activity.ts";
import { isSensitivePath } from "../../lib/privacy/sensitive-paths.ts";
import { clip } from "../../lib/text.ts";
import type { Extractor } from "../extractor.ts";
import { relativeTo } from "../extractor.ts";

const MAX_PATH_LENGTH = 500;

/** The path that a file tool touched, unless it is a sensitive one. */
export const extract: Extractor = (activity, place) => {
  if (activity.kind !== "tool") return [];
  if (activity.outcome.status === "failed" || activity.outcome.status === "cancelled") return [];
  return findActions(activity, "file").flatMap(({ operation, path: given }) => {
    const path = relativeTo(place, given, activity.cwd);
    if (isSensitivePath(path) || isSensitivePath(given)) return [];
    return { type: "file", operation, path: clip(path, MAX_PATH_LENGTH) };
  });
};
