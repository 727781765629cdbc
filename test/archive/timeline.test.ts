import { expect, test } from "vitest";
import { parseTimeBound } from "../../src/search/time-bounds.ts";
import { session } from "../support/payloads.ts";
import { contextOf, sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

function shop() {
  const lcm = sandbox();
  const past = (options = {}) => transcript(lcm.folder("past"), { cwd: lcm.project, ...options });
  return { lcm, past, read: () => lcm.run(["import", lcm.folder("past")]) };
}

test("sessions are listed with their titles, outcomes and files, and filtered by time or file", () => {
  const { lcm, past, read } = shop();
  past({ id: "cart", daysAgo: 5, gitBranch: "rounding" })
    .user("Totals are off by a cent.")
    .tool("Edit", { file_path: `${lcm.project}/src/cart.ts` })
    .tool("Write", { file_path: `${lcm.project}/dist/cart.js` }, { error: "Permission to use Write has been denied." })
    .tool("Edit", { file_path: `${lcm.project}/src/tax.ts` }, { error: "String to replace not found in file." })
    .assistant("Rounding now happens once per order.")
    .user("commit this")
    .assistant("Committed as abc1234.")
    .record("custom-title", { customTitle: "Cents for Zanzibar" })
    .record("ai-title", { aiTitle: "Fix totals" });
  past({ id: "docs" })
    .user("Explain the checkout.")
    .assistant("It has three steps.")
    .user("[Request interrupted by user]");
  past({ id: "warm" }).user("Warmup").assistant("I am ready.");
  read();
  const list = (...flags) => lcm.json(["sessions", ...flags]);
  expect(list()).toMatchObject([
    { id: "docs", title: "Explain the checkout.", branch: null, files: [], open: ["The user interrupted this work."] },
    {
      title: "Cents for Zanzibar",
      agent: "claude-code",
      branch: "rounding",
      outcome: "Rounding now happens once per order.",
      files: ["src/cart.ts"],
    },
  ]);
  expect(list("--since", "2 days ago")).toMatchObject([{ id: "docs" }]);
  for (const file of ["cart.ts", "./src/cart.ts", "src/", `${lcm.project}/src/cart.ts`]) {
    expect(list("--file", file)).toMatchObject([{ id: "cart", reason: "Totals are off by a cent." }]);
  }
  expect(list("--file", "art.ts")).toEqual([]);
  lcm.run(["sensitive", "add", "Zanzibar"]);
  expect(JSON.stringify(list())).not.toContain("Zanzibar");
});

test.each(["monday", "Saturday", "last tuesday", "2 days ago", "december 30", "Yesterday"])(
  "%s is a past day",
  (words) => {
    const [start, end] = [parseTimeBound(words, "start"), parseTimeBound(words, "end")];
    expect(start).toBeLessThanOrEqual(Date.now());
    expect([new Date(start).getHours(), new Date(end).getHours()]).toEqual([0, 23]);
  },
);

test("the last session's summary leads with its conclusion, and goes stale", () => {
  const { lcm, past, read } = shop();
  past({ daysAgo: 3 }).user("Repair the basket page.").assistant("The page loads again. The export still fails.");
  read();
  expect(contextOf(lcm.hook(session().start()))).toContain(
    "\nConcluded: The page loads again.\nOpen: The export still fails.\nAsked:",
  );
  expect(contextOf(lcm.hook(session().start(), { now: Date.now() + 12 * 86_400_000 }))).not.toContain("lcm-summary");
});

const ERROR = "TypeError: Cannot read properties of undefined (reading 'currency') at /a/cart.ts:12";

test("an error that was solved before brings that conclusion once, pasted or printed", () => {
  const { lcm, past, read } = shop();
  past()
    .user("Get the tests green.")
    .bash("npm test", { error: `Exit code 1\n${ERROR}\nerror: Command failed with exit code 1.` })
    .tool("Edit", { file_path: `${lcm.project}/seed.ts` })
    .assistant("The cause was a seed without a currency. I added one.");
  past()
    .user("Add a footer.")
    .tool("Edit", { file_path: `${lcm.project}/footer.ts` })
    .bash("npm test", { error: "Exit code 1\nError: socket hang up" })
    .assistant("I fixed the footer.");
  past().user("KeyError: 'tenant_id'").assistant("I fixed the lookup.").user("It still fails.");
  read();
  const told = (payload) => contextOf(lcm.hook(payload));
  const again = ERROR.replace("/a/cart.ts:12", "/b/cart.ts:40");
  const live = session();
  const hint = told(live.prompt(`I get ${again} - any idea?`));
  expect(hint).toContain("Concluded: The cause was a seed without a currency.");
  expect(lcm.json(["expand", /msg_\w+/.exec(hint)[0]]).text).toContain("I added one.");
  expect(told(live.prompt(again))).toBeFalsy();
  expect(told(session().prompt(`Help\n<pasted_content>\n${again}\n</pasted_content>`))).toContain("seed");
  expect(told(session().failed("node run.js", `Exit code 1\n${again}`))).toContain("seed");
  for (const other of [
    ERROR.replace("currency", "name"),
    "error: Command failed with exit code 1.",
    "KeyError: 'tenant_id'",
    "Error: socket hang up",
    "Add a currency",
  ]) {
    expect(told(session().prompt(other))).toBeFalsy();
  }
});
