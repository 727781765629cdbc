import { isAbsolute } from "node:path";
import type { Context } from "hono";
import { LcmError } from "../../lib/errors.ts";
import { asObject, asText, parseJson } from "../../lib/json.ts";

/** The folder that a request's body names. */
export async function folderIn(c: Context): Promise<string> {
  const cwd = asText(asObject(parseJson(await c.req.text())).cwd);
  if (!cwd || !isAbsolute(cwd) || cwd.includes("\0")) {
    throw new LcmError('The body must be JSON with an absolute path: { "cwd": "/path/to/project" }.');
  }
  return cwd;
}
