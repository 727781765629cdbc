// A check is one thing that a rule forbids, as plain data. The parser and a model's proposal both produce this form.
// `CHECK_GUIDE` in src/checks/schema.ts says what each field means.

export const ACCESSES = ["edit", "delete", "stage", "read"] as const;
export type Access = (typeof ACCESSES)[number];

export const BRANCH_OPERATIONS = ["push", "force-push", "commit", "merge"] as const;
export const LINE_SHAPES = ["chained", "alone", "piped"] as const;
export const TEXT_PLACES = ["code", "import", "file", "commit", "pr"] as const;

/** With `ask`, the user decides instead of the action being denied. `folder` is relative to the project's root. */
export type Check = { ask?: boolean; folder?: string } & (
  | { kind: "command"; commands: string[]; instead?: string[]; without?: string[]; bare?: boolean }
  | { kind: "line"; shape: (typeof LINE_SHAPES)[number]; commands?: string[] }
  | { kind: "manager"; manager: string; instead: string[] }
  | { kind: "branch"; operation: (typeof BRANCH_OPERATIONS)[number]; branch: string }
  | { kind: "path"; access: Access[]; paths: string[]; existing?: boolean; whole?: boolean }
  | { kind: "content"; in: (typeof TEXT_PLACES)[number]; texts: string[]; paths?: string[] }
  | { kind: "order"; run: string[]; before: string[] }
  | { kind: "tool"; tool: string }
);

export type CheckOfKind<Kind extends Check["kind"]> = Extract<Check, { kind: Kind }>;
