import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { session } from "../support/payloads.ts";
import { contextOf, LAUNCHER, sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

const READ_ONLY = ["unshare", "-rm", "sh", "-c", 'mount --bind -o ro "$0" "$0" && exec "$@"'];
const WRAPPERS = {
  full: ["sh", "-c", 'ulimit -f 1; exec "$@"'],
  "read-only": READ_ONLY,
};
const canMount = spawnSync("unshare", ["-rm", "true"]).status === 0;

test.for(Object.entries(WRAPPERS))(
  "a %s data folder is still read, the user is told once, and the session is caught up on",
  ([, wrapper], { skip }) => {
    skip(wrapper === READ_ONLY && !canMount);
    const box = sandbox();
    box.run(["store", "Never use npm."]);
    box.run(["store", "--global", "Never force push."]);
    box.run(["store", "The billing service runs on port 4100"]);
    function run(args, payload?, cwd = box.project) {
      const [program, ...rest] = [...wrapper, box.data, process.execPath, LAUNCHER, ...args];
      const input = payload && JSON.stringify({ cwd, ...payload });
      const { status, stdout, stderr } = spawnSync(program, rest, {
        cwd,
        input,
        env: { ...box.env, TMPDIR: box.home },
        encoding: "utf8",
      });
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      return stdout;
    }
    const past = transcript(box.folder(".claude/projects/shop"), { cwd: box.project }).user("Always use tabs.");
    const s = session(past.id, { transcript_path: past.file });
    const start = JSON.parse(run(["hook"], s.start()));
    expect(start.systemMessage).toContain("capture is waiting");
    expect(contextOf(start)).toContain("Never use npm.");
    const recall = JSON.parse(run(["hook"], s.prompt("Which port does the billing service run on?")));
    expect([recall.systemMessage, contextOf(recall)]).toEqual([undefined, expect.stringContaining("4100")]);
    expect(run(["hook"], s.attempt("Bash", { command: "npm install" }))).toContain("deny");
    expect(run(["hook"], s.attempt("Bash", { command: "git push --force" }), box.folder("new"))).toContain("deny");
    for (const args of [["list"], ["search", "billing"], ["export"]]) expect(run(args)).toContain("4100");
    expect(contextOf(box.hook(session().start(), { env: { TMPDIR: box.home } }))).toContain("Always use tabs.");
  },
);
