import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ask, useAnswer } from "../api.ts";
import { ActionButton, type Report } from "../parts/buttons.tsx";
import { useKey } from "../parts/keys.ts";
import { focusPageHead, Loaded } from "../parts/layout.tsx";
import { MarkedText } from "../parts/marked-text.tsx";
import { getOpenProject, linkWith, replaceWith, route } from "../route.ts";
import { EditButton, reportRuling } from "./actions.tsx";
import { KindLabel, StatusLabels } from "./labels.tsx";
import { Provenance, type Why } from "./provenance.tsx";

/** A list of memories, with the one that the address names open beside it. */
export function WithDetail({ head, children }: { head: VNode; children: ComponentChildren }): VNode {
  const { id } = route.value.params;
  return (
    <div class={id && "has-detail"}>
      {head}
      <div class="columns">
        <div class="listing">{children}</div>
        {id && <Detail key={id} id={id} />}
      </div>
    </div>
  );
}

/** One memory: why it is there, and what can be done with it. */
function Detail({ id }: { id: string }): VNode {
  const answer = useAnswer("why", { id }, getOpenProject());
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => panel.current?.focus(), []);
  useKey("Escape", close);
  return (
    <aside ref={panel} class="panel detail" aria-label="Memory" tabIndex={-1}>
      <header>
        <span class="actions">
          {answer.value && <KindLabel kind={answer.value.kind} />}
          {answer.value && <StatusLabels {...answer.value} />}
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
            <Actions memory={memory} onStart={() => panel.current?.focus()} />
            <Provenance memory={memory} />
          </div>
        )}
      </Loaded>
    </aside>
  );
}

/** `onStart` moves the focus off a button that its own action removes. */
function Actions({ memory, onStart }: { memory: Why; onStart(): void }): VNode {
  const { id, project, status, pinned, voice, isLiftable, supersedes, proposedChecks } = memory;
  const rule = (ruling: "confirm" | "pin" | "unpin" | "lift" | "restore") => (): Promise<Report> =>
    ask(ruling, { id }, project).then(reportRuling);
  const forget = (restore: boolean) => (): Promise<Report> =>
    ask("forget", { id, restore }, project).then(reportRuling);
  const isInForce = status === "active" || status === "candidate";
  if (status === "forgotten")
    return (
      <div class="actions">
        <ActionButton class="primary" onStart={onStart} work={rule("restore")}>
          Restore
        </ActionButton>
      </div>
    );
  return (
    <div class="actions">
      {(status !== "active" || proposedChecks || (voice !== "user" && voice !== "observed")) && (
        <ActionButton class="primary" onStart={onStart} work={rule("confirm")}>
          {status === "active" && proposedChecks ? "Enforce" : "Confirm"}
        </ActionButton>
      )}
      {isInForce && <EditButton {...memory} />}
      {isInForce && <ActionButton work={rule(pinned ? "unpin" : "pin")}>{pinned ? "Unpin" : "Pin"}</ActionButton>}
      {isLiftable && <ActionButton work={rule("lift")}>Lift to every project</ActionButton>}
      <ActionButton class="destructive" onStart={onStart} work={forget(false)}>
        Forget
      </ActionButton>
      {supersedes.length > 0 && (
        <ActionButton class="destructive" onStart={onStart} work={forget(true)}>
          Forget, and bring back what it replaced
        </ActionButton>
      )}
    </div>
  );
}

function close(): void {
  const row = document.querySelector<HTMLElement>(".listing [aria-current=true]");
  // At phone width the list is hidden, and cannot take the focus, while a memory is open.
  document.querySelector(".has-detail")?.removeAttribute("class");
  if (row) row.focus();
  else focusPageHead();
  replaceWith(linkWith({ id: undefined, in: undefined }));
}
