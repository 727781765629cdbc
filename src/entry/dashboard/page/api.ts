import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { ProjectEntry } from "../server/projects.ts";
import type { Input, OperationName, Output } from "../server/routes.ts";
import { route } from "./route.ts";

const KEY = "lcm-key";

/** True once the daemon has stopped, or no longer knows this browser. */
export const isLockedOut = signal(false);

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
  isLockedOut.value = !response || response.status === 401;
  if (!response || isLockedOut.value) throw new Error("The dashboard is closed. Run lcm ui to open it again.");
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** The last value stays while the next is on its way, so that the page does not flicker. */
export interface Answer<T> {
  value?: T;
  error?: string;
}

const revision = signal(0);

/** Has everything in view asked for again. */
export function refresh(): void {
  revision.value++;
}

// Sessions go on teaching lcm while the page is in the background.
addEventListener("focus", refresh);

/** Loads again whenever `key` changes. */
export function useLoaded<T>(load: () => Promise<T>, key: string): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  useEffect(() => {
    let isWanted = true;
    load().then(
      (value) => isWanted && setAnswer({ value }),
      (error: Error) => isWanted && setAnswer({ error: error.message }),
    );
    return () => {
      isWanted = false;
    };
  }, [key]);
  return answer;
}

/** Loads again on `refresh` too. */
export function useFresh<T>(load: () => Promise<T>, key = ""): Answer<T> {
  return useLoaded(load, `${revision.value} ${key}`);
}

export function useAnswer<Name extends OperationName>(name: Name, input: Input<Name>): Answer<Output<Name>> {
  return useFresh(() => ask(name, input), JSON.stringify([name, input]));
}
