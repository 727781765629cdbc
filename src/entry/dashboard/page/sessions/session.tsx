import type { VNode } from "preact";
import { shortId } from "../../../../domain/memory.ts";
import { useAnswer } from "../answers.ts";
import { counted, dayAndClock } from "../format.ts";
import { Loaded } from "../parts/loaded.tsx";
import { PageHead } from "../parts/page-head.tsx";
import { linkTo } from "../route.ts";
import { PurgeButton } from "./purge.tsx";
import { TreeNode } from "./tree.tsx";

interface Props {
  id: string;
  /** The message or summary to open the tree at. */
  target?: string;
  query: string;
}

export function Session({ id, target, query }: Props): VNode {
  const answer = useAnswer("session", { id, target, query });
  const session = answer.value;
  return (
    <>
      <a class="back" href={linkTo("sessions", { q: query })}>
        {query ? `Hits for “${query}”` : "All sessions"}
      </a>
      <PageHead title={`Session ${shortId(id)}`} actions={<PurgeButton sessionId={id} />}>
        {session && `${dayAndClock(session.startedAt)} · ${counted(session.messages, "message")} · `}
        <a href={linkTo("memories", { session: id, status: "all" })}>What lcm learned from it</a>
      </PageHead>
      <Loaded answer={answer}>
        {({ root, trail }) => (
          <ol class="panel tree">
            <TreeNode node={root} query={query} trail={trail} />
          </ol>
        )}
      </Loaded>
    </>
  );
}
