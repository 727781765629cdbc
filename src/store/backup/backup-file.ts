// A backup is an SQLite file of compressed parts. Part 0 is the manifest, which says which parts make up each file of
// the data folder. Every part has zlib's checksum, so a backup that is cut short or damaged cannot be unpacked.
import { appendFileSync, closeSync, openSync, readSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import * as z from "zod";
import { isFileError, LcmError } from "../../lib/errors.ts";
import { makePrivateFolder } from "../../lib/files.ts";
import { Database } from "../database/database.ts";
import { ensurePrivateFile } from "../database/database-file.ts";

const VERSION = 1;
/** SQLite's application id, which stands at a fixed offset in the file's header. */
const SIGNATURE = { bytes: Buffer.from("lcmB"), offset: 68 };
const PART_BYTES = 8 * 1024 * 1024;

export const STORE_ID = /^[0-9a-f]{64}$/;
/** The only names that a backup holds, so none can lead out of the folder into which it is unpacked. */
export const BACKED_UP_NAME = new RegExp(
  `^(?:${[
    "(?:projects/ID/)?(?:pauses|disowned)\\.json(?:\\.activity|\\.copy)?",
    "projects/ID/(?:memory\\.db|(?:project|purges|former-projects)\\.json|[a-z-]+\\.txt)",
    "config\\.json|reflection/since|folders/ID",
    "sync/(?:team-ID\\.)?credentials\\.json(?:\\.pem)?",
  ]
    .join("|")
    .replaceAll("ID", "[0-9a-f]{64}")})$`,
);

const manifestSchema = z.object({
  madeAt: z.number(),
  /** The latest fact of each store. A data folder that holds them all has not lost what the backup holds. */
  lastFacts: z.array(z.string()).default([]),
  files: z.array(z.object({ name: z.string().regex(BACKED_UP_NAME), parts: z.array(z.int()) })),
});

type Manifest = z.infer<typeof manifestSchema>;

/** A file's name in the data folder, the path to read it from and, for a database, the id of its latest fact. */
export type Entry = [name: string, path: string, lastFact?: string];

export function pack(file: string, entries: Iterable<Entry>): void {
  const manifest: Manifest = { madeAt: Date.now(), lastFacts: [], files: [] };
  ensurePrivateFile(file);
  const db = new Database(file);
  const add = (id: number | null, data: Buffer | string): number =>
    db.run("INSERT INTO parts VALUES (?, ?)", id, deflateSync(data, { level: 1 })).lastInsertRowid;
  try {
    db.exec(`PRAGMA application_id = ${SIGNATURE.bytes.readInt32BE()}; PRAGMA user_version = ${VERSION}`);
    db.transaction(() => {
      db.exec("CREATE TABLE parts (id INTEGER PRIMARY KEY, data BLOB NOT NULL)");
      for (const [name, path, lastFact] of entries) {
        manifest.files.push({ name, parts: Array.from(readParts(path), (part) => add(null, part)) });
        if (lastFact) manifest.lastFacts.push(lastFact);
      }
      add(0, JSON.stringify(manifest));
    });
  } finally {
    db.close();
  }
}

/** Writes a backup's files into an empty folder, and returns when it was made. */
export function unpack(file: string, folder: string): number {
  return readBackup(file, ({ madeAt, files }, read) => {
    for (const { name, parts } of files) {
      makePrivateFolder(dirname(join(folder, name)));
      for (const id of parts) appendFileSync(join(folder, name), read(id), { mode: 0o600, flush: true });
    }
    return madeAt;
  });
}

/** None for a backup that cannot be restored. */
export function readLastFacts(file: string): string[] {
  try {
    return readBackup(file, ({ lastFacts }) => lastFacts);
  } catch (error) {
    if (error instanceof RestoreRefusal) return [];
    throw error;
  }
}

function readBackup<T>(file: string, work: (manifest: Manifest, read: (part: number) => Buffer) => T): T {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw refuseRestore(file, "there is no such file");
  if (!isBackup(file)) throw refuseRestore(file, "it is not a file that `lcm backup` wrote");
  const db = new Database(file, undefined, "snapshot");
  const read = (id: number): Buffer =>
    inflateSync(db.value<Uint8Array>("SELECT data FROM parts WHERE id = ?", id) ?? "", {
      maxOutputLength: PART_BYTES,
    });
  try {
    if (db.value("PRAGMA user_version") !== VERSION)
      throw refuseRestore(file, "a newer lcm wrote it. Upgrade lcm first");
    return work(manifestSchema.parse(JSON.parse(read(0).toString())), read);
  } catch (error) {
    if (error instanceof RestoreRefusal || isFileError(error)) throw error;
    throw refuseRestore(file, "it is cut short or damaged. Copy it again from where it was made");
  } finally {
    db.close();
  }
}

export function isBackup(file: string): boolean {
  const [head] = readParts(file);
  const { bytes, offset } = SIGNATURE;
  return head?.subarray(offset, offset + bytes.length).equals(bytes) === true;
}

class RestoreRefusal extends LcmError {}

export function refuseRestore(file: string, cause: string): LcmError {
  return new RestoreRefusal(`Cannot restore ${file}: ${cause}. Nothing was changed.`);
}

function* readParts(file: string): Generator<Buffer> {
  const descriptor = openSync(file, "r");
  const buffer = Buffer.allocUnsafe(PART_BYTES);
  try {
    for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer))
      yield buffer.subarray(0, size);
  } finally {
    closeSync(descriptor);
  }
}
