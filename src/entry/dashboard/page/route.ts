// The page's place is in its address: `#/<project>/<view>?<params>`.
import { signal } from "@preact/signals";

interface Route {
  project: string;
  view: string;
  params: Record<string, string | undefined>;
}

type Params = Record<string, string | number | undefined>;

function parseAddress(): Route {
  const [path = "", query] = location.hash.split("?");
  const [, project = "", view] = path.split("/");
  return { project, view: view || "overview", params: Object.fromEntries(new URLSearchParams(query)) };
}

export const route = signal(parseAddress());
addEventListener("hashchange", followAddress);

function followAddress(): void {
  route.value = parseAddress();
}

export function linkTo(view: string, params: Params = {}, project = route.value.project): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return `#/${project}/${view}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

/** This view, with some parameters changed. */
export function linkWith(changes: Params): string {
  return linkTo(route.value.view, { ...route.value.params, ...changes });
}

/** Moves without a new entry in the history, as typing in a search box should. */
export function replaceWith(link: string): void {
  history.replaceState(null, "", link);
  followAddress();
}

/** Counted from 0. */
export function currentPage(): number {
  const { params } = route.value;
  return /^\d{1,6}$/.test(params.page ?? "") ? Number(params.page) : 0;
}
