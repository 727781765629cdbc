import { Transform, type TransformCallback } from "node:stream";
import { parseJson } from "../../lib/json.ts";
import { MAX_PAYLOAD_BYTES } from "../../lib/limits.ts";

/** What a call is renamed to when it was too large to read. */
export const OVERSIZED = "lcm_oversized";

const NEWLINE = 0x0a;
const EDGE_BYTES = 256;

/** Passes on whole lines up to a limit. The SDK would close the connection on a longer one, and the client never reopens it. */
export class BoundedLines extends Transform {
  private pieces: Buffer[] = [];
  private size = 0;

  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.gather(chunk.subarray(start, end + 1));
      this.finishLine();
      start = end + 1;
    }
    if (start < chunk.length) this.gather(chunk.subarray(start));
    done();
  }

  private gather(piece: Buffer): void {
    this.size += piece.length;
    this.pieces.push(piece);
    if (this.size > MAX_PAYLOAD_BYTES) this.pieces.splice(2, this.pieces.length - 4);
  }

  private finishLine(): void {
    const line = Buffer.concat(this.pieces);
    const text = (from: number, to?: number): string => line.subarray(from, to).toString();
    this.push(this.size > MAX_PAYLOAD_BYTES ? `${standInCall(text(0, EDGE_BYTES), text(-EDGE_BYTES))}\n` : line);
    this.pieces = [];
    this.size = 0;
  }
}

/** A small call in place of one that is over the limit, so that it still gets an answer under its own id. */
function standInCall(head: string, tail: string): string {
  const id = /"id": ?(\d+|"[^"]*")/.exec(head.split('"arguments"')[0] ?? "") ?? /"id": ?(\d+|"[^"]*")[^{]*$/.exec(tail);
  const tool = /"name": ?"(\w+)"/.exec(head + tail)?.[1];
  const params = { name: OVERSIZED, arguments: { tool } };
  return JSON.stringify({ jsonrpc: "2.0", id: parseJson(id?.[1] ?? "0"), method: "tools/call", params });
}
