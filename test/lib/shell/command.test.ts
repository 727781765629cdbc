import { expect, test } from "vitest";
import { listWords, readCommands } from "../../../src/lib/shell/command.ts";
import { listLocalCommands, listStarted } from "../../../src/lib/shell/runners.ts";

const last = (line) => listLocalCommands(line).at(-1);

test("a command has its goal, options, operands, folder and environment", () => {
  const command = last("export A=1; cd api && B=2 sudo git -c a=b -C web -C ../side push -f origin");
  expect(command).toMatchObject({ goal: "git push", folder: "api/side", settings: ["a=b"], env: { A: "1", B: "2" } });
  expect([[...command.flags], listWords(command)]).toEqual([["--force"], ["push", "origin"]]);
});

test.each([
  "rtk git push -f",
  "rtk proxy git push -f",
  "flock -w 5 /tmp/lock git push -f",
  "flock /tmp/lock -c 'git push -f'",
  'eval "git push -f"',
  "eval git push -f",
  "find . -name a -exec git push -f \\; -print",
  "find . -exec true {} + -execdir sh -c 'git push -f' \\;",
  `eval "rtk git -c a=b push -f"`,
])("%s force pushes", (line) => {
  expect(last(line)).toMatchObject({ goal: "git push", flags: new Set(["--force"]) });
});

test.each([
  "echo eval git push",
  "find . -name 'git push'",
  "flock git",
  'eval "$(git-env push)"',
  "docker exec a git push",
])("%s runs no git here", (line) => expect(listLocalCommands(line).map(({ program }) => program)).not.toContain("git"));

test("a started command inherits its runner's folder and variables", () => {
  expect(last("cd api && A=1 eval 'cd web && make'")).toMatchObject({ folder: "api/web", env: { A: "1" } });
});

test("what starts inside a container stays inside it", () => {
  const [runner] = readCommands("docker compose exec app pnpm prisma db push");
  expect(listStarted(runner).map(({ command, by }) => `${by} ${command.program}`)).toEqual([
    "container pnpm",
    "container prisma",
  ]);
});

test("runners nested without end are read to a limit", () => {
  for (const unit of ["eval ", "find -exec ", "rtk ", "export A=1 B=2;"])
    expect(listLocalCommands(unit.repeat(20_000)).length).toBeLessThanOrEqual(2100);
});
