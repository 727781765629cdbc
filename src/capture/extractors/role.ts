import { findStatements } from "../../rules/statements/index.ts";
import type { Extractor } from "../extractor.ts";

export const extract: Extractor = (activity) => {
  if (activity.kind !== "prompt") return [];
  return findStatements(activity.text).flatMap(({ kind, text }) => (kind === "role" ? { type: "role", text } : []));
};
