import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { dashboardLink } from "../../daemon/control.ts";
import { defineCommand, projectOption } from "../command.ts";
import { isInteractive } from "../keyboard.ts";
import { paint, print, say } from "../output.ts";
import { openChosenProject } from "../projects.ts";

const OPENERS: Partial<Record<NodeJS.Platform, [program: string, ...args: string[]]>> = {
  darwin: ["osascript"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

export const command = defineCommand("ui", {
  group: "look",
  summary: "open the dashboard in a browser",
  examples: [
    ["lcm ui", "what lcm has learned and stopped, in all projects"],
    ["lcm ui --project .", "open on this project"],
    ["lcm ui --no-open", "only print the link"],
  ],
})
  .option("--no-open", "do not start a browser")
  .addOption(projectOption())
  .action(async (options) => {
    const { home } = openChosenProject(options).project;
    const link = await dashboardLink(home, resolve(options.project ?? "."), {
      isOwnOnly: options.project !== undefined,
    });
    print(link);
    if (!isInteractive()) return;
    say(paint("dim", "The link works once, for five minutes. `lcm daemon stop` closes the dashboard."));
    if (options.open) openInBrowser(link);
  });

function openInBrowser(link: string): void {
  const [program, ...args] = OPENERS[process.platform] ?? ["xdg-open"];
  // Any account on a Mac can read a process's arguments. On Linux, the daemon asks whose connection it is.
  const isScript = program === "osascript";
  // Not from the project: Windows would look for the program there first, and keep the folder from being deleted.
  const child = spawn(program, isScript ? [] : [...args, link], {
    cwd: homedir(),
    detached: true,
    stdio: [isScript ? "pipe" : "ignore", "ignore", "ignore"],
  });
  child.stdin?.end(`open location ${JSON.stringify(link)}`);
  child.on("error", () => say("No browser could be started. Open the link yourself.")).unref();
}
