import { sha256 } from "../../lib/text.ts";

// A message is known by 64 bits of its key's hash: 8 bytes in the database, and the same id on any machine.
const MESSAGE_ID = /^msg_([0-9a-f]{1,16})$/;

/** SQL for the public id of the row's `key`; null without one. */
export const MESSAGE_ID_SQL = "iif(key IS NULL, NULL, printf('msg_%016x', key))";

/** The index holds only a key's first three bytes, which narrow a lookup to a few rows and save space. */
export const UNINDEXED_KEY_BITS = 40;

/** SQL for the messages whose keys lie between two parameters. */
export function keyBetween(lowest: string, highest: string): string {
  const indexed = (key: string): string => `${key} >> ${UNINDEXED_KEY_BITS}`;
  return `${indexed("key")} BETWEEN ${indexed(lowest)} AND ${indexed(highest)} AND key BETWEEN ${lowest} AND ${highest}`;
}

export function messageId(key: string): string {
  return `msg_${sha256(key).slice(0, 16)}`;
}

export function storedKey(key: string): bigint {
  return fromHex(sha256(key).slice(0, 16));
}

/** The lowest and highest stored key whose public id starts so, if it is the start of a message's id at all. */
export function keysWithPrefix(prefix: string): [bigint, bigint] | undefined {
  const hex = MESSAGE_ID.exec(prefix)?.[1];
  return hex === undefined ? undefined : [fromHex(hex.padEnd(16, "0")), fromHex(hex.padEnd(16, "f"))];
}

function fromHex(hex: string): bigint {
  return BigInt.asIntN(64, BigInt(`0x${hex}`));
}
