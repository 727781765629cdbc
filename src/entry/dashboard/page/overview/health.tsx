// Whether lcm works, and how it is set up.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { DoctorCheck } from "../../../../app/doctor/check.ts";
import type { Output } from "../../server/routes.ts";
import { ask, useAnswer, useLoaded } from "../api.ts";
import { counted, dayAndClock, formatCount } from "../format.ts";
import { getProjectName } from "../memories/labels.tsx";
import { Loaded, Panel, Sentence } from "../parts/layout.tsx";

const WORDS = { pass: "Fine", warn: "Warning", fail: "Failing" };

/** The quick checks show at once. The full doctor, which takes seconds on a large store, then replaces them. */
export function Health(): VNode {
  const [round, setRound] = useState(0);
  const quick = useLoaded(() => ask("health", {}), "", round);
  const depth = round ? "full" : "recent";
  const full = useLoaded(async () => ({ round, checks: await ask("health", { depth }) }), "", round);
  const checks = full.value?.round === round ? full.value.checks : undefined;
  return (
    <section class="panel health" aria-label="Health">
      <Loaded answer={{ value: checks ?? quick.value, error: full.error }}>
        {(all) => {
          const passed = all.filter(({ status }) => status === "pass");
          const troubles = all.filter(({ status }) => status !== "pass");
          return (
            <>
              {troubles.length > 0 && <Findings checks={troubles} />}
              <details>
                <summary>
                  {checks && troubles.length === 0 ? "All is well: " : "Health: "}
                  {counted(passed.length, "check")} passed
                  {!checks && !full.error && ", and the slow ones are still running"}
                </summary>
                <Findings checks={passed} />
                <p class="footnote">
                  <button type="button" onClick={() => setRound(round + 1)}>
                    Check again
                  </button>
                </p>
              </details>
            </>
          );
        }}
      </Loaded>
    </section>
  );
}

function Findings({ checks }: { checks: DoctorCheck[] }): VNode {
  return (
    <ul class="rows">
      {checks.map(({ category, name, status, message, details = [], next }) => (
        <li key={category + name + message} class="row">
          <span class={`label ${status}`}>{WORDS[status]}</span>
          <div>
            <Sentence text={message} />
            {[...details, ...(next ? [next] : [])].map((line) => (
              <p key={line} class="quiet">
                <Sentence text={line} />
              </p>
            ))}
          </div>
          <span class="when">{category}</span>
        </li>
      ))}
    </ul>
  );
}

export function Setup(): VNode {
  const devices = useAnswer("devices", {});
  return (
    <Panel title="Setup" class="setup">
      <Loaded answer={useAnswer("setup", {})}>
        {({ agents, reflection, teams }) => (
          <dl class="facts">
            <Fact name="Agents" lines={agents.map(describeAgent)} />
            <Fact name="Reflection" lines={describeReflection(reflection)} />
            <Fact
              name="Sync"
              lines={devices.error ? [devices.error] : (devices.value?.map(describeDevice) ?? ["…"])}
              otherwise="Off. See `lcm sync --help`."
            />
            <Fact name="Team" lines={teams.map(describeTeam)} otherwise="None. See `lcm team --help`." />
          </dl>
        )}
      </Loaded>
    </Panel>
  );
}

function Fact({ name, lines, otherwise = "" }: { name: string; lines: string[]; otherwise?: string }): VNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd class="text">
        <Sentence text={lines.join("\n") || otherwise} />
      </dd>
    </div>
  );
}

function describeAgent({ name, isInstalled, sessions }: Output<"setup">["agents"][number]): string {
  return `${name}: ${isInstalled ? "installed" : "not installed"}${sessions ? `, ${counted(sessions, "session")}` : ""}`;
}

function describeReflection({ enabled, dailyTokens, today, month }: Output<"setup">["reflection"]): string[] {
  const state = enabled
    ? `${formatCount(today)} of today's ${formatCount(dailyTokens)} tokens`
    : "Off. See `lcm reflect --help`.";
  return enabled || month ? [state, `${counted(month, "token")} in 30 days, in all projects`] : [state];
}

function describeDevice({ name, isThisDevice, syncedAt, factsBehind }: Output<"devices">[number]): string {
  const behind = factsBehind ? `, ${counted(factsBehind, "change")} behind` : "";
  return `${name}${isThisDevice ? " (this one)" : ""}: ${syncedAt ? `synced ${dayAndClock(syncedAt)}` : "not synced yet"}${behind}`;
}

function describeTeam({ project, members, shared, problem }: Output<"setup">["teams"][number]): string {
  const state = problem ?? `You share ${counted(shared.length, "memory", "memories")}.`;
  return `${getProjectName(project)}: ${members.join(", ")}. ${state}`;
}
