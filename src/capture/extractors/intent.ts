import type { Intent } from "../../domain/event.ts";
import { splitSentences } from "../../lib/language/sentences.ts";
import type { Extractor } from "../extractor.ts";

// People say what they want first; what follows is usually detail or pasted material.
const OPENING_CHARACTERS = 400;

const COURTESY =
  /^(?:(?:ok(?:ay)?|now|next|then|also|please|pls|let'?s|(?:can|could|would) (?:you|we)|help me(?: to)?|i (?:want|need)(?: you)? to),? ){0,4}/;

const OPENERS: [Intent, RegExp][] = [
  ["investigate", /^(?:investigate|debug|diagnose|explain|understand|why|look into|(?:find|figure) out)\b/],
  ["implement", /^(?:implement|add|create|build|write|fix)\b/],
  ["review", /^(?:review|audit|verify|check|look over)\b/],
  ["refactor", /^(?:refactor|clean ?up|simplify|restructure|rename|optimi[sz]e)\b/],
];

/** A prompt has an intent when its requests all point one way. */
export const extract: Extractor = (activity) => {
  if (activity.kind !== "prompt") return [];
  const requests = splitSentences(activity.text.slice(0, OPENING_CHARACTERS).toLowerCase()).map((sentence) =>
    sentence.replace(COURTESY, ""),
  );
  const asked = OPENERS.filter(([, opener]) => requests.some((request) => opener.test(request)));
  return asked.length === 1 ? asked.map(([intent]) => ({ type: "intent", intent })) : [];
};
