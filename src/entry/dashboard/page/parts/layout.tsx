import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { type Fetched, isLockedOut } from "../api.ts";
import { linkTo, restorePlace } from "../route.ts";

interface HeadProps {
  title: ComponentChildren;
  /** Buttons or a remark, opposite the title. */
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function PageHead({ title, actions, children }: HeadProps): VNode {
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

export function Panel({ title, actions, class: look = "", children }: HeadProps & { class?: string }): VNode {
  return (
    <section class={`panel ${look}`}>
      <header>
        <h2>{title}</h2>
        {actions}
      </header>
      {children}
    </section>
  );
}

/** Gives the keyboard somewhere to go on from when the focused element has been removed. */
export function focusPageHead(): void {
  document.querySelector("h1")?.focus({ preventScroll: true });
}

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

interface LoadedProps<T> {
  answer: Fetched<T>;
  children(value: T): ComponentChildren;
}

export function Loaded<T>({ answer: { value, error }, children }: LoadedProps<T>): VNode {
  useLayoutEffect(restorePlace, [value]);
  return (
    <>
      {error !== undefined && !isLockedOut.value && <Failure message={error} />}
      {value !== undefined ? children(value) : error === undefined && <p class="loading">Loading…</p>}
    </>
  );
}

/** Names the projects that an answer had to leave out. */
export function Faults({ faults }: { faults: string[] }): VNode | null {
  if (faults.length === 0) return null;
  return (
    <p class="banner text">
      {faults.join("\n")}. <a href={linkTo("overview")}>Health</a> says why.
    </p>
  );
}

/** lcm's own messages put commands in backticks. */
export function Sentence({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`\n]+)`/).map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</>;
}

export function Failure({ message }: { message: string }): VNode {
  return (
    <p class="failure" role="alert">
      <Sentence text={message} />
    </p>
  );
}
