// The page's place is in its address: `#/<project>/<view>?<params>`.
// Under all projects, the parameter `in` names the project of the memory or session that is open.
import { signal } from "@preact/signals";

interface Route {
  project: string;
  view: string;
  params: Record<string, string | undefined>;
}

type Params = Record<string, string | number | undefined>;

function parseAddress(): Route {
  const [path = "", query] = location.hash.split("?");
  const [, project, view] = path.split("/");
  const params = Object.fromEntries(new URLSearchParams(query));
  return { project: project || "all", view: view || "overview", params };
}

export const route = signal(parseAddress());

/** The link by which this entry of the history was left, and how far the page was scrolled then. */
let leftBy: { href: string; scrollY: number } | undefined;
let hasFollowedLink = false;

// The browser would restore the scroll position before the list has loaded.
history.scrollRestoration = "manual";
addEventListener("click", ({ target }) => {
  const href = (target as Element).closest("a[href^='#']")?.getAttribute("href");
  if (!href) return;
  history.replaceState({ href, scrollY }, "");
  hasFollowedLink = true;
});
addEventListener("hashchange", () => {
  leftBy = history.state ?? undefined;
  route.value = parseAddress();
});

/** After Back, returns to the link that was followed, as soon as it is on the page again. */
export function restorePlace(): void {
  const link = leftBy && document.querySelector<HTMLElement>(`main a[href="${CSS.escape(leftBy.href)}"]`);
  if (!leftBy || !link) return;
  scrollTo(0, leftBy.scrollY);
  link.focus();
  leftBy = undefined;
}

/** Goes back within the dashboard, or to `fallback` in a tab that was opened on this very address. */
export function goBack(fallback: string): void {
  if (hasFollowedLink) history.back();
  else location.assign(fallback);
}

export function linkTo(view: string, params: Params = {}, project = route.value.project): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return `#/${project}/${view}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

/** This view, with some parameters changed. */
export function linkWith(changes: Params): string {
  return linkTo(route.value.view, { ...route.value.params, ...changes });
}

export function linkToMemory({ id, project }: { id: string; project: string }): string {
  return linkTo("memories", { id, in: project });
}

/** Moves without a new entry in the history, as typing in a search box should. */
export function replaceWith(link: string): void {
  history.replaceState(null, "", link);
  route.value = parseAddress();
}

/** The project of the memory or session that is open. */
export function getOpenProject(): string {
  return route.value.params.in ?? route.value.project;
}

export function readNumber(name: string): number | undefined {
  const value = route.value.params[name] ?? "";
  return /^\d{1,6}$/.test(value) ? Number(value) : undefined;
}
