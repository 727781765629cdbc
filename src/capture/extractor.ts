import type { Activity, Place } from "../domain/activity.ts";
import type { Observation } from "../domain/event.ts";
import { isRooted, pathWithin, slashed, stripNestedWorktree } from "../lib/paths.ts";

/**
 * A pure function that every file in `extractors/` exports as `extract`. Secrets are already redacted from the
 * activity; a command still has its heredocs and sensitive paths.
 */
export type Extractor = (activity: Activity, place: Place) => Observation[];

/** A path as seen from the root of the working tree; absolute when it lies outside. */
export function relativeTo(place: Place, path: string, cwd = place.worktree): string {
  const absolute = slashed(isRooted(path) ? path : `${cwd}/${path}`);
  const inside = pathWithin(place.worktree, absolute) ?? pathWithin(place.project, absolute);
  return inside === undefined ? absolute : stripNestedWorktree(inside.split("/")).join("/") || ".";
}
