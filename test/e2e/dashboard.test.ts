import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { session } from "../support/payloads.ts";
import { contextOf } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";
import { dashboardSandbox, expectTexts, openTab, press, useBrowser, waitForNotice } from "./browser.ts";

const open = useBrowser();

const texts = (box, status = "active") => box.memories(status).map(({ text }) => text);
const listed = (page) => page.getByRole("list", { name: "Memories" }).locator(".clamped");

function importSession(box, script) {
  const work = script(transcript(join(box.home, "transcripts"), { cwd: box.project }));
  box.run(["import", work.file]);
  return work;
}

test("the link works once and leaves nothing in the address; without it the page says what to run", async () => {
  const box = dashboardSandbox();
  const link = box.link();
  const page = await open(link);
  await page.getByText("Nothing learned here yet").waitFor();
  expect(page.url()).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/ui\/#\/[0-9a-f]+$/);
  await page.reload();
  await page.getByText("Nothing learned here yet").waitFor();

  for (const address of [link, page.url(), new URL(link).origin]) {
    const stranger = await open(address);
    await stranger.getByText("Run lcm ui in a terminal").waitFor();
    expect(await stranger.locator("script").count()).toBe(0);
  }

  box.run(["daemon", "stop"]);
  await openTab(page, "Memories");
  await page.getByText("The dashboard is closed").waitFor();
});

test("memories are added, searched, edited, pinned, lifted, exported and forgotten", async () => {
  const box = dashboardSandbox();
  box.run(["store", "Always squash migrations before a release"]);
  const page = await open(box.link());
  const dialog = page.getByRole("dialog");
  await openTab(page, "Memories");

  await press(page, "Add memory");
  await dialog.getByLabel("Wording").fill("   ");
  await press(dialog, "Add");
  await dialog.getByText("The note is empty").waitFor();
  await dialog.getByLabel("Wording").fill("Never deploy on Fridays");
  await press(dialog, "Add");
  await expectTexts(listed(page)).toHaveLength(2);

  await page.keyboard.press("/");
  await page.keyboard.type("migr");
  await expectTexts(listed(page)).toEqual(["Always squash migrations before a release"]);
  await expectTexts(page.locator("mark")).toEqual(["migrations"]);

  await listed(page).click();
  await page.getByRole("complementary").getByText("squash").first().waitFor();
  await press(page, "Edit");
  await dialog.getByLabel("Wording").fill("Always number migrations by date");
  await press(dialog, "Save");
  await page.getByText("it was “Always squash migrations before a release”").waitFor();

  await press(page, "Pin");
  await waitForNotice(page, "Pinned");
  expect(box.json(["list", "--pinned"])).toMatchObject([{ text: "Always number migrations by date" }]);
  await press(page, "Unpin");
  await waitForNotice(page, "Unpinned");
  expect(box.json(["list", "--pinned"])).toEqual([]);
  await press(page, "Lift to every project");
  await waitForNotice(page, "every project");

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export")]);
  expect(JSON.parse(readFileSync(await download.path(), "utf8")).memories).toEqual(box.json(["export"]).memories);

  await press(page, "Forget");
  await press(dialog, "Forget");
  await page.getByText("No memories match").waitFor();
  expect(box.json(["export"]).memories).toMatchObject([{ text: "Never deploy on Fridays" }]);
  await page.getByLabel("Status").selectOption("forgotten");
  await listed(page).click();
  await press(page, "Bring back");
  await waitForNotice(page, "Confirmed");
  expect(box.json(["export"]).memories).toHaveLength(2);

  await page.getByLabel("Project").selectOption({ label: "Global rules" });
  await expectTexts(listed(page)).toEqual(["Always number migrations by date"]);
});

test("candidates are confirmed and forgotten by keyboard", async () => {
  const box = dashboardSandbox();
  const memories = ["Keep the logo blue", "Invoices go out monthly"].map((text) => ({ text, status: "candidate" }));
  box.run(["import-knowledge", box.write(join(box.home, "knowledge.json"), { version: 2, memories })]);
  const page = await open(box.link());
  await openTab(page, "Review");
  const first = await page.locator(".wording").first().textContent();

  await page.getByRole("button", { name: "Confirm" }).first().press("Enter");
  await expectTexts(page.locator(".wording")).toHaveLength(1);
  // The focus has moved to the next item: its link, Confirm, Edit, Forget.
  for (const key of ["Tab", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByText("Nothing to review").waitFor();
  expect(texts(box)).toEqual([first]);
  expect(texts(box, "candidate")).toEqual([]);
});

test("a summary expands to its messages, a hit opens at its message, and a session is purged", async () => {
  const box = dashboardSandbox({ compaction: { leafTokens: 50 } });
  importSession(box, (work) => {
    for (let step = 1; step <= 6; step++) {
      work.user(`Build step ${step} of the checkout.`).assistant(`Step ${step} is built. ${"It works. ".repeat(20)}`);
    }
    return work
      .user("Why is the total off?")
      .assistant(`${"Looking. ".repeat(300)}The quillwort coupon applies twice.`);
  });
  const page = await open(box.link());
  await openTab(page, "Sessions");
  await page.getByRole("link", { name: /Build step 1/ }).click();
  const closed = page.getByRole("button", { expanded: false, name: /message/ });
  while ((await page.locator(".message").count()) === 0) {
    const shown = await page.locator(".tree li").count();
    await closed.first().click();
    await page.locator(".tree li").nth(shown).waitFor();
  }
  expect(await page.locator(".message").first().innerText()).toContain("Build step 1 of the checkout.");

  await openTab(page, "Sessions");
  await page.getByRole("searchbox").fill("quillwort");
  await page.getByRole("link", { name: /quillwort.*Agent/ }).click();
  await expectTexts(page.locator("[aria-current=true] > .message mark")).toEqual(["quillwort"]);

  await press(page, "Purge session");
  await page.getByText("Claude Code's transcripts").waitFor();
  await press(page, "Cancel");
  expect(box.filesHolding("quillwort")).not.toEqual([]);
  await press(page, "Purge session");
  await press(page, "Erase for good");
  await page.getByText("No sessions yet").waitFor();
  expect(box.filesHolding("quillwort")).toEqual([]);
});

test("stored markup stays text in every view", async () => {
  const markup = `<script>window.ran = true</script><img src=x onerror="window.ran = true">`;
  const box = dashboardSandbox();
  box.run(["store", `Never write ${markup}`]);
  importSession(box, (work) => work.user(`Escape ${markup} in the footer`).assistant("It is escaped."));
  const page = await open(box.link());
  async function expectAsText(locator) {
    await expectTexts(locator).toEqual([expect.stringContaining(markup)]);
    expect(await page.locator("main script, main img").count()).toBe(0);
    expect(await page.evaluate("window.ran")).toBeUndefined();
  }

  await openTab(page, "Memories");
  await page.getByRole("searchbox").fill("script");
  await page.locator("mark").first().waitFor();
  await expectAsText(listed(page));
  await listed(page).click();
  await expectAsText(page.locator(".wording"));
  await openTab(page, "Sessions");
  await page.getByRole("link", { name: /Escape/ }).click();
  await press(page, "2 messages");
  await expectAsText(page.locator(".message.user"));
  await openTab(page, "Next session");
  await expectAsText(page.locator("pre"));
});

test("the next session's text is what the hook then gives, and nothing while paused", async () => {
  const box = dashboardSandbox();
  importSession(box, (work) => work.user("Add sales tax. Use pnpm here, never npm.").assistant("Sales tax is added."));
  const page = await open(box.link());
  await openTab(page, "Next session");
  const previewed = await page.locator("pre").textContent();
  expect(previewed).toMatch(/<learned-insights>.*never npm.*<lcm-summary>/s);
  expect(box.json(["why", box.memories()[0].id]).outcomes.shown).toBe(0);
  expect(contextOf(box.hook(session().start()))).toBe(previewed);

  await press(page, "Pause");
  await page.getByText("Nothing, while lcm is paused").waitFor();
  expect(box.hook(session().start())).toBeUndefined();
  await press(page, "Resume");
  await page.locator("pre").waitFor();

  await openTab(page, "Sessions");
  await press(page, "Purge project");
  await press(page, "Erase for good");
  await page.getByText("No sessions yet").waitFor();
  expect(box.filesHolding("never npm")).toEqual([]);
});
