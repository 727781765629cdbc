import { errorCode, errorMessage, LcmError } from "../../lib/errors.ts";

type FaultKind = "locked" | "damaged" | "newer" | "unwritable";

const ADVICE: Record<FaultKind, string> = {
  locked: "is locked by another process. Try again in a moment",
  damaged: "is damaged. Run `lcm doctor --fix` to replace it from its second copy",
  newer: "was written by a newer lcm and is left untouched. Upgrade lcm to use it",
  unwritable: "cannot be written. Check the disk's free space and the file's permissions",
};

/** A database that cannot be used, as opposed to a mistake in our SQL. */
export class DatabaseFault extends LcmError {
  /** Of the file that was open, which may since have been replaced by a healthy one. */
  inode?: number;

  constructor(
    readonly file: string,
    readonly kind: FaultKind,
    readonly detail: string,
  ) {
    super(`${file} ${ADVICE[kind]} (${detail}).`);
  }
}

/** By SQLite's primary result code. */
const KINDS: Record<number, FaultKind> = {
  5: "locked", // BUSY
  6: "locked", // LOCKED
  8: "unwritable", // READONLY
  10: "unwritable", // IOERR
  11: "damaged", // CORRUPT
  13: "unwritable", // FULL
  14: "unwritable", // CANTOPEN
  15: "locked", // PROTOCOL
  26: "damaged", // NOTADB
};

/** By the system's code. */
const FILE_KINDS: Record<string, FaultKind> = {
  EACCES: "unwritable",
  EPERM: "unwritable",
  EROFS: "unwritable",
  ENOSPC: "unwritable",
  EDQUOT: "unwritable",
  EBUSY: "locked", // Windows moves no file that another process has open.
};

/** Names the file and the cure in an error from SQLite or the file system; any other error is returned as it is. */
export function explainFault(file: string, error: unknown): unknown {
  const { errcode = 0 } = error as { errcode?: number };
  const kind = FILE_KINDS[errorCode(error) ?? ""] ?? KINDS[errcode & 0xff];
  return kind ? new DatabaseFault(file, kind, errorMessage(error)) : error;
}

export function isFault(error: unknown, kind: FaultKind): error is DatabaseFault {
  return error instanceof DatabaseFault && error.kind === kind;
}
