import type { VNode } from "preact";
import { shortId } from "../../../../domain/memory.ts";
import { ask, useAnswer } from "../api.ts";
import { counted } from "../format.ts";
import { DialogButton } from "../parts/buttons.tsx";
import { Loaded } from "../parts/layout.tsx";
import { linkTo, replaceWith } from "../route.ts";

/** Purges one session, or without one the whole project. */
export function PurgeButton({ sessionId }: { sessionId?: string }): VNode {
  async function purge(): Promise<string> {
    await ask("purge", { sessionId });
    return "Erased. No import will bring it back.";
  }
  return (
    <DialogButton
      label={sessionId ? "Purge session" : "Purge project"}
      title={sessionId ? `Erase session ${shortId(sessionId)}?` : "Erase all of this project's data?"}
      verb="Erase for good"
      isDestructive
      onSubmit={purge}
      onDone={() => replaceWith(linkTo("sessions"))}
    >
      <p>
        {sessionId
          ? "Its messages, its summaries and what was learned only from it"
          : "Every memory, message and summary"}{" "}
        will be gone from all of lcm's files. This cannot be undone.
      </p>
      <Copies />
    </DialogButton>
  );
}

function Copies(): VNode {
  return (
    <Loaded answer={useAnswer("copies", {})}>
      {({ own, transcripts, predecessor }) => (
        <>
          {own > 0 && <p>This also deletes {counted(own, "backup or damaged file")}.</p>}
          <p class="quiet">
            Not lcm's, and left as they are:
            {transcripts.map(({ agent, location }, index) => (
              <span key={agent}>
                {index ? ", " : " "}
                {agent}'s transcripts in <code>{location}</code>
              </span>
            ))}
            {predecessor.map((file) => (
              <span key={file}>
                , and the predecessor's <code>{file}</code>
              </span>
            ))}
            .
          </p>
        </>
      )}
    </Loaded>
  );
}
