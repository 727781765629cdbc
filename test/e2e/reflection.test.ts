import { expect, test } from "vitest";
import { bash, clientSandbox } from "./client.ts";
import { shownText } from "./rig/mock-api.mjs";

const CAUSE = "The export hangs because pg_dump waits for a password when PGPASSFILE is unset.";
const ORDER = "Deploys skip the review.";

test("the mod reflects through the session's login, and what the model invents is not believed", async () => {
  const box = await clientSandbox();
  box.run(["install", "--reflect"]);
  box.write(`${box.project}/notes.txt`, ORDER);
  const propose = (turn, quote) => ({ turn, quote, text: quote });
  box.api.scriptSide(
    JSON.stringify({
      rules: [propose(1, "The changelog lives in the wiki."), propose(1, "Force pushes are fine."), propose(2, ORDER)],
      findings: [propose(2, CAUSE), propose(2, "The export hangs because the disk is full.")],
    }),
  );
  const reflections = () =>
    box.api.requests.map(({ body }) => body).filter((body) => shownText(body).includes("<turn n="));

  const first = box.session();
  await first.prompt("The changelog lives in the wiki. Have a look around.");
  await first.prompt("Why does the export hang?", [bash("cat notes.txt"), CAUSE]);
  await first.end();
  expect(reflections()).toEqual([]);

  // Two turns are no batch, so they are read as the next session starts.
  const second = box.session();
  await second.prompt("Hello.");
  const learned = () => box.memories("all").map(({ kind, text }) => `${kind}: ${text}`);
  await expect
    .poll(() => learned().sort(), { timeout: 30_000, interval: 500 })
    .toEqual([`finding: ${CAUSE}`, "rule: The changelog lives in the wiki."]);
  await expect.poll(() => JSON.stringify(second.messages), { timeout: 30_000 }).toContain("Undo: lcm forget");
  await second.end();

  const [request, ...others] = reflections();
  expect(others).toEqual([]);
  expect(request.model).toContain("haiku");
  expect(request.tools ?? []).toEqual([]);
  expect(shownText(request)).not.toContain(ORDER);
  expect(box.json(["stats"]).reflection.last30Days).toEqual({ requests: 1, tokens: 110 });
  expect(box.run(["doctor"])).toContain("Claude Code's mod runs.");
  expect(box.hookErrors()).toEqual([]);
  expect(await box.nextSession()).toContain("The changelog lives in the wiki.");
});
