import type { VNode } from "preact";
import type { Check } from "../../../../app/doctor/check.ts";
import { ask, useLoaded } from "../api.ts";
import { counted } from "../format.ts";
import { Loaded, Panel } from "../parts/layout.tsx";

const WORDS = { pass: "Fine", warn: "Warning", fail: "Failing" };

export function Health(): VNode {
  // Asked once, since the doctor rehearses a hook and visits every store.
  const answer = useLoaded(() => ask("health", {}), "");
  return (
    <Panel title="Health" class="health" actions={<code class="quiet">lcm doctor</code>}>
      <Loaded answer={answer}>
        {(checks) => {
          const passed = checks.filter(({ status }) => status === "pass");
          const troubles = checks.filter(({ status }) => status !== "pass");
          return (
            <>
              {troubles.length > 0 && <Findings checks={troubles} />}
              <details>
                <summary>
                  {troubles.length === 0 && "All is well: "}
                  {counted(passed.length, "check")} passed
                </summary>
                <Findings checks={passed} />
              </details>
            </>
          );
        }}
      </Loaded>
    </Panel>
  );
}

function Findings({ checks }: { checks: Check[] }): VNode {
  return (
    <ul class="rows">
      {checks.map(({ name, status, message, details = [], next }) => (
        <li key={name + message} class="row">
          <span class={`label ${status}`}>{WORDS[status]}</span>
          <div>
            <WithCommands text={message} />
            {[...details, ...(next ? [next] : [])].map((line) => (
              <p key={line} class="quiet">
                <WithCommands text={line} />
              </p>
            ))}
          </div>
          <span class="when">{name}</span>
        </li>
      ))}
    </ul>
  );
}

/** lcm's own messages put commands in backticks. */
function WithCommands({ text }: { text: string }): VNode {
  return <>{text.split("`").map((piece, index) => (index % 2 ? <code key={piece}>{piece}</code> : piece))}</>;
}
