import type { ComponentChildren, VNode } from "preact";

interface Props {
  title: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function PageHead({ title, actions, children }: Props): VNode {
  return (
    <div class="page-head">
      <div>
        <h1 tabIndex={-1}>{title}</h1>
        <p class="quiet">{children}</p>
      </div>
      {actions && <div class="actions">{actions}</div>}
    </div>
  );
}

/** Where the keyboard goes on from when the thing that had it is gone. */
export function focusPageHead(): void {
  document.querySelector("h1")?.focus({ preventScroll: true });
}
