// This file's name sorts last, because an event's key depends on how many events of its activity come before it.
import { readObjection } from "../../rules/objections.ts";
import type { Extractor } from "../extractor.ts";

export const extract: Extractor = (activity) => {
  const said =
    activity.kind === "prompt" ? activity.text : activity.outcome.status === "refused" && activity.outcome.feedback;
  const objection = said && readObjection(said);
  return objection ? [{ type: "objection", ...objection }] : [];
};
