import type { ComponentChildren, VNode } from "preact";
import type { ResultPage } from "../../server/operation.ts";
import type { Fetched } from "../api.ts";
import { formatCount } from "../format.ts";
import { linkWith } from "../route.ts";
import { useKey } from "./keys.ts";
import { Faults, Loaded } from "./layout.tsx";

export function Rows({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    <ul class="rows" aria-label={label}>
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

/** Lets the arrow keys walk the page's rows. Each row has one link, which takes the focus. */
export function useArrowKeys(): void {
  useKey("ArrowDown", (event) => moveFocus(event, 1));
  useKey("ArrowUp", (event) => moveFocus(event, -1));
}

function moveFocus(event: KeyboardEvent, step: number): void {
  if (document.activeElement?.closest(".detail")) return;
  const rows = [...document.querySelectorAll(".rows > li:has(a)")];
  const link = rows[rows.findIndex((row) => row.contains(document.activeElement)) + step]?.querySelector("a");
  if (!link) return;
  event.preventDefault();
  link.focus();
}

interface PagedProps<Item> {
  answer: Fetched<ResultPage<Item>>;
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
      {({ items, faults, page, hasMore }) => (
        <>
          <Faults faults={faults} />
          {items.length === 0 ? (
            empty
          ) : (
            <div class={`panel ${look}`}>
              <Rows label={label}>{items.map(children)}</Rows>
            </div>
          )}
          {(page > 0 || hasMore) && <Pager page={page} hasMore={hasMore} />}
        </>
      )}
    </Loaded>
  );
}

function Pager({ page, hasMore }: { page: number; hasMore: boolean }): VNode {
  const turnTo = (next: number): void => {
    location.assign(linkWith({ page: next }));
    scrollTo(0, 0);
  };
  return (
    <nav class="pager" aria-label="Pages">
      <button type="button" disabled={page === 0} onClick={() => turnTo(page - 1)}>
        Previous
      </button>
      <span class="quiet">Page {formatCount(page + 1)}</span>
      <button type="button" disabled={!hasMore} onClick={() => turnTo(page + 1)}>
        Next
      </button>
    </nav>
  );
}
