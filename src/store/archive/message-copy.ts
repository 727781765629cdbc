// A second copy of the archive's messages, from which a lost database is refilled after the agent has deleted its
// transcripts. Each session has a file of compressed frames, appended under the database's write lock. A frame starts
// with a marker and ends with a checksum, so a torn write costs only that frame.
//
// The database records each file's size. A file of another size holds more or less than the database believes.
import { appendFileSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { isFileError } from "../../lib/errors.ts";
import { ifPresent, listFolder, makePrivateFolder, writePrivateFile } from "../../lib/files.ts";
import type { Archive, ArchivedMessage, SessionDetails } from "./archive.ts";
import { PredecessorSessions } from "./inherited.ts";

/** It is not valid UTF-8, so no message can contain it. The digit is the format's version. */
const MARKER = Buffer.from("\xfflcm\xfe\xfd\x001", "latin1");
/** A frame is restored in one transaction, so this bounds the time under the write lock. */
const FRAME_CHARACTERS = 200_000;
/** About what a message takes besides its text. */
const MESSAGE_OVERHEAD = 100;
/** More than one transaction of an import stores, yet little enough for a hook that resumes a long, older session. */
const FRAMES_PER_APPEND = 12;
/** A power cut can only affect the files that were written last. */
const RECENT_SESSIONS = 20;

export interface Frame {
  session: SessionDetails & { isInherited: boolean };
  messages: Omit<ArchivedMessage, "place" | "sessionId">[];
}

/** How far a session is backed up: the place of the last message in its file, and the file's size. */
interface Progress {
  id: string;
  place: number;
  bytes: number;
}

const SELECT_PROGRESS = "SELECT id, backup_place AS place, backup_bytes AS bytes FROM sessions";

export class MessageCopy {
  constructor(private readonly archive: Archive) {}

  /** Appends the messages that a session has gained. Returns false if there are none, or the file cannot be written. */
  append(sessionId: string): boolean {
    const { archive } = this;
    const file = archive.copyFile(sessionId);
    const progress = archive.db.get<Progress>(`${SELECT_PROGRESS} WHERE id = ?`, sessionId);
    if (!progress) return false;
    const { data, place, messages } = archive.db.unmasked(() =>
      this.encode(sessionId, progress.place, FRAMES_PER_APPEND),
    );
    if (messages === 0) return false;
    try {
      if (progress.bytes === 0) makePrivateFolder(archive.copyFolder);
      appendFileSync(file, data, { mode: 0o600 });
    } catch (error) {
      // The messages are still stored, and the next session start tries again.
      if (isFileError(error)) return false;
      throw error;
    }
    archive.db.run(
      "UPDATE sessions SET backup_place = ?, backup_bytes = backup_bytes + ?, backup_messages = backup_messages + ? WHERE id = ?",
      ...[place, data.length, messages, sessionId],
    );
    return true;
  }

  /** Replaces a session's file with what the database holds. Whatever only the file held must be restored first. */
  rewrite(sessionId: string): void {
    const file = this.archive.copyFile(sessionId);
    const { data, place, messages } = this.archive.db.unmasked(() => this.encode(sessionId, -1, Infinity));
    if (messages) writePrivateFile(file, data);
    else rmSync(file, { force: true });
    this.archive.db.run(
      "UPDATE sessions SET backup_place = ?, backup_bytes = ?, backup_messages = ? WHERE id = ?",
      ...[place, data.length, messages, sessionId],
    );
  }

  /** The sessions with messages that are not in their file yet, the oldest first. */
  findLagging(): string[] {
    return this.archive.db.column("SELECT id FROM sessions WHERE backup_messages < messages ORDER BY ref");
  }

  /** The files that are missing, unknown to the database or not of the recorded size, the oldest first. */
  findMismatched(isThorough: boolean): { file: string; sessionId?: string }[] {
    const { archive } = this;
    const names = listFolder(archive.copyFolder);
    const count = archive.db.value<number>("SELECT count(*) FROM sessions WHERE backup_bytes > 0");
    const checksAll = isThorough || count !== names.length;
    const sql = `${SELECT_PROGRESS} ORDER BY ended_at DESC LIMIT ?`;
    const rows = archive.db.all<Progress>(sql, checksAll ? -1 : RECENT_SESSIONS);
    const recorded = new Map(rows.map((row) => [archive.copyFile(row.id), row]));
    const present = checksAll ? names.map((name) => join(archive.copyFolder, name)) : [];
    return [...new Set([...recorded.keys(), ...present])]
      .map((file) => ({ file, row: recorded.get(file), stats: statSync(file, { throwIfNoEntry: false }) }))
      .filter(({ row, stats }) => row?.bytes !== (stats?.size ?? 0) && !stats?.isDirectory())
      .sort((a, b) => (a.stats?.mtimeMs ?? 0) - (b.stats?.mtimeMs ?? 0))
      .map(({ file, row }) => ({ file, sessionId: row?.id }));
  }

  /** Encodes up to `maxFrames` of the messages after a place. The returned place is that of the last one. */
  private encode(
    sessionId: string,
    after: number,
    maxFrames: number,
  ): { data: Buffer; place: number; messages: number } {
    const { agent, worktree, headless, branch, title, customTitle } = this.archive.session(sessionId) ?? {};
    const isInherited = new PredecessorSessions(this.archive).has(sessionId);
    const frame: Frame = {
      session: { id: sessionId, agent, worktree, headless, branch, title, customTitle, isInherited },
      messages: [],
    };
    const frames: Buffer[] = [];
    const encoded = { place: after, messages: 0 };
    let characters = 0;
    const endFrame = (): void => {
      frames.push(Buffer.concat([MARKER, deflateSync(JSON.stringify(frame), { level: 1 })]));
      frame.messages = [];
      characters = 0;
    };
    for (const { place, sessionId: _, ...message } of this.archive.messages(sessionId, after)) {
      frame.messages.push(message);
      encoded.place = place;
      encoded.messages++;
      characters += message.text.length + MESSAGE_OVERHEAD;
      if (characters >= FRAME_CHARACTERS) endFrame();
      if (frames.length >= maxFrames) break;
    }
    if (frame.messages.length) endFrame();
    return { data: Buffer.concat(frames), ...encoded };
  }
}

/** The intact frames of a file, in order. */
export function* readFrames(file: string): Generator<Frame> {
  const data = ifPresent(file, () => readFileSync(file)) ?? Buffer.alloc(0);
  for (let start = data.indexOf(MARKER); start >= 0; start = data.indexOf(MARKER, start + 1)) {
    let frame: Frame;
    try {
      // Inflating stops by itself at the end of the frame.
      frame = JSON.parse(inflateSync(data.subarray(start + MARKER.length)).toString());
    } catch {
      continue;
    }
    yield frame;
  }
}
