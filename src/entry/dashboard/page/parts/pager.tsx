import type { VNode } from "preact";
import { grouped } from "../format.ts";
import { linkWith, pageIn, route } from "../route.ts";

export function Pager({ hasMore }: { hasMore: boolean }): VNode | null {
  const page = pageIn(route.value);
  if (page === 0 && !hasMore) return null;
  const turnTo = (next: number): void => {
    location.assign(linkWith({ page: next }));
    scrollTo(0, 0);
  };
  return (
    <nav class="pager" aria-label="Pages">
      <button type="button" disabled={page === 0} onClick={() => turnTo(page - 1)}>
        Previous
      </button>
      <span class="quiet">Page {grouped(page + 1)}</span>
      <button type="button" disabled={!hasMore} onClick={() => turnTo(page + 1)}>
        Next
      </button>
    </nav>
  );
}
