// The packed package in a page, on hosting with no shared memory.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "vite";
import { inBrowser, sees } from "../browser/harness.js";
import { FileServer, install, servePackage } from "../built.js";

inBrowser("the package in a page", (world) => {
  test("the manual's front end, built with Vite, plays a game", async (context) => {
    const root = install();
    context.after(() => rmSync(root, { recursive: true }));
    const manual = readFileSync(new URL("../../../docs/web.md", import.meta.url), "utf8");
    writeFileSync(join(root, "index.html"), manual.match(/```html\n(.*?)```/s)[1]);
    await build({ root, base: "./", logLevel: "error" });
    const host = await new FileServer(join(root, "dist")).start();
    context.after(() => host.remove());

    const page = await world.visit(`${host.origin}/`);
    await page.evaluate(() => setInterval(() => document.querySelector("button:last-child")?.click(), 20));
    await sees(page, "Game over. The winner: white.");
    assert.equal((await page.locator("#board").textContent()).split("●").length - 1, 8);
  });

  test("with no bundler, a search hears of stop and ponderhit, and is otherwise not cut short", async (context) => {
    const root = install();
    context.after(() => rmSync(root, { recursive: true }));
    const host = await servePackage(root);
    context.after(() => host.remove());
    const page = await world.visit(`${host.origin}/`);
    const results = await page.evaluate(async () => {
      const engine = new (await import("./src/browser.js")).Engine();
      const stop = new AbortController();
      const onProgress = ({ nodes }) => nodes > 100_000 && stop.abort();
      const stopped = await engine.search("standard", { signal: stop.signal, onProgress });
      const whole = await engine.search("standard", { nodes: 300_000 });
      const pondering = engine.send("go ponder movetime 50");
      setTimeout(() => engine.send("ponderhit"), 200);
      return [crossOriginIsolated, Boolean(stopped.bestMove), whole.nodes, (await pondering).at(-1).split(" ")[0]];
    });
    assert.deepEqual(results, [false, true, 300_000, "bestmove"]);
  });
});
