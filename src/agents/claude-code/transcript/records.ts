import { asText, isObject, type JsonObject, parseJson } from "../../../lib/json.ts";
import { MAX_PAYLOAD_BYTES } from "../../../lib/limits.ts";
import { linesOf } from "../../../lib/lines.ts";
import type { BadLine } from "../../agent.ts";

/** Where a second record begins in a line: after a whole one, or after one that a crash cut short. */
const SEAM = /(?<=\})(?=\{")|(?=\{"parentUuid":)/;
const MAX_RECORDS_IN_A_LINE = 16;

interface RecordLine {
  records: JsonObject[];
  start: number;
  end: number;
  /** Why some of the line could not be read. */
  fault?: BadLine["fault"];
}

/** Streams a transcript's records from a byte offset. A bad line costs only itself. */
export function* recordLines(file: string, offset: number): Generator<RecordLine> {
  for (const { text, start, end, terminated } of linesOf(file, offset, MAX_PAYLOAD_BYTES)) {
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

export interface TranscriptOrigin {
  sessionId: string;
  /** The folder that the session started in. */
  folder: string;
  branch?: string;
  /** Its first timestamp, or 0. A fork's is often later than those of the records that it then repeats. */
  beganAt: number;
}

/** Whose transcript this is; nothing when it holds no conversation. */
export function readOrigin(file: string): TranscriptOrigin | undefined {
  let beganAt = 0;
  for (const { records } of recordLines(file, 0)) {
    for (const record of records) {
      beganAt ||= Date.parse(asText(record.timestamp) ?? "") || 0;
      const sessionId = asText(record.sessionId);
      const folder = asText(record.cwd);
      if (sessionId && folder) return { sessionId, folder, branch: asText(record.gitBranch), beganAt };
    }
  }
  return undefined;
}
