import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SyncKey } from "../../src/sync/key.ts";
import { session } from "../support/payloads.ts";
import { sandbox } from "../support/sandbox.ts";

/** A machine with a clone of a repository; with `null`, a repository that has no remote. */
export function machine(url = "git@git.example:acme/shop.git") {
  const box = sandbox();
  box.git(box.project, "init", "-q");
  if (url) box.git(box.project, "remote", "add", "origin", url);
  const texts = (status = "active", options = {}) =>
    box
      .memories(status, options)
      .map(({ text }) => text)
      .sort();
  return {
    ...box,
    texts,
    idOf: (words) => box.memories("all").find(({ text }) => text.includes(words)).id,
    /** Says something in a session of its own, and returns that session's id. No sync starts in the background. */
    say(words) {
      const s = session();
      box.hook(s.prompt(words));
      box.run(["promote"]);
      return s.id;
    },
    /** Why a command would be stopped, if it would. */
    objectionTo: (command) =>
      box.hook(session().attempt("Bash", { command }))?.hookSpecificOutput?.permissionDecisionReason,
  };
}

/** Makes `first` start syncing through a remote and the others join it. Returns the key. */
export function connect(remote, first, ...others) {
  first.run(["sync", "init", remote]);
  const key = first.run(["sync", "key"]).trim();
  for (const other of others) other.run(["sync", "join", remote], { env: { LCM_SYNC_KEY: key } });
  return key;
}

export function readFolderRemote(folder) {
  const inner = join(folder, "lcm-sync");
  return new Map((existsSync(inner) ? readdirSync(inner) : []).map((name) => [name, readFileSync(join(inner, name))]));
}

/** All that the holder of the key can read in a remote's files. */
export function decryptAll(files, key) {
  return JSON.stringify([...files].map(([name, bytes]) => new SyncKey(key).decrypt(name, bytes)));
}
