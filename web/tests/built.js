// What scripts/build-web has made, and a plain file server for it.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const BUILT = join(
  process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url)),
  "web",
);

const MEDIA_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const SUB_FOLDER = "/games/abalone";

/** Installs the packed package in an empty folder, and returns that. */
export function install() {
  const folder = mkdtempSync(join(tmpdir(), "sumito-npm-"));
  const packed = readdirSync(BUILT).find((name) => name.endsWith(".tgz"));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", join(BUILT, packed)], { cwd: folder });
  return folder;
}

/** Serves the installed package as it is, with an empty page beside it that may import `./src/browser.js`. */
export function servePackage(installation) {
  const folder = join(installation, "node_modules/sumito");
  writeFileSync(join(folder, "index.html"), "<!doctype html>");
  return new FileServer(folder).start();
}

/** Serves a folder's files under a sub-folder, with no header but their type. It does not know WebAssembly's. */
export class FileServer {
  constructor(folder = join(BUILT, "site")) {
    this.server = createServer((request, response) => {
      const path = new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html");
      try {
        const content = readFileSync(join(folder, path.startsWith(SUB_FOLDER) ? path.slice(SUB_FOLDER.length) : ""));
        response.writeHead(200, { "Content-Type": MEDIA_TYPES[extname(path)] ?? "application/octet-stream" });
        response.end(content);
      } catch {
        response.writeHead(404).end();
      }
    });
  }

  async start(port = 0) {
    await once(this.server.listen(port, "127.0.0.1"), "listening");
    this.port = this.server.address().port;
    this.origin = `http://127.0.0.1:${this.port}${SUB_FOLDER}`;
    return this;
  }

  async remove() {
    this.server.closeAllConnections();
    await new Promise((done) => this.server.close(done));
  }
}
