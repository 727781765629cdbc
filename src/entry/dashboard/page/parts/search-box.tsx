import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { linkWith, replaceWith, route } from "../route.ts";
import { useKey } from "./keys.ts";

const TYPING_PAUSE_MS = 200;

/** Keeps the address's `q` up with what is typed. The / key leads to it. */
export function SearchBox({ label }: { label: string }): VNode {
  const { q: query = "" } = route.value.params;
  const [typed, setTyped] = useState<string>();
  const box = useRef<HTMLInputElement>(null);

  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => {
      replaceWith(linkWith({ q: typed, page: undefined }));
      setTyped((latest) => (latest === typed ? undefined : latest));
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  useKey("/", (event) => {
    event.preventDefault();
    box.current?.focus();
  });

  return (
    <input
      ref={box}
      type="search"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder={label}
      spellcheck={false}
      value={typed ?? query}
      onInput={(event) => setTyped(event.currentTarget.value)}
    />
  );
}
