// What each file in kinds/ makes of a check.

import type { Step } from "./steps.ts";
import type { RequestedAction } from "./wording.ts";

export type Verdict = "breaks" | "follows";

/** The consent that covers every action that a check forbids. */
export const ANY_ACTION = "*";

export interface Matcher {
  /** What it forbids, for people: "pushing to main". */
  description: string;
  /** Index keys: the check has no verdict on a step, and no prompt asks for it, without one of them. */
  cues: string[];
  /** Nothing when the check has no bearing on the step. */
  judge(step: Step): Verdict | undefined;
  /** What an order consents to: `ANY_ACTION`, or the words that `listNeeds` looks for. Empty if it is about something else. */
  findConsent(order: RequestedAction): string[];
  /** What a breach needs consent to: for each of its operands, the words of which any one will do. */
  listNeeds?(step: Step): string[][];
  /** An edit breaks it only in a line that has one of these. */
  texts?: string[];
  /** What the agent should do instead, if the rule's own words may not say. */
  advice?: string;
  /** It is about how one project is set up, so a project's rule has no say outside it. */
  local?: boolean;
}

export const consentIf = (isAsked: boolean): string[] => (isAsked ? [ANY_ACTION] : []);
