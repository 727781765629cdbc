import { userInfo } from "node:os";
import type { Command } from "@commander-js/extra-typings";
import { lookUpMemory } from "../../../app/curation/lookup.ts";
import { getTeamStatus, type TeamStatus } from "../../../app/sync/sync-team.ts";
import { shortId } from "../../../domain/memory.ts";
import { LcmError } from "../../../lib/errors.ts";
import { oneLine } from "../../../lib/text.ts";
import {
  initTeam,
  inviteMember,
  joinTeam,
  leaveTeam,
  removeMember,
  requireMembership,
} from "../../../sync/team/membership.ts";
import { setShared } from "../../../sync/team/outgoing.ts";
import { defineCommand, type Example, jsonOption, projectOption } from "../command.ts";
import { doneLine } from "../memory-lines.ts";
import { print, printJson, say } from "../output.ts";
import { openChosenProject } from "../projects.ts";
import { completeUrl, readSecret, syncAndReport, syncChange } from "../syncing.ts";

export const command = defineCommand("team", {
  group: "data",
  summary: "share chosen memories of this project with a team, through PostgreSQL",
  examples: [
    ["lcm team init postgres://admin@db.example.com/lcm", "make this project's team"],
    ["lcm team invite NAME", "print an invitation, to be sent privately"],
    ["lcm team join", "paste it, in a clone of the project"],
  ],
});

command
  .command("init")
  .description("make this project's team, with its schema")
  .argument("<url>", "a postgres:// URL whose user may create roles and schemas")
  .option("--name <name>", "what teammates see you as; by default, your login name")
  .addOption(projectOption())
  .action(async (url, options) => {
    const { project } = openChosenProject(options);
    const name = options.name ?? userInfo().username;
    await initTeam(project, await completeUrl(url), name);
    say(
      `Made the team, with you as ${name}. \`lcm team invite NAME\` adds a member, and \`lcm share ID\` shares a memory.`,
    );
    await syncAndReport(project);
  });

command
  .command("invite")
  .description("print one member's invitation, which holds their password")
  .argument("<name>", "what teammates see them as")
  .addOption(projectOption())
  .action(async (name, options) => print(await inviteMember(openChosenProject(options).project, name)));

command
  .command("remove")
  .description("end a member's access; what they shared stays")
  .argument("<name>", "the name that they were invited under")
  .addOption(projectOption())
  .action(async (name, options) => {
    await removeMember(openChosenProject(options).project, name);
    say(`${oneLine(name)} no longer has access.`);
  });

command
  .command("join")
  .description("join with an invitation, from a hidden prompt or LCM_TEAM_INVITE")
  .addOption(projectOption())
  .action(async (options) => {
    const { project } = openChosenProject(options);
    const invitation = await readSecret("invitation", "LCM_TEAM_INVITE");
    const { name } = await joinTeam(project, invitation, options.project !== undefined);
    say(`Joined as ${name}. Nothing of yours leaves unless you \`lcm share\` it.`);
    await syncAndReport(project);
  });

command
  .command("status")
  .description("sync, and list the members and what you share")
  .addOption(projectOption())
  .addOption(jsonOption())
  .action(async (options) => {
    const { project } = openChosenProject(options);
    requireMembership(project);
    await syncChange([project], "This is what the last sync saw.");
    const status = getTeamStatus(project) as TeamStatus;
    if (options.json) return printJson(status);
    say(`You are ${status.name}, on ${oneLine(status.server)}.`, `Members: ${status.members.join(", ")}.`);
    say(`You share: ${status.shared.map(shortId).join(", ") || "nothing"}.`);
  });

command
  .command("leave")
  .description("stop syncing with the team; what you shared and received stays")
  .option("-y, --yes", "even where the team was made, after which nobody can invite or remove")
  .addOption(projectOption())
  .action((options) => {
    const { project } = openChosenProject(options);
    if (requireMembership(project).adminUrl && !options.yes) {
      throw new LcmError(
        "The team was made here, so nobody could invite or remove afterwards. Pass --yes to go ahead.",
      );
    }
    leaveTeam(project);
    say("This project no longer syncs with its team.");
  });

function defineSharing(
  ruling: "share" | "unshare",
  verb: string,
  summary: string,
  example: Example,
): Command<[string[]]> {
  return defineCommand(ruling, { group: "data", summary, examples: [example] })
    .argument("<ids...>", "memories' ids, or their starts")
    .addOption(projectOption())
    .action(async (ids, options) => {
      const { project } = openChosenProject(options);
      const items = ids.map((id) => lookUpMemory(project, id));
      setShared(project, items, ruling);
      print(...items.map(({ memory }) => doneLine(verb, memory)));
      await syncChange([project], "The team learns of this at the next sync.");
    });
}

export const shareCommand = defineSharing("share", "Shared", "give a memory's wording to this project's team", [
  "lcm share 3f2a",
  "teammates' agents see it under your name",
]);

export const unshareCommand = defineSharing("unshare", "Unshared", "take a memory back from the team", [
  "lcm unshare 3f2a",
  "it is erased from the server and from teammates' stores",
]);
