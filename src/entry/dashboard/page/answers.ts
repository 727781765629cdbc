import { useEffect, useState } from "preact/hooks";
import type { Input, OperationName, Output } from "../server/api.ts";
import { ask } from "./api.ts";
import { Signal, useSignal } from "./signal.ts";

/** The last value stays while the next is on its way, so that the page does not flicker. */
export interface Answer<T> {
  value?: T;
  error?: string;
}

const revision = new Signal(0);

/** Has everything in view asked for again. */
export function refresh(): void {
  revision.set(revision.value + 1);
}

// Sessions go on teaching lcm while the page is in the background.
addEventListener("focus", refresh);

/** Loads again whenever `key` changes. */
export function useLoaded<T>(load: () => Promise<T>, key: string): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  useEffect(() => {
    let isWanted = true;
    load().then(
      (value) => isWanted && setAnswer({ value }),
      (error: Error) => isWanted && setAnswer({ error: error.message }),
    );
    return () => {
      isWanted = false;
    };
  }, [key]);
  return answer;
}

/** Loads again on `refresh` too. */
export function useFresh<T>(load: () => Promise<T>, key = ""): Answer<T> {
  return useLoaded(load, `${useSignal(revision)} ${key}`);
}

export function useAnswer<Name extends OperationName>(name: Name, input: Input<Name>): Answer<Output<Name>> {
  return useFresh(() => ask(name, input), JSON.stringify([name, input]));
}
