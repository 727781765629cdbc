import { errorMessage } from "../../lib/errors.ts";
import { oneLine } from "../../lib/text.ts";
import type { Project } from "../../project/project.ts";
import { describePostgresUrl, isLoginRefused, PostgresError } from "../../store/sync/postgres.ts";
import type { Share, TeamServer } from "../../store/sync/team-server.ts";
import { receiveShares } from "../../sync/team/incoming.ts";
import {
  MEMBER_NAME,
  type Membership,
  readMembership,
  requireMembership,
  useTeam,
} from "../../sync/team/membership.ts";
import { listOwnShares } from "../../sync/team/outgoing.ts";
import { applyErasures, type SyncResult } from "./sync-devices.ts";

const NO_PRIVILEGE = "42501";

export interface TeamStatus {
  /** Without the password. */
  server: string;
  name: string;
  /** As the last sync saw them. */
  members: string[];
  /** The ids of the memories that the user shares. */
  shared: string[];
  /** What stopped the last sync. */
  problem?: string;
}

/** Exchanges shares with the project's team, and adds what happened to `result`. Call it under the sync lock. */
export async function syncTeam(project: Project, result: SyncResult): Promise<void> {
  let problem = "";
  try {
    const membership = requireMembership(project);
    await useTeam(membership.url, membership.team, (server) => exchangeShares(project, membership, server, result));
    applyErasures(project);
  } catch (error) {
    const isShutOut =
      error instanceof PostgresError && (error.code === NO_PRIVILEGE || isLoginRefused(error.message, error.code));
    problem = isShutOut
      ? `The team's server does not let you in. If you were removed, run \`lcm team leave\` or join anew. ${error.message}`
      : errorMessage(error);
    result.problems.push(problem);
  }
  project.memories.syncLog.setNote("team-problem", oneLine(problem));
}

/** Needs no network. Undefined unless the project has a team. */
export function getTeamStatus(project: Project): TeamStatus | undefined {
  const membership = readMembership(project);
  if (!membership) return undefined;
  const log = project.memories.syncLog;
  return {
    server: describePostgresUrl(membership.url),
    name: membership.name,
    members: JSON.parse(log.getNote("team-members") ?? "[]"),
    shared: listOwnShares(project, membership.team).flatMap(({ id, text }) => (text ? id : [])),
    problem: log.getNote("team-problem") || undefined,
  };
}

async function exchangeShares(
  project: Project,
  { team, url }: Membership,
  server: TeamServer,
  result: SyncResult,
): Promise<void> {
  const log = project.memories.syncLog;
  const role = new URL(url).username;
  const members = (await server.listMembers()).filter(({ name }) => MEMBER_NAME.test(name));
  log.setNote("team-members", JSON.stringify(members.flatMap(({ name, isActive }) => (isActive ? name : []))));

  const stored = new Map((await server.listShares(role)).map((share) => [share.id, share]));
  const describe = (share?: Share): string => JSON.stringify([share?.kind, share?.text, share?.folder]);
  const changed = listOwnShares(project, team).filter((share) => {
    const before = stored.get(share.id);
    return !before || (share.revision > before.revision && describe(share) !== describe(before));
  });
  if (changed.length) await server.putShares(changed);
  result.sent += changed.length;

  for (const member of members) {
    const note = `digest:${member.role}`;
    if (member.role === role || log.getNote(note) === member.digest) continue;
    result.received += receiveShares(project, member, await server.listShares(member.role));
    log.setNote(note, member.digest);
  }
}
