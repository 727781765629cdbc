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
  await page.getByText("Nothing learned yet").waitFor();
  expect(page.url()).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/ui\/#\/all$/);
  await page.reload();
  await page.getByText("Nothing learned yet").waitFor();

  for (const address of [link, page.url(), new URL(link).origin]) {
    const stranger = await open(address);
    await stranger.getByText("Run lcm ui in a terminal").waitFor();
    expect(await stranger.locator("script").count()).toBe(0);
  }

  await page.goto(new URL(link).origin);
  await page.getByText("Nothing learned yet").waitFor();
});

test("when the daemon restarts, a tab keeps its project and what was typed", async () => {
  const box = dashboardSandbox();
  box.run(["store", "Never deploy on Fridays"], { cwd: box.folder("other") });
  const link = box.link("--project", box.project);
  const page = await open(link);
  await openTab(page, "Memories");
  const address = page.url();
  await press(page, "Add memory");
  await page.getByLabel("Wording").fill("Always squash migrations");
  box.run(["daemon", "stop"]);
  await press(page, "Add");
  await page.getByRole("dialog").getByText("has stopped").waitFor();

  box.configure({ daemon: { port: Number(new URL(link).port) } });
  async function signIn(folder) {
    const tab = await page.context().newPage();
    await tab.goto(box.link("--project", folder), { waitUntil: "commit" });
    await tab.getByRole("navigation", { name: "Views" }).waitFor();
    await tab.close();
  }
  await signIn(box.folder("other"));
  await press(page, "Add");
  await page.getByRole("dialog").getByText("no data for this project").waitFor();
  expect(page.url()).toBe(address);
  await signIn(box.project);
  await press(page, "Add");
  await waitForNotice(page, "Stored");
  expect(texts(box)).toEqual(["Always squash migrations"]);
});

test("memories are added, searched, edited, pinned, lifted, exported and forgotten", async () => {
  const box = dashboardSandbox();
  box.run(["store", "Always squash migrations before a release"]);
  const page = await open(box.link("--project", box.project));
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
  await waitForNotice(page, "still holds in every project");
  await page.getByText("No memories match").waitFor();
  expect(box.json(["export"]).memories).toMatchObject([{ text: "Never deploy on Fridays" }]);
  await page.getByLabel("Status").selectOption("forgotten");
  await listed(page).click();
  await press(page, "Restore");
  await waitForNotice(page, "Restored");
  expect(box.json(["export"]).memories).toHaveLength(2);

  await page.getByLabel("Project").selectOption({ label: "Global rules" });
  await expectTexts(listed(page)).toEqual(["Always number migrations by date"]);
});

test("the review queue is walked, answered and undone by keyboard", async () => {
  const box = dashboardSandbox();
  const memories = ["Keep the logo blue", "Invoices go out monthly"].map((text) => ({ text, status: "candidate" }));
  box.run(["import-knowledge", box.write(join(box.home, "knowledge.json"), { version: 2, memories })]);
  const page = await open(box.link());
  await page.getByRole("link", { name: "2 things wait for your review" }).press("Enter");
  const waiting = page.locator(".review .wording");
  await expectTexts(waiting).toHaveLength(2);
  const [first, second] = await waiting.allTextContents();
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await type("ArrowDown", "ArrowDown", "Enter");
  await expectTexts(page.locator(".detail .wording")).toEqual([second]);
  await type("Escape");
  await page.locator(".detail").waitFor({ state: "detached" });
  await type("ArrowUp", "Tab", "Enter");
  await expectTexts(waiting).toEqual([second]);
  await type("Tab", "Tab", "Enter");
  await waitForNotice(page, new RegExp(`Forgot.*${second}`));
  await page.getByText("Nothing to review").waitFor();
  await type("u");
  await expectTexts(waiting).toEqual([second]);
  expect([texts(box), texts(box, "candidate")]).toEqual([[first], [second]]);
});

test("a hit and a memory's source open with their words on screen, Back returns, and a session is purged", async () => {
  const box = dashboardSandbox();
  importSession(box, (work) => {
    for (let step = 1; step <= 80; step++) {
      work.user(step === 40 ? "Never push to main." : `Build step ${step}.`).assistant(`Step ${step} is built.`);
    }
    return work.user("Why is it off?").assistant(`${"Looking.\n".repeat(300)}The quillwort coupon applies twice.`);
  });
  const page = await open(box.link());
  async function expectOnScreen(words) {
    const mark = page.locator(".message[aria-current=true] mark");
    await expectTexts(mark).toEqual([expect.stringContaining(words)]);
    expect((await mark.boundingBox()).y).toSatisfy((y) => y > 0 && y < page.viewportSize().height);
  }
  await page.getByRole("link", { name: /Never push to main/ }).click();
  await page.getByRole("link", { name: /^session/ }).click();
  await expectOnScreen("Never push to main");
  expect(await page.getByRole("list", { name: "Messages" }).innerText()).toMatch(/Step 39 is.*Step 40 is/s);
  await press(page, "Earlier messages");
  await page.getByText("Step 1 is built.", { exact: true }).waitFor();
  await press(page, "Back");
  await page.getByText("Where it came from").waitFor();

  await openTab(page, "Sessions");
  await page.getByRole("searchbox").fill("built");
  const farHit = page.getByRole("list", { name: "Hits" }).getByRole("link").nth(28);
  await farHit.scrollIntoViewIfNeeded();
  const place = await farHit.boundingBox();
  await farHit.click();
  await page.getByRole("list", { name: "Messages" }).waitFor();
  await page.goBack();
  await farHit.and(page.locator(":focus")).waitFor();
  expect(await farHit.boundingBox()).toEqual(place);

  await page.getByRole("searchbox").fill("quillwort");
  await page.getByRole("link", { name: /quillwort.*Agent/ }).click();
  await expectOnScreen("quillwort");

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
  const page = await open(box.link("--project", box.project));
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
  await expectAsText(page.locator(".message.user"));
  await openTab(page, "Next session");
  await expectAsText(page.locator("pre"));
});

test("the next session's text is what the hook then gives, and nothing while paused", async () => {
  const box = dashboardSandbox();
  importSession(box, (work) => work.user("Add sales tax. Use pnpm here, never npm.").assistant("Sales tax is added."));
  const page = await open(box.link("--project", box.project));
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
  await page.getByRole("dialog").getByText(box.project).waitFor();
  await press(page, "Erase for good");
  await page.getByText("No sessions yet").waitFor();
  expect(box.filesHolding("never npm")).toEqual([]);
});
