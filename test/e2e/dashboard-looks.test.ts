import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { session } from "../support/payloads.ts";
import { accessibilityViolations, dashboardSandbox, expectTexts, openTab, press, useBrowser } from "./browser.ts";
import { liveThroughHistory, SHOP } from "./shop-history.ts";

const open = useBrowser();

const DESK = { width: 1280, height: 860 };
const PHONE = { width: 360, height: 740 };

async function shopDashboard() {
  const box = dashboardSandbox();
  box.run(["install"]);
  liveThroughHistory(box);
  box.write(`${box.home}/more.json`, { version: 2, memories: [{ text: "Keep the logo blue", status: "candidate" }] });
  box.run(["import-knowledge", `${box.home}/more.json`, "--project", SHOP]);
  box.run(["store", "--project", "/home/dev/blog", "Never edit files in public/."]);
  box.hook(session(undefined, { cwd: SHOP }).start(), { env: { CLAUDE_PROJECT_DIR: SHOP } });
  box.run(["doctor", "--fix"]);
  return open(box.link("--project", SHOP).replace(/#.*/, ""), { viewport: DESK });
}

test("every view passes axe in light and dark, and fits a phone", async () => {
  const page = await shopDashboard();
  async function inspect(view, landmark) {
    await landmark.first().waitFor();
    for (const [colorScheme, viewport] of [
      ["light", PHONE],
      ["dark", DESK],
    ]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize(viewport);
      expect(await accessibilityViolations(page), `${view}, ${colorScheme}`).toEqual([]);
      expect(await page.evaluate("document.documentElement.scrollWidth"), view).toBeLessThanOrEqual(viewport.width);
    }
  }

  await page.getByText(/checks? passed/).click();
  await inspect("overview", page.getByRole("list", { name: "Learned lately" }));
  await expectTexts(page.getByRole("list", { name: "What it stopped" }).locator(".times")).toEqual(["4×", "2×", "1×"]);
  await expectTexts(page.getByRole("list", { name: "Fixes that worked again" }).locator(".times")).toEqual([
    "5×",
    "3×",
    "1×",
  ]);

  await openTab(page, "Memories");
  await page.getByRole("searchbox").fill("pnpm");
  await inspect("memories", page.locator("mark"));
  await page.getByRole("link", { name: /never npm/ }).click();
  await inspect("a memory", page.getByText("Where it came from"));
  await press(page, "Edit");
  await inspect("a dialog", page.getByRole("dialog"));
  await press(page, "Cancel");
  await press(page, "Forget");
  await inspect("a notice", page.getByRole("button", { name: "Undo" }));

  await openTab(page, "Review");
  await inspect("review", page.getByRole("button", { name: "Confirm" }));
  await openTab(page, "Sessions");
  await inspect("sessions", page.getByRole("list", { name: "Sessions" }));
  await page.getByRole("searchbox").fill("pytest");
  await inspect("hits", page.locator("mark"));
  await page
    .getByRole("link", { name: /Tool call/ })
    .first()
    .click();
  await inspect("a session", page.locator(".message mark"));
  await page.getByLabel("Project").selectOption({ label: "shop" });
  await openTab(page, "Next session");
  await inspect("next session", page.locator("pre"));
  await page.getByLabel("Project").selectOption({ label: "Global rules" });
  await inspect("an empty state", page.getByText("No global rules yet"));
});

// The manual's picture. AGENTS.md has the command that saves it.
test("the overview of an invented shop names nothing of this machine", async () => {
  const page = await shopDashboard();
  for (const text of ["All is well", "What it stopped", "Reflection", "for your review"])
    await page.getByText(text).first().waitFor();
  expect(await page.locator("body").innerText()).not.toContain(tmpdir());
  await page.screenshot({ path: process.env.LCM_TEST_PICTURE, fullPage: true });
});
