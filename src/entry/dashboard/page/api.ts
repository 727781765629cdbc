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

/** A restarted daemon forgets a project that has no data. It stays in this list, so that its tab stays as it is. */
export const projects = signal<ProjectEntry[]>([]);

export async function loadProjects(): Promise<true> {
  const listed = await post<ProjectEntry[]>("projects", {});
  const isListed = ({ id }: ProjectEntry): boolean => listed.some((entry) => entry.id === id);
  projects.value = [...listed, ...projects.value.filter((entry) => !isListed(entry))];
  return true;
}

/** Asks something of a project, by default the one in view. */
export function ask<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  project = route.value.project,
): Promise<Output<Name>> {
  return post(`${encodeURIComponent(project)}/${name}`, input);
}

async function post<Fetched>(path: string, body: unknown): Promise<Fetched> {
  const response = await fetch(`/ui/api/${path}`, {
    method: "POST",
    headers: { authorization: `Bearer ${localStorage.getItem(KEY)}`, "content-type": "application/json" },
    body: JSON.stringify(body),
  }).catch(() => undefined);
  isLockedOut.value = !response || response.status === 401;
  if (!response || isLockedOut.value)
    throw new Error("lcm's local server has stopped. Run `lcm ui`, then try again in this tab.");
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** The last value stays while the next is on its way, so that the page does not flicker. */
export interface Fetched<T> {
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

/** Loads again whenever `question` or `round` changes. */
export function useLoaded<T>(load: () => Promise<T>, question: string, round = 0): Fetched<T> {
  const [answer, setAnswer] = useState<Fetched<T> & { question?: string }>({});
  useEffect(() => {
    let isWanted = true;
    load().then(
      (value) => isWanted && setAnswer({ value, question }),
      // A failed refresh leaves the last answer on the page, since a dialog with typed text may be part of it.
      ({ message }: Error) =>
        isWanted && setAnswer((last) => ({ ...(last.question === question && last), error: message })),
    );
    return () => {
      isWanted = false;
    };
  }, [question, round]);
  return answer;
}

/** Loads again on `refresh` too. */
export function useFresh<T>(load: () => Promise<T>, question = ""): Fetched<T> {
  return useLoaded(load, question, revision.value);
}

export function useAnswer<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  project = route.value.project,
): Fetched<Output<Name>> {
  return useFresh(() => ask(name, input, project), JSON.stringify([name, input, project]));
}
