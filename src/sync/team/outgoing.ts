// What the user shares. Sharing is a ruling, and the server is given each shared memory's current wording and nothing else.

import { getTeammate, type Ruled } from "../../domain/fact.ts";
import { getFolder, type Kind, type Memory, renderBody, shortId } from "../../domain/memory.ts";
import { findConflicts, writeMemories } from "../../learn/writer.ts";
import { LcmError } from "../../lib/errors.ts";
import { MAX_NOTE_CHARACTERS } from "../../lib/limits.ts";
import { clip, formatCount, printable } from "../../lib/text.ts";
import type { Project } from "../../project/project.ts";
import type { StoredMemory } from "../../recall/recalled.ts";
import { MAX_SHARES, type Share } from "../../store/sync/team-server.ts";
import { readMembership, requireMembership } from "./membership.ts";

/** The others describe the user, or their own machine and checkout. */
export const SHAREABLE_KINDS = ["rule", "decision", "note", "fix", "finding", "plan"] as const satisfies Kind[];

/** Records that memories are shared with the project's team, or no longer. One that cannot be shared stops them all. */
export function setShared(project: Project, items: StoredMemory[], ruling: "share" | "unshare"): void {
  const { team } = requireMembership(project);
  for (const item of items) {
    const obstacle = item.store.id !== project.id ? "it is not this project's own" : findObstacle(item, ruling);
    if (obstacle) throw new LcmError(`Memory ${shortId(item.memory.id)} cannot be ${ruling}d: ${obstacle}.`);
  }
  const ids = new Set([...project.memories.syncLog.listEverShared(team), ...items.map(({ memory }) => memory.id)]);
  if (ruling === "share" && ids.size > MAX_SHARES) {
    throw new LcmError(`A member can share at most ${formatCount(MAX_SHARES)} memories with a team. Share fewer.`);
  }
  writeMemories(project, (writer) => {
    for (const { memory } of items) writer.record({ type: "ruled", memory: memory.id, ruling, key: team });
  });
}

/** The user's own rules about which they have not yet said whether to share them. */
export function suggestShares(project: Project): StoredMemory[] {
  const team = readMembership(project)?.team;
  const rules = team ? project.memories.find.all({ kinds: ["rule"], statuses: ["active"], origin: "user" }) : [];
  return rules
    .map((memory) => ({ memory, store: project }))
    .filter((item) => team && !findLastDecision(project, item.memory.id, team) && !findObstacle(item, "share"));
}

/** What the server should hold. A memory that was unshared, forgotten, superseded or purged has no text. */
export function listOwnShares(project: Project, team: string): Share[] {
  const { facts, find, index } = project.memories;
  return project.memories.syncLog.listEverShared(team).map((id) => {
    const memory = find.get(id);
    const current = index.resolve(id);
    // This grows with every fact that bears on the memory, so the better informed of the user's machines prevails.
    const bearing = [current, ...findConflicts(project.memories, current).map((other) => other.id)].flatMap((each) =>
      facts.about(each),
    );
    const revision = bearing.reduce((latest, { clock }) => Math.max(latest, Math.ceil(clock)), 0) + bearing.length;
    const isShared = findLastDecision(project, current, team)?.ruling === "share";
    const isLive = memory && isShared && !findObstacle({ memory, store: project }, "share");
    return { id, revision, ...(isLive ? describeForTeam(project, memory) : { kind: null, text: null, folder: null }) };
  });
}

function describeForTeam(project: Project, { kind, body }: Memory): Pick<Share, "kind" | "text" | "folder"> {
  const text = clip(project.redact(printable(renderBody(body))), MAX_NOTE_CHARACTERS);
  return { kind, text, folder: getFolder(body) || null };
}

function findLastDecision(project: Project, id: string, team: string): Ruled | undefined {
  return project.memories.facts.about(id).findLast((fact): fact is Ruled => fact.type === "ruled" && fact.key === team);
}

function findObstacle({ memory, store }: StoredMemory, ruling: "share" | "unshare"): string | undefined {
  if (store.memories.facts.sources(memory.id).every(getTeammate)) return "a teammate shared it";
  if (ruling === "unshare") return undefined;
  if (!SHAREABLE_KINDS.some((kind) => kind === memory.kind))
    return `a memory of the kind "${memory.kind}" never leaves`;
  return memory.status === "active" ? undefined : "it is not active. `lcm confirm` makes it so";
}
