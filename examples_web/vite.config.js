// Builds the playground, its embed and the examples into dist/playground, a static site for any path.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL(".", import.meta.url));
const outDir = join(root, "../dist/playground");
const NOTICES = "NOTICES.txt";
const PAGES = ["index", "frame", "embedding", "fireflies", "auction"];
/** Vite lists only the packages that give it modules, and so not those that a style sheet names in url(). */
const FONTS = ["@fontsource-variable/inter", "@fontsource-variable/jetbrains-mono"];

/** A package's notice, laid out as Vite's are. */
function noticeOf(name) {
  const read = (file) => readFileSync(join(root, "../node_modules", name, file), "utf8");
  const { version, license } = JSON.parse(read("package.json"));
  return `## ${name} - ${version} (${license})\n\n${read("LICENSE").trim()}\n`;
}

/** Puts the runtime's licence notices before those that Vite has written, and the fonts' after them. */
const notices = {
  name: "notices",
  writeBundle() {
    const parts = [join(root, "../dist/web"), outDir].map((folder) => readFileSync(join(folder, NOTICES)));
    writeFileSync(join(outDir, NOTICES), [...parts, ...FONTS.map(noticeOf)].join("\n"));
  },
};

/** Writes the service worker, with the list of what it keeps. */
const offline = {
  name: "offline",
  writeBundle() {
    const files = readdirSync(outDir, { recursive: true })
      .filter((name) => statSync(join(outDir, name)).isFile() && name !== NOTICES)
      .sort();
    const hash = createHash("sha256");
    for (const name of files) hash.update(name).update(readFileSync(join(outDir, name)));
    const constants = `const RELEASE = "${hash.digest("hex")}";\nconst FILES = ${JSON.stringify(["./", ...files])};\n`;
    const script = readFileSync(join(root, "playground/service_worker.js"), "utf8");
    writeFileSync(join(outDir, "service_worker.js"), constants + script);
  },
};

export default {
  root,
  base: "./",
  appType: "mpa",
  logLevel: "warn",
  plugins: [notices, offline],
  worker: { format: "es" },
  preview: { host: "127.0.0.1" },
  build: {
    outDir,
    emptyOutDir: true,
    license: { fileName: NOTICES },
    // The pages' security policy allows no data: URLs for fetch.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    rolldownOptions: { input: PAGES.map((page) => join(root, `${page}.html`)) },
  },
};
