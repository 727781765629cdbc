import { closeSync, openSync, readSync } from "node:fs";

const CHUNK_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

interface Line {
  /** Undefined when the line is over the limit. */
  text: string | undefined;
  /** Byte offsets; `end` is past the newline. */
  start: number;
  end: number;
  /** False for a last line that may still be being written. */
  terminated: boolean;
}

/** Streams a file's lines from a byte offset. `readline` gives no offsets and has no limit on a line's length. */
export function* streamLines(file: string, offset: number, maxBytes: number): Generator<Line> {
  const descriptor = openSync(file, "r");
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let start = offset;
  let position = offset;

  // A line that began in an earlier chunk is read again in one piece, so that it is held only once.
  const textUpTo = (stop: number): string | undefined => {
    if (stop - start > maxBytes) return undefined;
    if (start >= position) return chunk.toString("utf8", start - position, stop - position);
    const whole = Buffer.allocUnsafe(stop - start);
    return whole.toString("utf8", 0, readSync(descriptor, whole, 0, whole.length, start));
  };

  try {
    for (;;) {
      const filled = chunk.subarray(0, readSync(descriptor, chunk, 0, CHUNK_BYTES, position));
      if (filled.length === 0) break;
      for (let index = filled.indexOf(NEWLINE); index >= 0; index = filled.indexOf(NEWLINE, index + 1)) {
        const stop = position + index;
        yield { text: textUpTo(stop), start, end: stop + 1, terminated: true };
        start = stop + 1;
      }
      position += filled.length;
    }
    if (start < position) yield { text: textUpTo(position), start, end: position, terminated: false };
  } finally {
    closeSync(descriptor);
  }
}

/** Whether a file holds a short text. Nothing is decoded, so this is several times quicker than reading its lines. */
export function fileIncludes(file: string, text: string): boolean {
  const descriptor = openSync(file, "r");
  try {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    // Chunks overlap, since the text may lie across the end of one.
    for (let position = 0; ; position += CHUNK_BYTES - Buffer.byteLength(text)) {
      const filled = chunk.subarray(0, readSync(descriptor, chunk, 0, CHUNK_BYTES, position));
      if (filled.includes(text)) return true;
      if (filled.length < CHUNK_BYTES) return false;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Up to `length` bytes that end at `offset`, as Latin-1. */
export function bytesBefore(file: string, offset: number, length: number): string {
  const descriptor = openSync(file, "r");
  try {
    const bytes = Buffer.alloc(Math.min(length, offset));
    return bytes.toString("latin1", 0, readSync(descriptor, bytes, 0, bytes.length, offset - bytes.length));
  } finally {
    closeSync(descriptor);
  }
}
