import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Output } from "../../server/routes.ts";
import { ask, useAnswer } from "../api.ts";
import { day } from "../format.ts";
import { ActionButton } from "../parts/buttons.tsx";
import { Empty, focusPageHead, PageHead, Sentence } from "../parts/layout.tsx";
import { MarkedText } from "../parts/marked-text.tsx";
import { PagedRows } from "../parts/rows.tsx";
import { linkWith, readNumber, route } from "../route.ts";
import { EditButton, reportRuling } from "./actions.tsx";
import { WithDetail } from "./detail.tsx";
import { Byline, KindLabel } from "./labels.tsx";

export function Review(): VNode {
  const answer = useAnswer("review", { page: readNumber("page") });
  const head = <PageHead title="Review">What waits for your word. Open one to see where it came from.</PageHead>;
  const empty = (
    <Empty title="Nothing to review">
      When lcm cannot tell whether you meant something to last, it waits here for your word.
    </Empty>
  );
  return (
    <WithDetail head={head}>
      <PagedRows answer={answer} label="Waiting for your word" class="review" empty={empty}>
        {(item) => <Item key={item.id + item.proposal} {...item} />}
      </PagedRows>
    </WithDetail>
  );
}

function Item(item: Output<"review">["items"][number]): VNode {
  const { id, project, kind, text, lastAt, proposal, reason, answers } = item;
  const row = useRef<HTMLLIElement>(null);
  const moveOn = (): void => {
    const link = (row.current?.nextElementSibling ?? row.current?.previousElementSibling)?.querySelector("a");
    if (link) link.focus({ preventScroll: true });
    else focusPageHead();
  };
  return (
    <li ref={row} class="row">
      <KindLabel kind={kind} />
      <div>
        <a class="wording" href={linkWith({ id, in: project })} aria-current={id === route.value.params.id}>
          <MarkedText text={text} />
        </a>
        <p class="quiet">
          <Sentence text={reason} />
        </p>
        <Byline project={project} parts={[day(lastAt)]} />
      </div>
      <div class="actions">
        {answers.map(({ name, label }) => (
          <ActionButton
            key={name}
            onStart={moveOn}
            work={() => ask("answer", { id, name }, project).then(reportRuling)}
          >
            {label}
          </ActionButton>
        ))}
        {proposal === "confirm" && <EditButton {...item} onDone={moveOn} />}
      </div>
    </li>
  );
}
