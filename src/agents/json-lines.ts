// Reads the transcripts that agents keep as JSON Lines.
import { isObject, type JsonObject, parseJson } from "../lib/json.ts";
import { MAX_PAYLOAD_BYTES } from "../lib/limits.ts";
import { bytesBefore, streamLines } from "../lib/lines.ts";
import { fingerprint } from "../lib/text.ts";
import type { BadLine } from "./agent.ts";

/** Where a second record begins in a line: after a whole one, or after one that a crash cut short. */
const SEAM = /(?<=\})(?=\{")|(?=\{"parentUuid":|\{"timestamp":"[^"]{1,40}","(?:ordinal|type)":)/;
const MAX_RECORDS_IN_A_LINE = 16;
const SQLITE_HEADER = "SQLite format 3\0";
const CHECKSUM_BYTES = 512;

interface RecordLine {
  records: JsonObject[];
  start: number;
  end: number;
  /** Why some of the line could not be read. */
  fault?: BadLine["fault"];
}

/** Streams a transcript's records from a byte offset. A bad line costs only itself. */
export function* recordLines(file: string, offset: number): Generator<RecordLine> {
  // Every agent looks at a file that is named to `lcm import`, and another agent's database may hold credentials.
  if (offset === 0 && bytesBefore(file, SQLITE_HEADER.length, SQLITE_HEADER.length) === SQLITE_HEADER) return;
  for (const { text, start, end, terminated } of streamLines(file, offset, MAX_PAYLOAD_BYTES)) {
    if (text === undefined) {
      yield { records: [], start, end, fault: "over the 64 MiB limit" };
      continue;
    }
    const line = text.trim(); // Also takes a BOM and a CR.
    const whole = line ? parseJson(line) : {};
    if (isObject(whole)) {
      yield { records: [whole], start, end };
    } else if (terminated) {
      const pieces = line.split(SEAM, MAX_RECORDS_IN_A_LINE).map(parseJson);
      yield { records: pieces.filter(isObject), start, end, fault: pieces.every(isObject) ? undefined : "not JSON" };
    } else {
      // The client may be writing it now, so the next reading starts here again.
      yield { records: [], start, end: start, fault: "unfinished" };
    }
  }
}

/** Kept in a cursor, it tells a file that grew from one that was replaced. */
export function checksumBefore(file: string, offset: number): string {
  return fingerprint(bytesBefore(file, offset, CHECKSUM_BYTES));
}
