// The folder that a rule is for.
import { readdirSync } from "node:fs";
import { join, posix } from "node:path";

const MAX_DEPTH = 4;
const MAX_FOLDERS_READ = 500;
const NOT_THE_PROJECTS_OWN = /^(?:\..*|node_modules|vendor|target|dist|build|venv|__pycache__)$/;

/**
 * The project's folder that a person means by "api" or "apps/mobile", relative to the root: the one nearest the root
 * whose path ends so. Nothing if there is none, or two are equally near.
 */
export function resolveFolder(root: string, named: string): string | undefined {
  const ending = `/${named.toLowerCase().replace(/^@[\w-]+\/|^\.\/|\/$/g, "")}`;
  let level = [""];
  for (let depth = 0; depth < Math.max(MAX_DEPTH, ending.split("/").length); depth++) {
    const folders = level.slice(0, MAX_FOLDERS_READ).flatMap((parent) => listFolders(root, parent));
    const [match, another] = folders.filter((folder) => `/${folder.toLowerCase()}`.endsWith(ending));
    if (match) return another ? undefined : match;
    level = folders.filter((folder) => !NOT_THE_PROJECTS_OWN.test(posix.basename(folder)));
  }
  return undefined;
}

function listFolders(root: string, parent: string): string[] {
  try {
    const entries = readdirSync(join(root, parent), { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory()).map(({ name }) => posix.join(parent, name));
  } catch {
    // An imported project may be gone, and a folder may be closed to us.
    return [];
  }
}

export function namesFolder(text: string, folder: string): boolean {
  return text.split(/[^\p{L}\p{N}_-]+/u).some((word) => word.toLowerCase() === posix.basename(folder).toLowerCase());
}

const PLACE =
  /\b(?:in|inside|within|under|for) (?:the )?([\w@./-]{1,200})(?: (?:package|folder|directory|dir|workspace|app|service|crate|module))?,?|^(?:the )?([\w@./-]{1,200})(?: \w+)? (?=uses )/gi;

/** "Use vitest" for "in the api package we use vitest", so that two ways of naming one folder compare as equal. */
export function withoutFolder(text: string, folder: string): string {
  return text
    .replace(PLACE, (place, object, subject) => (namesFolder(object ?? subject, folder) ? "" : place))
    .replace(/^uses /, "use ")
    .trim();
}
