import { availableParallelism } from "node:os";

export default {
  roots: ["tests_wasm"],
  transform: {},
  globalSetup: "./tests_wasm/support/global_setup.js",
  // The work is done by child processes, so the tests of one file at a time run side by side.
  maxWorkers: 1,
  maxConcurrency: Number(process.env.CLAUSE_JOBS ?? availableParallelism()),
  testTimeout: 660_000,
};
