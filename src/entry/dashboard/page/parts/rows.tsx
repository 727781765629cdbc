import type { ComponentChildren, VNode } from "preact";

/** A list of links, which the arrow keys walk. */
export function Rows({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    <ul class="rows" aria-label={label} onKeyDown={walk}>
      {children}
    </ul>
  );
}

function walk(event: KeyboardEvent): void {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  const row = document.activeElement?.closest("li");
  const next = event.key === "ArrowDown" ? row?.nextElementSibling : row?.previousElementSibling;
  next?.querySelector("a")?.focus();
}
