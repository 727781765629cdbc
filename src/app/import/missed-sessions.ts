// A hook that cannot write to the sidecar leaves a marker file, so that its session's transcript is read later. A full
// disk usually still takes an empty file, so the marker's name alone must be enough to find the transcript.
import { existsSync, lstatSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { getAgent } from "../../agents/index.ts";
import { errorCode } from "../../lib/errors.ts";
import { listFolder, makePrivateFolder, readText } from "../../lib/files.ts";
import { asObject, asText, parseJson } from "../../lib/json.ts";
import { fingerprint } from "../../lib/text.ts";
import { locate } from "../../project/locate.ts";
import type { Project } from "../../project/project.ts";
import type { LiveSession } from "../../store/sidecar/session-log.ts";

/** Markers lie in the data folder itself, since there may be no room for another folder. */
const markerPrefix = (project: Project): string => `missed.${fingerprint(project.path)}.`;

/** For a data folder that is read-only. Other accounts can write in the temporary folder, so its owner is checked. */
const spareFolder = ({ home }: Project): string => join(tmpdir(), `lcm-missed-${fingerprint(home.root)}`);

function listMarkerFolders(project: Project): string[] {
  const spare = lstatSync(spareFolder(project), { throwIfNoEntry: false });
  const isOwn = spare?.isDirectory() && spare.uid === (process.getuid?.() ?? spare.uid);
  return isOwn ? [project.home.root, spareFolder(project)] : [project.home.root];
}

export function noteMissedSession(project: Project, session: LiveSession): void {
  if (!session.transcript) return;
  const name = `${markerPrefix(project)}${session.agent}.${fingerprint(session.id)}`;
  const marker = join(project.home.root, name);
  try {
    writeFileSync(marker, JSON.stringify(session), { mode: 0o600 });
  } catch (error) {
    if (!errorCode(error)) throw error;
    if (existsSync(marker)) return;
    makePrivateFolder(spareFolder(project));
    for (const spare of listMarkerFolders(project).slice(1)) writeFileSync(join(spare, name), "");
  }
}

/** Turns a project's markers into sessions of its sidecar, which catching up then reads. */
export function recoverMissedSessions(project: Project): void {
  const prefix = markerPrefix(project);
  const markers = listMarkerFolders(project).flatMap((folder) =>
    listFolder(folder).flatMap((name) => (name.startsWith(prefix) ? join(folder, name) : [])),
  );
  for (const marker of markers) {
    const [agent = "", idHash = ""] = basename(marker).slice(prefix.length).split(".");
    const noted = asObject(parseJson(readText(marker) ?? ""));
    const session = asText(noted.id) ? (noted as unknown as LiveSession) : findSession(project, agent, idHash);
    const { sessions } = project.sidecar;
    const known = session && sessions.get(session.id);
    if (session && (!known || known.seenAt < session.seenAt)) sessions.note(session);
    rmSync(marker, { force: true });
  }
}

function findSession({ home, path }: Project, agent: string, idHash: string): LiveSession | undefined {
  const { transcripts } = getAgent(agent).history.find();
  const found = transcripts.find(({ sessionId }) => fingerprint(sessionId) === idHash);
  if (!found) return undefined;
  const place = locate(home, found.folder);
  const worktree = place.project === path ? place.worktree : path;
  const seenAt = Math.floor(found.modifiedAt);
  return { id: found.sessionId, agent, transcript: found.location, worktree, seenAt, state: "ended" };
}
