import { asText } from "../../../lib/json.ts";
import { recordLines } from "../../json-lines.ts";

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
