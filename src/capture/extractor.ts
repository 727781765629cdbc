import type { Activity, Place } from "../domain/activity.ts";
import type { Observation } from "../domain/event.ts";

/**
 * A pure function that every file in `extractors/` exports as `extract`. Secrets are already redacted from the
 * activity; a command still has its heredocs and sensitive paths.
 */
export type Extractor = (activity: Activity, place: Place) => Observation[];
