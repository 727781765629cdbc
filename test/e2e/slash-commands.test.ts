import { expect, test } from "vitest";
import { LAUNCHER } from "../support/sandbox.ts";
import { bash, clientSandbox } from "./client.ts";
import { deny } from "./rig/driver.mjs";
import { shownText } from "./rig/mock-api.mjs";

test("the plugin's slash commands work, with no permission asked", async () => {
  const box = await clientSandbox();
  await box.installPlugin();
  const { id } = box.json(["store", "Always use tabs."]);
  const session = box.session({ onPermission: () => deny("No permission should be needed.") });

  await session.prompt("/lcm:memories");
  expect(box.api.lastShown()).toMatch(new RegExp(`${id.slice(0, 8)} +rule .* Always use tabs`));
  await session.prompt("/lcm:doctor");
  expect(box.api.lastShown()).toContain("Passive Learning");

  const asTold = (request) => bash(/Run `(node .* forget) ID`/.exec(shownText(request))[1].concat(" ", id));
  await session.prompt(`/lcm:forget ${id}`, [asTold, "Forgotten."]);
  await session.end();
  expect(box.memories("all")).toEqual([]);
  expect(box.hookErrors()).toEqual([]);
});

test("after a plain install, the model lists and forgets on the user's word, and its shell gets no further", async () => {
  const box = await clientSandbox();
  box.run(["install"]);
  const [tabs, main] = ["Always use tabs.", "Never push to main."].map((text) => box.json(["store", text]).id);
  const asked = [];
  const session = box.session({ onPermission: (request) => asked.push(request) && deny("No.") });
  const forget = (id, quote) => ({ tool: "mcp__lcm__lcm_forget", input: { id, quote } });

  await session.prompt("What do you remember?", [{ tool: "mcp__lcm__lcm_list", input: {} }, "Two rules."]);
  await session.prompt("Forget that rule.", [
    forget(main, "What do you remember?"),
    bash(`node ${LAUNCHER} forget ${main}`),
    forget(tabs, "Forget that rule."),
    "Forgotten.",
  ]);
  await session.end();
  expect(box.memories("all").map(({ id }) => id)).toEqual([main]);
  expect(asked).toHaveLength(1);
  expect(JSON.stringify(asked)).toContain("for the user to decide");
  expect(JSON.stringify(session.messages)).toContain(`Undo: lcm forget ${tabs.slice(0, 8)} --undo`);
  expect(box.hookErrors()).toEqual([]);
});
