import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Output } from "../../server/routes.ts";
import { useAnswer } from "../api.ts";
import { day } from "../format.ts";
import { ActionButton } from "../parts/buttons.tsx";
import { Empty, focusPageHead, PageHead } from "../parts/layout.tsx";
import { MarkedText } from "../parts/marked-text.tsx";
import { PagedRows } from "../parts/rows.tsx";
import { currentPage, linkTo } from "../route.ts";
import { EditButton, lift, rule } from "./actions.tsx";
import { KindLabel } from "./labels.tsx";

export function Review(): VNode {
  const answer = useAnswer("review", { page: currentPage() });
  const empty = (
    <Empty title="Nothing to review">
      When lcm cannot tell whether you meant something to last, it waits here for your word.
    </Empty>
  );
  return (
    <>
      <PageHead title="Review">
        What lcm is unsure of. No session starts with a candidate. Confirm one to make it active.
      </PageHead>
      <PagedRows answer={answer} label="Waiting for your word" class="review" empty={empty}>
        {(item) => <Item key={item.id} {...item} />}
      </PagedRows>
    </>
  );
}

function Item({ id, kind, text, lastAt, proposal, reason }: Output<"review">["items"][number]): VNode {
  const row = useRef<HTMLLIElement>(null);
  const moveOn = (): void => {
    const next = row.current?.nextElementSibling;
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
    else focusPageHead();
  };
  return (
    <li ref={row} class="row" tabIndex={-1}>
      <KindLabel kind={kind} />
      <div>
        <p class="wording">
          <MarkedText text={text} />
        </p>
        <p class="quiet">
          {day(lastAt)}. {reason} <a href={linkTo("memories", { status: "all", id })}>See where it came from</a>
        </p>
      </div>
      {proposal === "lift" ? (
        <ActionButton onStart={moveOn} work={() => lift(id)}>
          Lift to every project
        </ActionButton>
      ) : (
        <div class="actions">
          <ActionButton onStart={moveOn} work={() => rule("confirm", id)}>
            Confirm
          </ActionButton>
          <EditButton id={id} text={text} onDone={moveOn} />
          <ActionButton class="destructive" onStart={moveOn} work={() => rule("forget", id)}>
            Forget
          </ActionButton>
        </div>
      )}
    </li>
  );
}
