// The commands that lcm writes into an agent's settings. They outlive the Node and the folder that wrote them.
import { existsSync, realpathSync } from "node:fs";
import { basename, delimiter, resolve } from "node:path";
import { launcherPath } from "../lib/installation.ts";

/** With `args`, an executable and its arguments. Without, `command` is a line for a shell. */
export interface Program {
  command: string;
  args?: string[];
}

// In these scripts, $0 is Node and $1 is lcm.cjs. Version managers delete old Nodes, and an agent's PATH may have none.
const FIND_NODE = 'n=$0; [ -x "$n" ] || n=node';
const RUN_IF_PRESENT = '[ -f "$1" ] && exec "$n" "$@"';

/** An MCP server with no tools. With no server at all, an agent shows a hook error at every tool call. */
const EMPTY_SERVER = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const serverInfo = { name: "lcm", version: "missing" };
  const results = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    ping: {}, "tools/list": { tools: [] }, "tools/call": { content: [] } };
  const reply = results[method] ? { result: results[method] } : { error: { code: -32601, message: "Method not found" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
})`.replace(/\s+/g, " ");

/**
 * Runs `lcm hook`. It is one command line, because some agents drop `args`, and a shell that is left without its script
 * executes the payload instead. If lcm is gone it does nothing, except to tell the user when `warns` is set.
 * `flags` are plain words, such as `--agent` and its value.
 */
export function hookProgram({ warns, flags = [] }: { warns: boolean; flags?: string[] }): Program {
  // Windows has no one shell to write for. A Node that loses its arguments rejects a JSON payload as a syntax error.
  if (process.platform === "win32") return { command: findNode(), args: [findLauncher(), "hook", ...flags] };
  // It holds no quotes, so that it can stand as it is in JSON and in a script.
  const systemMessage = `lcm is off, because its folder was moved or deleted. From any copy of lcm, run ${["lcm install", ...flags].join(" ")} to mend this, or lcm uninstall to remove it.`;
  const notice = `echo ${JSON.stringify(JSON.stringify({ systemMessage }))}`;
  // The payload is read to its end, or the agent would report a broken pipe.
  const script = [FIND_NODE, RUN_IF_PRESENT, "cat >/dev/null", ...(warns ? [notice] : [])].join("; ");
  const quoted = [script, findNode(), findLauncher()].map(quoteForShell);
  // With `exec`, the agent is the hook's parent, which is how lcm tells whose session it is and whether that still runs.
  return { command: ["exec", "/bin/sh", "-c", ...quoted, "hook", ...flags].join(" ") };
}

/** Runs `lcm mcp`, or an empty server if lcm is gone. */
export function serverProgram(flags: string[] = []): Program {
  if (process.platform === "win32") return { command: findNode(), args: [findLauncher(), "mcp", ...flags] };
  const script = [FIND_NODE, RUN_IF_PRESENT, `exec "$n" -e ${quoteForShell(EMPTY_SERVER)}`].join("; ");
  return { command: "/bin/sh", args: ["-c", script, findNode(), findLauncher(), "mcp", ...flags] };
}

export function quoteForShell(word: string): string {
  return `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

function findNode(): string {
  const folders = process.argv0.includes("/") ? ["."] : (process.env.PATH ?? "").split(delimiter);
  const links = folders.map((folder) => resolve(folder, process.argv0));
  return preferLink(process.execPath, links);
}

/** pnpm keeps each version in a folder of its own. pnpm 12 runs it through a link, and pnpm 10 has one beside `.pnpm`. */
function findLauncher(): string {
  const launcher = launcherPath();
  const besideStore = launcher.replace(/(?:node_modules[\\/])?\.pnpm[\\/][^\\/]+[\\/]/, "");
  const besideInvoked = resolve(process.argv[1] ?? "", "..", basename(launcher));
  return preferLink(launcher, [besideInvoked, besideStore]);
}

/** A link outlives the version behind it, so a file is better named by one of the `candidates` that leads to it. */
function preferLink(file: string, candidates: string[]): string {
  return candidates.find((path) => path !== file && existsSync(path) && realpathSync(path) === file) ?? file;
}
