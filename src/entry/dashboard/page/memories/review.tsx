import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Output } from "../../server/api.ts";
import { useAnswer } from "../answers.ts";
import { day } from "../format.ts";
import { Empty } from "../parts/empty.tsx";
import { Loaded } from "../parts/loaded.tsx";
import { MarkedText } from "../parts/marked-text.tsx";
import { act } from "../parts/notice.tsx";
import { focusPageHead, PageHead } from "../parts/page-head.tsx";
import { Pager } from "../parts/pager.tsx";
import { linkTo, pageIn, route } from "../route.ts";
import { useSignal } from "../signal.ts";
import { EditButton, lift, rule } from "./actions.tsx";
import { KindLabel } from "./labels.tsx";

export function Review(): VNode {
  const answer = useAnswer("review", { page: pageIn(useSignal(route)) });
  return (
    <>
      <PageHead title="Review">
        What lcm is unsure of. No session starts with a candidate. Confirm one to make it active.
      </PageHead>
      <Loaded answer={answer}>
        {({ items, hasMore }) => (
          <>
            {items.length === 0 ? (
              <Empty title="Nothing to review">
                When lcm cannot tell whether you meant something to last, it waits here for your word.
              </Empty>
            ) : (
              <ul class="panel rows review" aria-label="Waiting for your word">
                {items.map((item) => (
                  <Item key={item.id} {...item} />
                ))}
              </ul>
            )}
            <Pager hasMore={hasMore} />
          </>
        )}
      </Loaded>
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
  const decide = (work: () => Promise<string>) => (event: MouseEvent) => {
    // The second half of a double click would land on the item that has moved up.
    if (event.detail > 1) return;
    moveOn();
    act(work);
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
        <button type="button" onClick={decide(() => lift(id))}>
          Lift to every project
        </button>
      ) : (
        <div class="actions">
          <button type="button" onClick={decide(() => rule("confirm", id))}>
            Confirm
          </button>
          <EditButton id={id} text={text} onDone={moveOn} />
          <button type="button" class="destructive" onClick={decide(() => rule("forget", id))}>
            Forget
          </button>
        </div>
      )}
    </li>
  );
}
