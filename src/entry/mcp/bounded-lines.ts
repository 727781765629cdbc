import { Transform, type TransformCallback } from "node:stream";

const NEWLINE = 0x0a;
const EDGE_BYTES = 256;

/** Passes on whole lines up to a limit. The SDK would close the connection on a longer one, and the client never reopens it. */
export class BoundedLines extends Transform {
  private pieces: Buffer[] = [];
  private size = 0;

  /** `replace` gets the two ends of a line that is too long, and returns a line to pass on in its place. */
  constructor(
    private readonly maxBytes: number,
    private readonly replace: (head: string, tail: string) => string,
  ) {
    super();
  }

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
    if (this.size > this.maxBytes) this.pieces.splice(2, this.pieces.length - 4);
  }

  private finishLine(): void {
    const line = Buffer.concat(this.pieces);
    const text = (from: number, to?: number): string => line.subarray(from, to).toString();
    this.push(this.size > this.maxBytes ? `${this.replace(text(0, EDGE_BYTES), text(-EDGE_BYTES))}\n` : line);
    this.pieces = [];
    this.size = 0;
  }
}
