import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/e2e/**"],
    globalSetup: "test/build-once.ts",
    setupFiles: "test/support/scratch-home.ts",
    // See test/support/host.ts. The stress trials and the tests with a real client always start real processes.
    provide: { useHost: !process.env.REAL_PROCESSES },
    // Test files share a worker, so that it loads the source and starts its host only once.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    maxWorkers: "100%",
    // Some tests start dozens of real processes, and CI machines are small.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
