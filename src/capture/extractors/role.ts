import { findRoles } from "../../rules/statements/index.ts";
import type { Extractor } from "../extractor.ts";

export const extract: Extractor = (activity) => {
  if (activity.kind !== "prompt") return [];
  return findRoles(activity.text).map(({ text }) => ({ type: "role", text }));
};
