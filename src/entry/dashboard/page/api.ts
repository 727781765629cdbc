import type { Input, OperationName, Output } from "../server/api.ts";
import type { ProjectEntry } from "../server/projects.ts";
import { route } from "./route.ts";
import { Signal } from "./signal.ts";

const KEY = "lcm-key";

/** True once the daemon has stopped, or no longer knows this browser. */
export const isLockedOut = new Signal(false);

/** Keeps the key that came in exchange for a ticket. False on any other visit. */
export function takeKey(): boolean {
  const key = document.querySelector<HTMLMetaElement>(`meta[name="${KEY}"]`)?.content;
  if (key) localStorage.setItem(KEY, key);
  return Boolean(key);
}

export function listProjects(): Promise<ProjectEntry[]> {
  return post("projects", {});
}

/** Asks something of the project in view. */
export function ask<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  return post(`${encodeURIComponent(route.value.project)}/${name}`, input);
}

async function post<Answer>(path: string, body: unknown): Promise<Answer> {
  const response = await fetch(`/ui/api/${path}`, {
    method: "POST",
    headers: { authorization: `Bearer ${localStorage.getItem(KEY)}`, "content-type": "application/json" },
    body: JSON.stringify(body),
  }).catch(() => undefined);
  isLockedOut.set(!response || response.status === 401);
  if (!response || isLockedOut.value) throw new Error("The dashboard is closed. Run lcm ui to open it again.");
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
