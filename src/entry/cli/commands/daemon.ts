import { DAEMON_HOST, type Daemon, recordedDaemon } from "../../../lib/daemon-link.ts";
import { Home } from "../../../lib/home.ts";
import { ensureDaemon, findDaemon, stopDaemon } from "../../daemon/control.ts";
import { defineCommand, jsonOption } from "../command.ts";
import { print, printJson } from "../output.ts";

const NOT_RUNNING = "The daemon is not running.";

export const command = defineCommand("daemon", {
  group: "health",
  summary: "start, stop or look for the optional local server",
  examples: [
    ["lcm daemon start", "sweep every project's queue until it is idle"],
    ["lcm daemon status", "is it running?"],
  ],
});

command
  .command("start")
  .description("start it, unless it is running")
  .option("--foreground", "stay in this process")
  .action(async ({ foreground }) => {
    const start = foreground ? (await import("../../daemon/serve.ts")).serve : ensureDaemon;
    print(describe(await start(Home.fromEnvironment())));
  });

command
  .command("stop")
  .description("stop it")
  .action(async () => {
    const home = Home.fromEnvironment();
    const recorded = recordedDaemon(home);
    const stopped = await stopDaemon(home);
    print(stopped ? `Stopped the daemon (pid ${stopped.pid}).` : NOT_RUNNING);
    if (recorded && !stopped) print(`Process ${recorded.pid} did not answer as the daemon, and was left alone.`);
  });

command
  .command("status")
  .description("say whether it is running")
  .addOption(jsonOption())
  .action(async ({ json }) => {
    const daemon = await findDaemon(Home.fromEnvironment());
    if (json) printJson({ running: daemon !== undefined, pid: daemon?.pid, port: daemon?.port });
    else print(daemon ? describe(daemon) : NOT_RUNNING);
  });

function describe({ pid, port }: Daemon): string {
  return `The daemon is running on http://${DAEMON_HOST}:${port} (pid ${pid}).`;
}
