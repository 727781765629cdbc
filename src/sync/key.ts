import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import { deflateSync, inflateSync } from "node:zlib";
import { LcmError } from "../lib/errors.ts";

const PREFIX = "lcm-key-";
const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** The secret that a user's devices share. It encrypts every file on the remote, and hides what their names stand for. */
export class SyncKey {
  private readonly secret: Buffer;

  constructor(readonly text: string) {
    if (!new RegExp(`^${PREFIX}[\\da-f]{64}$`).test(text)) {
      throw new LcmError("That is not a whole sync key. Copy all that `lcm sync key` prints on a device that syncs.");
    }
    this.secret = Buffer.from(text.slice(PREFIX.length), "hex");
  }

  static generate(): SyncKey {
    return new SyncKey(PREFIX + randomBytes(32).toString("hex"));
  }

  /** A name that is the same on every device, and means nothing without the key. */
  disguise(name: string): string {
    return this.derive(`name:${name}`).toString("hex", 0, 8);
  }

  /** Each file has a key of its own, derived from its name, so a file cannot be passed off as another. */
  encrypt(name: string, value: unknown): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.derive(`file:${name}`), nonce);
    return Buffer.concat([
      nonce,
      cipher.update(deflateSync(JSON.stringify(value))),
      cipher.final(),
      cipher.getAuthTag(),
    ]);
  }

  /** Undefined if the file is cut short, altered or was written with another key. */
  decrypt(name: string, bytes: Buffer): unknown {
    try {
      const nonce = bytes.subarray(0, NONCE_BYTES);
      const decipher = createDecipheriv(CIPHER, this.derive(`file:${name}`), nonce, { authTagLength: TAG_BYTES });
      decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
      const packed = Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
      return JSON.parse(inflateSync(packed).toString());
    } catch {
      return undefined;
    }
  }

  private derive(purpose: string): Buffer {
    return createHmac("sha256", this.secret).update(purpose).digest();
  }
}
