export type DoctorStatus = "pass" | "warn" | "fail";

/** An agent's name, "Settings", "Storage", "Sync", "Reflection" or "Passive Learning". */
export type Category = string;

export interface Finding {
  status: DoctorStatus;
  message: string;
  /** What to do about it, where the message does not say. */
  next?: string;
  details?: string[];
}

export interface DoctorCheck extends Finding {
  category: Category;
  name: string;
}

export const pass = (message: string): Finding => ({ status: "pass", message });
export const warn = (message: string, next?: string): Finding => ({ status: "warn", message, next });
export const fail = (message: string, next?: string): Finding => ({ status: "fail", message, next });

/** Each finding becomes a check under its name. A name may have none, or several. */
export function nameChecks(category: Category, findings: Record<string, Finding | Finding[]>): DoctorCheck[] {
  return Object.entries(findings).flatMap(([name, found]) =>
    [found].flat().map((finding) => ({ category, name, ...finding })),
  );
}
