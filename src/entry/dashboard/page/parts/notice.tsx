import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { refresh } from "../answers.ts";
import { Signal, useSignal } from "../signal.ts";

const SHOWN_MS = 7000;

const notice = new Signal<{ text: string; isFailure?: boolean } | undefined>(undefined);

/** Says that something was done, and brings the page up to date. */
export function announce(text: string): void {
  notice.set({ text });
  refresh();
}

/** Does something at a click. `work` returns the words for having done it. */
export function act(work: () => Promise<string>): void {
  work().then(announce, (error: Error) => notice.set({ text: error.message, isFailure: true }));
}

export function Notice(): VNode {
  const current = useSignal(notice);
  useEffect(() => {
    const timer = setTimeout(() => notice.set(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [current]);
  return (
    <div role="status">{current && <p class={current.isFailure ? "notice failed" : "notice"}>{current.text}</p>}</div>
  );
}
