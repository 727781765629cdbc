import type { ComponentChildren, VNode } from "preact";

/** Stands where there is nothing to show, and says what to do about it. */
export function Empty({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <p>
        <strong>{title}</strong>
      </p>
      <p>{children}</p>
    </div>
  );
}
