// The buttons that change something, and the notice that reports the result.

import { signal } from "@preact/signals";
import type { ComponentChildren, TargetedSubmitEvent, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { refresh } from "../api.ts";
import { useKey } from "./keys.ts";
import { Failure, Sentence } from "./layout.tsx";

/** What an action did, in the server's words. */
export interface Report {
  lines: string[];
  links?: { href: string; label: string }[];
  undo?(): Promise<Report>;
  isFailure?: boolean;
}

const notice = signal<Report | undefined>(undefined);

export function closeNotice(): void {
  notice.value = undefined;
}

function announce(report: Report): void {
  notice.value = report;
  refresh();
}

function perform(work: () => Promise<Report>): void {
  work().then(announce, ({ message }: Error) => announce({ lines: [message], isFailure: true }));
}

interface ActionProps {
  work(): Promise<Report>;
  /** Called before the work starts. */
  onStart?(): void;
  class?: string;
  children: ComponentChildren;
}

/** A button that acts at once, and says how that went. */
export function ActionButton({ work, onStart, ...button }: ActionProps): VNode {
  function act(event: MouseEvent): void {
    // The second half of a double click would undo the first, or land on a row that has moved up.
    if (event.detail > 1) return;
    onStart?.();
    perform(work);
  }
  return <button type="button" onClick={act} {...button} />;
}

/** It stays until it is closed or replaced, so that there is no hurry to undo. */
export function Notice(): VNode {
  const { lines, links, undo, isFailure } = notice.value ?? {};
  useKey("u", () => notice.value?.undo && perform(notice.value.undo));
  // Escape closes an open memory first, which must not take Undo away.
  useKey("Escape", () => document.querySelector(".detail") || closeNotice());
  return (
    <div role="status">
      {lines && (
        <div class={isFailure ? "notice panel failed" : "notice panel"}>
          <p class="text">
            <Sentence text={lines.join("\n")} />
          </p>
          <div class="actions">
            {links?.map(({ href, label }) => (
              <a key={href} href={href}>
                {label}
              </a>
            ))}
            {undo && (
              <ActionButton work={undo}>
                Undo <kbd aria-hidden>U</kbd>
              </ActionButton>
            )}
            <button type="button" class="plain" onClick={closeNotice}>
              Dismiss
            </button>
          </div>
        </div>
      )}
    </div>
  );
}

interface Props {
  label: string;
  title: string;
  /** On the button that goes ahead. */
  verb: string;
  isDestructive?: boolean;
  isPrimary?: boolean;
  onSubmit(form: FormData): Promise<Report>;
  /** Called once it is done and the dialog has closed. */
  onDone?(): void;
  children: ComponentChildren;
}

/** A button that asks before it acts. */
export function DialogButton(props: Props): VNode {
  const [isOpen, setOpen] = useState(false);
  const look = props.isDestructive ? "destructive" : props.isPrimary ? "primary" : undefined;
  return (
    <>
      <button type="button" class={look} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {props.label}
      </button>
      {isOpen && <Dialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function Dialog({ title, verb, isDestructive, children, ...on }: Props & { onClose(): void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const [{ isBusy, error }, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  useLayoutEffect(() => dialog.current?.showModal(), []);

  async function submit(event: TargetedSubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    setState({ isBusy: true });
    try {
      const done = await on.onSubmit(new FormData(event.currentTarget));
      dialog.current?.close();
      on.onDone?.();
      announce(done);
    } catch (failure) {
      // The dialog stays open, so that what was typed is not lost.
      setState({ error: (failure as Error).message });
    }
  }

  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={on.onClose}>
      <form onSubmit={submit}>
        <h2 id={titleId}>{title}</h2>
        {children}
        {error && <Failure message={error} />}
        <div class="actions">
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class={isDestructive ? "primary destructive" : "primary"} disabled={isBusy}>
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}
