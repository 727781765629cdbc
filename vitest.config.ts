import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/e2e/**"],
    globalSetup: "test/build-once.ts",
    setupFiles: "test/support/scratch-home.ts",
    // Hooks have deadlines of their own, so CI leaves them a core.
    maxWorkers: process.env.CI ? "50%" : "100%",
    // Most tests start real processes, and CI machines are small.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
