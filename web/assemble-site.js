// The last step of scripts/build-web: bundles the folders that it has copied into the static site.
//
//   node assemble-site.js COPIES SITE

import { createHash } from "node:crypto";
import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "vite";

const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' blob:; base-uri 'none'";

const [copies, site] = process.argv.slice(2).map((path) => resolve(path));
const [page, api] = ["page/index.html", "page/api.js"].map((path) => join(copies, path));

const policy = `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />`;
writeFileSync(page, readFileSync(page, "utf8").replace("<title>", `${policy}\n    $&`));
writeFileSync(api, 'export * from "../site/api.js";\n');
await build({
  root: join(copies, "page"),
  base: "./",
  configFile: false,
  logLevel: "error",
  worker: { format: "es" },
  build: {
    outDir: site,
    target: "es2022",
    // The policy allows no data: addresses.
    assetsInlineLimit: 0,
    rollupOptions: {
      // The tests set up their games through api.js, as they do through the server's routes.
      input: { page, api },
      preserveEntrySignatures: "exports-only",
      output: { entryFileNames: ({ name }) => (name === "api" ? "api.js" : "assets/[name]-[hash].js") },
    },
  },
});

process.chdir(site);
const paths = readdirSync(".", { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));
const files = paths.filter((path) => statSync(path).isFile()).sort();
const name = files.reduce((hash, path) => hash.update(readFileSync(path)), createHash("sha256")).digest("hex");
const contents = JSON.stringify({ name, files: files.map((path) => path.replace(/^index\.html$/, "./")) });
const worker = readFileSync(join(copies, "site/offline.js"), "utf8");
// A service worker serves only its own folder.
writeFileSync("offline.js", worker.replace(/^const BUILD = .*$/m, `const BUILD = ${contents};`));
