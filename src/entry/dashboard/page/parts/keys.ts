import { useLayoutEffect } from "preact/hooks";

/** A shortcut for the whole page. It leaves dialogs, typing and the browser's own shortcuts alone. */
export function useKey(key: string, act: (event: KeyboardEvent) => void): void {
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      const isTyping = document.activeElement?.matches(key.length === 1 ? "[type=search], select" : "select");
      if (event.ctrlKey || event.metaKey || event.altKey || isTyping || document.querySelector("dialog[open]")) return;
      if (event.key.toLowerCase() === key.toLowerCase()) act(event);
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  });
}
