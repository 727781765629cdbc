import type { VNode } from "preact";
import { ask, useAnswer } from "../api.ts";
import { DialogButton } from "../parts/buttons.tsx";
import { Loaded, Sentence } from "../parts/layout.tsx";
import { linkTo, replaceWith } from "../route.ts";

interface Props {
  project: string;
  /** Without one, the whole project goes. */
  sessionId?: string;
  name: string;
}

export function PurgeButton({ project, sessionId, name }: Props): VNode {
  return (
    <DialogButton
      label={sessionId ? "Purge session" : "Purge project"}
      title={sessionId ? `Erase the session “${name}”?` : `Erase all data of ${name}?`}
      verb="Erase for good"
      isDestructive
      onSubmit={() => ask("purge", { sessionId }, project)}
      onDone={() => replaceWith(linkTo("sessions"))}
    >
      <Plan project={project} sessionId={sessionId} />
    </DialogButton>
  );
}

function Plan({ project, sessionId }: Omit<Props, "name">): VNode {
  return (
    <Loaded answer={useAnswer("planPurge", { sessionId }, project)}>
      {({ what, spared }) => (
        <>
          <p>
            This erases {what}:{" "}
            {sessionId
              ? "its messages and summaries, and what was learned only from it"
              : "every memory, message and summary"}
            . It cannot be undone.
          </p>
          <p class="quiet text">
            <Sentence text={spared.join("\n")} />
          </p>
        </>
      )}
    </Loaded>
  );
}
