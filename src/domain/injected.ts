// Everything that lcm says is marked, so that it is never taken for the user's words when it comes back.

export const INJECTED_TAGS = ["learned-insights", "lcm-recall", "lcm-summary"] as const;

export type InjectedTag = (typeof INJECTED_TAGS)[number];

/** Starts each line that lcm shows the user, and each objection. */
export const NOTICE_PREFIX = "lcm: ";
