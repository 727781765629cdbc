import { useLayoutEffect, useState } from "preact/hooks";

/** A value that the whole page shares. */
export class Signal<T> {
  readonly listeners = new Set<(value: T) => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const listener of this.listeners) listener(value);
  }
}

export function useSignal<T>(signal: Signal<T>): T {
  const [, setValue] = useState(signal.value);
  useLayoutEffect(() => {
    signal.listeners.add(setValue);
    return () => void signal.listeners.delete(setValue);
  }, [signal]);
  return signal.value;
}
