// One file of lcm's own in the client's plugin folder installs everything. No file of the user's is edited.
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorMessage, LcmError } from "../../../lib/errors.ts";
import { readText, writePrivateFile } from "../../../lib/files.ts";
import { parseJson } from "../../../lib/json.ts";
import { type Program, serverProgram } from "../../program.ts";
import type { Installed, Plan, Problem, Setup, SetupReport, Transport } from "../../setup.ts";
import { AGENT_ID, configFolder, dataFolder } from "../client.ts";

const INSTALL = `lcm install --agent ${AGENT_ID}`;
const HEADER = "// Written by `lcm install`. To remove it, run `lcm uninstall` or delete this file.";
const SERVER_LINE = /^const server = (.*);\r?$/m;
const MADE_LINE = /^\/\/ Folders made for this file: (\d+)/m;
const WHAT = "lcm's plugin";

export const setup: Setup = {
  install: (_home, transport) => install(transport),
  uninstall,
  diagnose,
  isWorthOffering: () => [configFolder(), dataFolder()].some((folder) => existsSync(folder)) && !readPlugin(),
};

/** The client skips an `.mjs` file. */
function pluginFile(): string {
  return join(configFolder(), "plugins", "lcm.js");
}

/** Undefined unless lcm wrote the file. */
function readPlugin(): string | undefined {
  const text = readText(pluginFile());
  return text?.startsWith(HEADER) ? text : undefined;
}

/** It only loads `plugin/index.ts`, so an upgrade of lcm needs no new install. */
function renderPlugin(server: Program, foldersMade: number): string {
  const gone = `lcm is off, because its folder was moved or deleted. From any copy of lcm, run ${INSTALL} to mend this, or lcm uninstall to remove it.`;
  return `${HEADER}
// Folders made for this file: ${foldersMade}
import { realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";

const server = ${JSON.stringify(server)};

export default {
  id: "lcm",
  async server(input) {
    try {
      const launcher = pathToFileURL(realpathSync(server.args.find((arg) => arg.endsWith("lcm.cjs"))));
      const { startPlugin } = await import(new URL("src/agents/opencode/plugin/index.ts", launcher).href);
      return await startPlugin(input, server);
    } catch {
      const body = { message: ${JSON.stringify(gone)}, variant: "warning" };
      let told;
      return {
        async event({ event }) {
          if (event.type === "session.idle") told ??= input.client.tui.showToast({ body }).catch(() => {});
        },
      };
    }
  },
};
`;
}

function install(transport: Transport): Plan {
  const file = pluginFile();
  const before = readPlugin();
  if (before === undefined && existsSync(file)) {
    throw new LcmError(`${file} was not written by lcm. Nothing was changed. Rename it, then run the command again.`);
  }
  const foldersMade = before ? countFoldersMade(before) : listFolders().filter((folder) => !existsSync(folder)).length;
  const text = renderPlugin(serverProgram(["--agent", AGENT_ID]), foldersMade);
  return {
    changes: text === before ? [] : [{ what: WHAT, file }],
    notes: transport === "command" ? ["OpenCode has no command hooks, so its plugin always uses lcm's server."] : [],
    apply() {
      try {
        mkdirSync(dirname(file), { recursive: true });
        if (text !== before) writePrivateFile(file, text);
      } catch (error) {
        throw new LcmError(
          `${file} cannot be written (${errorMessage(error)}). Mend that, then run the command again.`,
        );
      }
    },
  };
}

function uninstall(): Plan {
  const text = readPlugin();
  return {
    changes: text ? [{ what: WHAT, file: pluginFile() }] : [],
    notes: [],
    apply() {
      if (!text) return;
      rmSync(pluginFile());
      for (const folder of listFolders().slice(0, countFoldersMade(text))) {
        if (readdirSync(folder).length === 0) rmdirSync(folder);
      }
    },
  };
}

/** Those that an install may have to make, innermost first. */
function listFolders(): string[] {
  return [dirname(pluginFile()), configFolder(), dirname(configFolder())];
}

function countFoldersMade(plugin: string): number {
  return Number(MADE_LINE.exec(plugin)?.[1] ?? 0);
}

function diagnose(): SetupReport {
  const file = pluginFile();
  const text = readPlugin();
  if (!text) return { file, problems: [] };
  const remedy = `Run \`${INSTALL}\`.`;
  const server = parseJson(SERVER_LINE.exec(text)?.[1] ?? "") as Program | undefined;
  const launcher = server?.args?.find((arg) => arg.endsWith("lcm.cjs"));
  const problems: Problem[] = [];
  if (!launcher) problems.push({ message: `${file} has been changed, and no longer names lcm.`, next: remedy });
  else if (!existsSync(launcher)) problems.push({ message: `${file} loads ${launcher}, which is gone.`, next: remedy });
  if (/^(?:1|true)$/i.test(process.env.OPENCODE_PURE ?? "")) {
    problems.push({ message: "OPENCODE_PURE is set, so OpenCode loads no plugin.", next: "Unset it." });
  }
  const installed: Installed = {
    where: `as a plugin, in ${file}`,
    remedy,
    transport: "mcp",
    server,
    // The rehearsal is to neither find the user's database nor count as a private session.
    buildEnvironment: (folder) => ({ XDG_DATA_HOME: folder, OPENCODE_DB: "" }),
    buildPayloads: (prompt) => ({
      prompted: { hook: "UserPromptSubmit", sessionId: "doctor-1", parts: [{ type: "text", text: prompt }] },
      started: { hook: "SessionStart", sessionId: "doctor-2" },
    }),
  };
  return { file, problems, installed };
}
