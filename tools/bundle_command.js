// Makes the package's `clause` command of dist/js/node/cli.js. Node starts one CommonJS file sooner than many ES modules.
import { build } from "vite";
import { inProject } from "./targets/paths.js";

/** CommonJS has its own `require`, and loading node:module brings much else with it. */
const ownRequire = {
  name: "own-require",
  enforce: "pre",
  resolveId: (id) => (id === "node:module" ? "\0own-require" : null),
  load: (id) => (id === "\0own-require" ? "export const createRequire = () => require;" : null),
};

await build({
  plugins: [ownRequire],
  configFile: false,
  logLevel: "error",
  publicDir: false,
  build: {
    ssr: inProject("dist/js/node/cli.js"),
    outDir: inProject("dist/js/node"),
    emptyOutDir: false,
    target: "node20",
    rolldownOptions: { output: { format: "cjs", entryFileNames: "cli.cjs" } },
  },
});
