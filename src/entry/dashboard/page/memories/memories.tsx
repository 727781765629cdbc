import type { VNode } from "preact";
import type { Output } from "../../server/api.ts";
import type { ProjectEntry } from "../../server/projects.ts";
import { useAnswer } from "../answers.ts";
import { counted, day } from "../format.ts";
import { NothingYet } from "../overview/overview.tsx";
import { Empty } from "../parts/empty.tsx";
import { Loaded } from "../parts/loaded.tsx";
import { MarkedText } from "../parts/marked-text.tsx";
import { PageHead } from "../parts/page-head.tsx";
import { Pager } from "../parts/pager.tsx";
import { Rows } from "../parts/rows.tsx";
import { linkTo, linkWith, route } from "../route.ts";
import { useSignal } from "../signal.ts";
import { AddButton, ExportButton } from "./actions.tsx";
import { Detail } from "./detail.tsx";
import { Filters, filterIn } from "./filters.tsx";
import { KindLabel, Standing } from "./labels.tsx";

export function Memories({ project }: { project: ProjectEntry }): VNode {
  const here = useSignal(route);
  const { id, ...filters } = here.params;
  const answer = useAnswer("memories", filterIn(here));
  const total = answer.value?.total;
  const actions = (
    <>
      <ExportButton />
      <AddButton isGlobal={project.isGlobal} />
    </>
  );
  return (
    <div class={id ? "memories has-detail" : "memories"}>
      <PageHead title="Memories" actions={actions}>
        {total === undefined ? "The best match first" : `${counted(total, "memory", "memories")}, the latest first`}
      </PageHead>
      <Filters />
      <div class="columns">
        <div class="listing">
          <Loaded answer={answer}>
            {({ items, hasMore }) => (
              <>
                {items.length > 0 && <List items={items} chosen={id} />}
                {items.length === 0 && (Object.keys(filters).length ? <NoMatch /> : <NothingYet {...project} />)}
                <Pager hasMore={hasMore} />
              </>
            )}
          </Loaded>
        </div>
        {id && <Detail key={id} id={id} />}
      </div>
    </div>
  );
}

function List({ items, chosen }: { items: Output<"memories">["items"]; chosen?: string }): VNode {
  return (
    <div class="panel">
      <Rows label="Memories">
        {items.map((memory) => (
          <li key={memory.id}>
            <a class="row" href={linkWith({ id: memory.id })} aria-current={memory.id === chosen}>
              <KindLabel kind={memory.kind} />
              <span class="clamped">
                <MarkedText {...memory} />
              </span>
              <span class="when">
                <Standing {...memory} />
                {day(memory.lastAt)}
              </span>
            </a>
          </li>
        ))}
      </Rows>
    </div>
  );
}

function NoMatch(): VNode {
  return (
    <Empty title="No memories match">
      Try other words, <a href={linkTo("memories", { status: "all" })}>drop the filters</a>, or{" "}
      <a href={linkTo("sessions", { q: route.value.params.q })}>search the sessions</a>.
    </Empty>
  );
}
