import type { ComponentChildren, VNode } from "preact";
import type { Answer } from "../answers.ts";
import { MarkedText } from "./marked-text.tsx";

interface Props<T> {
  answer: Answer<T>;
  children(value: T): ComponentChildren;
}

export function Loaded<T>({ answer: { value, error }, children }: Props<T>): ComponentChildren {
  if (error !== undefined) return <Failure message={error} />;
  return value === undefined ? <p class="loading">Loading…</p> : children(value);
}

export function Failure({ message }: { message: string }): VNode {
  return (
    <p class="failure" role="alert">
      <MarkedText text={message} />
    </p>
  );
}
