import type { ComponentChildren, VNode } from "preact";
import type { Answer } from "../api.ts";
import { grouped } from "../format.ts";
import { currentPage, linkWith } from "../route.ts";
import { Loaded } from "./layout.tsx";

/** A list of links, which the arrow keys walk. */
export function Rows({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    <ul class="rows" aria-label={label} onKeyDown={moveFocus}>
      {children}
    </ul>
  );
}

export function Row(link: { href: string; "aria-current"?: boolean; children: ComponentChildren }): VNode {
  return (
    <li>
      <a class="row" {...link} />
    </li>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const row = document.activeElement?.closest("a.row")?.parentElement;
  if (!row || (event.key !== "ArrowDown" && event.key !== "ArrowUp")) return;
  event.preventDefault();
  const next = event.key === "ArrowDown" ? row.nextElementSibling : row.previousElementSibling;
  next?.querySelector("a")?.focus();
}

interface PagedProps<Item> {
  answer: Answer<{ items: Item[]; hasMore: boolean }>;
  label: string;
  class?: string;
  /** Stands in place of a list with no items. */
  empty: VNode;
  children(item: Item): VNode;
}

/** One page of a list from the server, with the buttons that turn it. */
export function PagedRows<Item>({ answer, label, class: look = "", empty, children }: PagedProps<Item>): VNode {
  return (
    <Loaded answer={answer}>
      {({ items, hasMore }) => (
        <>
          {items.length === 0 ? (
            empty
          ) : (
            <div class={`panel ${look}`}>
              <Rows label={label}>{items.map(children)}</Rows>
            </div>
          )}
          <Pager hasMore={hasMore} />
        </>
      )}
    </Loaded>
  );
}

function Pager({ hasMore }: { hasMore: boolean }): VNode | null {
  const page = currentPage();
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
