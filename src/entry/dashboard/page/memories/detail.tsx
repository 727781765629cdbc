import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useAnswer } from "../api.ts";
import { ActionButton } from "../parts/buttons.tsx";
import { focusPageHead, Loaded } from "../parts/layout.tsx";
import { MarkedText } from "../parts/marked-text.tsx";
import { linkWith, replaceWith } from "../route.ts";
import { EditButton, ForgetButton, lift, rule } from "./actions.tsx";
import { KindLabel, Standing } from "./labels.tsx";
import { Provenance, type Why } from "./provenance.tsx";

/** One memory: why it is there, and what can be done with it. */
export function Detail({ id }: { id: string }): VNode {
  const answer = useAnswer("why", { id });
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => panel.current?.focus(), []);

  const closeOnEscape = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && !document.querySelector("dialog")) close();
  };
  return (
    <aside ref={panel} class="panel detail" aria-label="Memory" tabIndex={-1} onKeyDown={closeOnEscape}>
      <header>
        <span class="actions">
          {answer.value && <KindLabel kind={answer.value.kind} />}
          {answer.value && <Standing {...answer.value} />}
        </span>
        <button type="button" class="plain" onClick={close}>
          Close
        </button>
      </header>
      <Loaded answer={answer}>
        {(memory) => (
          <div class="body">
            <p class="wording">
              <MarkedText text={memory.text} />
            </p>
            <Actions memory={memory} />
            <Provenance memory={memory} />
          </div>
        )}
      </Loaded>
    </aside>
  );
}

function Actions({ memory }: { memory: Why }): VNode {
  const { id, status, pinned, voice, isLiftable } = memory;
  if (status === "forgotten") return <ActionButton work={() => rule("confirm", id)}>Bring back</ActionButton>;
  return (
    <div class="actions">
      {(status !== "active" || voice === "imported" || voice === "team" || voice === "model") && (
        <ActionButton class="primary" work={() => rule("confirm", id)}>
          Confirm
        </ActionButton>
      )}
      {status !== "superseded" && <EditButton {...memory} />}
      {status !== "superseded" && (
        <ActionButton work={() => rule(pinned ? "unpin" : "pin", id)}>{pinned ? "Unpin" : "Pin"}</ActionButton>
      )}
      {isLiftable && <ActionButton work={() => lift(id)}>Lift to every project</ActionButton>}
      <ForgetButton {...memory} onDone={close} />
    </div>
  );
}

function close(): void {
  const row = document.querySelector<HTMLElement>(".listing [aria-current=true]");
  replaceWith(linkWith({ id: undefined }));
  // At phone width the list is hidden until the next frame.
  requestAnimationFrame(() => (row ? row.focus() : focusPageHead()));
}
