// The buttons that change something, and the notice that reports the result.

import { signal } from "@preact/signals";
import type { ComponentChildren, TargetedSubmitEvent, VNode } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { refresh } from "../api.ts";
import { Failure } from "./layout.tsx";

const SHOWN_MS = 7000;

const notice = signal<{ text: string; isFailure?: boolean } | undefined>(undefined);

/** Says that something was done, and brings the page up to date. */
function announce(text: string): void {
  notice.value = { text };
  refresh();
}

interface ActionProps {
  /** Returns the words for having done it. */
  work(): Promise<string>;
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
    work().then(announce, (error: Error) => {
      notice.value = { text: error.message, isFailure: true };
    });
  }
  return <button type="button" onClick={act} {...button} />;
}

export function Notice(): VNode {
  const current = notice.value;
  useEffect(() => {
    const timer = setTimeout(() => {
      notice.value = undefined;
    }, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [current]);
  return (
    <div role="status">{current && <p class={current.isFailure ? "notice failed" : "notice"}>{current.text}</p>}</div>
  );
}

interface Props {
  label: string;
  title: string;
  /** On the button that goes ahead. */
  verb: string;
  isDestructive?: boolean;
  isPrimary?: boolean;
  /** Returns the words for having done it. */
  onSubmit(form: FormData): Promise<string>;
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
