// A project's place in a team: making one, inviting, joining and leaving.
import { readFileSync, rmSync } from "node:fs";
import * as z from "zod";
import { LcmError } from "../../lib/errors.ts";
import { writeDurableFile } from "../../lib/files.ts";
import { parseJson } from "../../lib/json.ts";
import { findRootCommit, readTraits } from "../../lib/repository.ts";
import { oneLine } from "../../lib/text.ts";
import type { Project } from "../../project/project.ts";
import { newId } from "../../store/memory/fact-log.ts";
import { FILE_PARAMETERS, Postgres, parsePostgresUrl } from "../../store/sync/postgres.ts";
import { type Login, TEAM_ID, TeamServer } from "../../store/sync/team-server.ts";
import { getTeamFile } from "../background.ts";
import { readCredentials } from "../setup.ts";

const INVITATION_PREFIX = "lcm-invite-";
/** A name is shown to agents and in terminals, so it has no room for markup or for a sentence. */
export const MEMBER_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} .'_-]{0,31}$/u;

const membershipSchema = z.object({
  team: z.string().regex(TEAM_ID),
  name: z.string().regex(MEMBER_NAME),
  /** With the member's role and password. */
  url: z.string(),
  /** Only where the team was made. It is used to invite and remove, never to sync. */
  adminUrl: z.string().optional(),
});
export type Membership = z.infer<typeof membershipSchema>;

const invitationSchema = membershipSchema.omit({ adminUrl: true }).extend({
  /** The certificate of the authority that the inviter trusts for this server. */
  authority: z.string().optional(),
  remote: z.string().optional(),
  rootCommit: z.string().optional(),
});

export function readMembership(project: Project): Membership | undefined {
  return readCredentials(getTeamFile(project), membershipSchema);
}

export function requireMembership(project: Project): Membership {
  const membership = readMembership(project);
  if (membership) return membership;
  throw new LcmError("This project has no team. Run `lcm team init URL`, or `lcm team join` with an invitation.");
}

export function useTeam<T>(url: string, team: string, work: (server: TeamServer) => Promise<T>): Promise<T> {
  return Postgres.use(url, (server) => work(new TeamServer(server, team)));
}

export async function initTeam(project: Project, adminUrl: string, name: string): Promise<void> {
  if (readMembership(project)) throw new LcmError("This project has a team already. Run `lcm team leave` first.");
  requireName(name);
  const team = `lcm_team_${newId()}`;
  await useTeam(adminUrl, team, async (server) => {
    await server.create();
    const url = buildMemberUrl(adminUrl, (await server.addMember(name)) as Login);
    saveMembership(project, { team, name, url: url.href, adminUrl });
  });
}

/** Returns the invitation, which holds the new member's password. */
export async function inviteMember(project: Project, name: string): Promise<string> {
  const { team, adminUrl } = requireAdmin(project);
  requireName(name);
  const file = parsePostgresUrl(adminUrl).searchParams.get("sslrootcert");
  const login = await useTeam(adminUrl, team, (server) => server.addMember(name));
  if (!login) throw new LcmError(`${name} is a member already. For a new invitation, run \`lcm team remove\` first.`);
  const invitation: z.infer<typeof invitationSchema> = {
    ...{ team, name, url: withoutFiles(buildMemberUrl(adminUrl, login)).href },
    authority: file && file !== "system" ? readFileSync(file, "utf8") : undefined,
    ...{ remote: readTraits(project.path).remote, rootCommit: findRootCommit(project.path) },
  };
  return INVITATION_PREFIX + Buffer.from(JSON.stringify(invitation)).toString("base64url");
}

export async function removeMember(project: Project, name: string): Promise<void> {
  const { team, adminUrl } = requireAdmin(project);
  if (name.toLowerCase() === requireMembership(project).name.toLowerCase()) {
    throw new LcmError(
      "That is your own name, and removing it would lock you out. To stop syncing, run `lcm team leave`.",
    );
  }
  if (await useTeam(adminUrl, team, (server) => server.removeMember(name))) return;
  throw new LcmError(`The team has no member ${JSON.stringify(oneLine(name))}. \`lcm team status\` lists them.`);
}

/** Unless the user has named the project, it must look like the one that the invitation is for. */
export async function joinTeam(project: Project, text: string, isProjectNamed: boolean): Promise<Membership> {
  const decoded = Buffer.from(text.slice(INVITATION_PREFIX.length), "base64url").toString();
  const { data } = invitationSchema.safeParse(parseJson(decoded));
  if (!data) throw new LcmError("That is not a whole invitation. Copy all that `lcm team invite` printed.");
  const { team, name, authority, remote, rootCommit } = data;
  const before = readMembership(project);
  if (before && before.team !== team)
    throw new LcmError("This project is in another team. Run `lcm team leave` first.");
  const isExpected =
    !remote ||
    remote === readTraits(project.path).remote ||
    (rootCommit && rootCommit === findRootCommit(project.path));
  if (!isExpected && !isProjectNamed) {
    throw new LcmError(`This invitation is for ${oneLine(remote)}. Join in a clone of that, or pass \`--project .\`.`);
  }
  const url = withoutFiles(parsePostgresUrl(data.url));
  if (authority) {
    writeDurableFile(getAuthorityFile(project), authority);
    url.searchParams.set("sslrootcert", getAuthorityFile(project));
  }
  await useTeam(url.href, team, (server) => server.listMembers());
  const membership = { ...before, team, name, url: url.href };
  saveMembership(project, membership);
  return membership;
}

/** Forgets the way to the team. What was received stays here, and what was shared stays there. */
export function leaveTeam(project: Project): void {
  for (const file of [getAuthorityFile(project), getTeamFile(project)]) rmSync(file, { force: true });
}

function getAuthorityFile(project: Project): string {
  return `${getTeamFile(project)}.pem`;
}

function saveMembership(project: Project, membership: Membership): void {
  project.claim();
  writeDurableFile(getTeamFile(project), JSON.stringify(membership));
}

function requireAdmin(project: Project): { team: string; adminUrl: string } {
  const { team, adminUrl } = requireMembership(project);
  if (!adminUrl)
    throw new LcmError("Members are invited and removed where `lcm team init` was run. Ask whoever did that.");
  return { team, adminUrl };
}

function requireName(name: string): void {
  if (MEMBER_NAME.test(name)) return;
  throw new LcmError(
    `${JSON.stringify(oneLine(name))} cannot be a member's name. Use up to 32 letters, digits, spaces and . ' _ -`,
  );
}

function buildMemberUrl(adminUrl: string, { role, password }: Login): URL {
  const url = parsePostgresUrl(adminUrl);
  // A URL that names no database means the one named after its user.
  if (url.pathname.length < 2) url.pathname = `/${url.username}`;
  return Object.assign(url, { username: role, password });
}

/** Paths mean nothing on another machine, and an invitation must not make lcm read this one's files. */
function withoutFiles(url: URL): URL {
  for (const name of FILE_PARAMETERS) url.searchParams.delete(name);
  return url;
}
