import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** Suites that need a real host, a browser, a server or other tools live in `test/external/<name>`. */
const external = (name: string) => ({
  test: {
    name,
    include: [`test/external/${name}/**/*.test.ts`],
    env: { GRAVITAS_TEST_COLD: "1" },
    testTimeout: 180_000,
    hookTimeout: 600_000,
  },
});

export default defineConfig({
  test: {
    // Some tests wait for a timeout, and one more worker keeps the cores busy meanwhile.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        test: {
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: ["test/external/**", "test/fixtures/**"],
          // No test replaces a module, so a worker keeps what it has loaded from one file to the next.
          isolate: false,
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      external("hosts"),
      external("browser"),
      external("team"),
      external("linters"),
      external("runners"),
    ],
  },
});
