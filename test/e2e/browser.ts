import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { sandbox } from "../support/sandbox.ts";

const LOCK_BUDGET_MS = 60_000;

function chromiumPath() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const path = process.env.LCM_TEST_CHROMIUM ?? onPath.find((file) => existsSync(file));
  if (!path) throw new Error("These tests need Chromium. Put `chromium` on PATH, or set LCM_TEST_CHROMIUM.");
  return path;
}

/** A sandbox whose daemon takes a free port, and is stopped when the test ends. */
export function dashboardSandbox(config = {}) {
  const box = sandbox();
  box.configure({ ...config, daemon: { port: 0 } });
  onTestFinished(() => void box.run(["daemon", "stop"]));
  return { ...box, link: (...args) => box.run(["ui", ...args]).trim() };
}

/** Starts one browser for a file's tests. Returns a function that opens a link in a fresh profile. */
export function useBrowser() {
  let browser: Awaited<ReturnType<typeof chromium.launch>>;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: chromiumPath() });
  });
  afterAll(() => browser?.close());

  return async (link, options = {}) => {
    const context = await browser.newContext({ viewport: { width: 1280, height: 860 }, timezoneId: "UTC", ...options });
    context.setDefaultTimeout(LOCK_BUDGET_MS);
    const page = await context.newPage();
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && complaints.push(message.text()));
    onTestFinished(async () => {
      await context.close();
      expect(complaints).toEqual([]);
    });
    await page.goto(link, { waitUntil: "commit" });
    return page;
  };
}

export const openTab = (page, name) =>
  page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).click();

export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

export const waitForNotice = (page, text) => page.getByRole("status").getByText(text).waitFor();

export const expectTexts = (locator) => expect.poll(() => locator.allTextContents(), { timeout: LOCK_BUDGET_MS });

/** What axe finds wrong with the page as it stands, however slight. */
export async function accessibilityViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
