// Measures what scripts/build-web has made, beside the native program.
//
//   SUMITO=target/release/sumito CHROMIUM=$(which chromium) node web/tests/web-benchmark.js

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import { BUILT, FileServer, install, servePackage } from "./built.js";
import { SUMITO } from "./server.js";

const [BENCH_RUNS, STOPS, VISITS, GAMES] = [9, 30, 9, 300];
const MEBIBYTE = 2 ** 20;

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const spread = (times) => `median ${median(times).toFixed(1)} ms, worst ${Math.max(...times).toFixed(1)} ms`;

function reportDownload() {
  const files = readdirSync(join(BUILT, "site"), { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
  const sizes = files.map((file) => gzipSync(readFileSync(join(file.parentPath, file.name))).length);
  console.log(`the site: ${(sizes.reduce((sum, size) => sum + size) / 1e6).toFixed(2)} MB under gzip`);
}

/** Each host runs `bench` in turn, so that all meet the same load. */
async function reportSpeeds(hosts) {
  const runs = Object.fromEntries(Object.keys(hosts).map((name) => [name, []]));
  for (let run = 0; run < BENCH_RUNS; run++)
    for (const [name, bench] of Object.entries(hosts)) runs[name].push(/(\d+) nodes (\d+) nps/.exec(await bench()));
  const speed = (name) => median(runs[name].map(([, , nps]) => Number(nps)));
  for (const name in hosts) {
    const counts = [...new Set(runs[name].map(([, nodes]) => nodes))];
    const share = ((100 * speed(name)) / speed("native")).toFixed(0);
    console.log(`bench, ${name}: ${counts} nodes, ${(speed(name) / 1e6).toFixed(2)} million a second, ${share}%`);
  }
}

/** This runs in a page too, so it uses nothing from around it. */
async function timeStops(count) {
  const times = [];
  while (times.length < count) {
    const stop = new AbortController();
    const search = globalThis.engine.search("belgian-daisy", { signal: stop.signal });
    await new Promise((done) => setTimeout(done, 100 + times.length));
    const asked = performance.now();
    stop.abort();
    await search;
    times.push(performance.now() - asked);
  }
  return times;
}

/** From the first request of a browser with no cache to the computer's first move, with each click made at once. */
async function timeFirstMove(browser, origin) {
  const page = await browser.newPage();
  await page.addInitScript(() => {
    const clicks = ["White", "Start the game"];
    globalThis.firstMove = new Promise((done) =>
      new MutationObserver(() => {
        if (document.querySelector(".move-list button")) done(performance.now());
        const find = (words) => [...document.querySelectorAll("label, button")].find((it) => it.textContent === words);
        while (clicks.length && find(clicks[0])) find(clicks.shift()).click();
      }).observe(document, { childList: true, subtree: true }),
    );
  });
  await page.goto(`${origin}/`);
  const time = await page.evaluate(() => globalThis.firstMove);
  await page.close();
  return time;
}

async function reportMemory(engine) {
  const sizes = [];
  for (let nth = 1; nth <= GAMES; nth++) {
    const game = { start: "belgian-daisy", moves: [] };
    await engine.newGame();
    while (game.moves.length < 150 && !(await engine.outcome(game)))
      game.moves.push((await engine.search(game, { nodes: 200 + nth })).bestMove);
    if (nth % 50 === 0) sizes.push((process.memoryUsage.rss() / MEBIBYTE).toFixed(0));
  }
  console.log(`resident MiB of Node and its worker after every 50th of ${GAMES} games: ${sizes.join(", ")}`);
}

const [folder, site] = [install(), await new FileServer().start()];
const host = await servePackage(folder);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
try {
  reportDownload();
  // The browser itself must have finished starting.
  await (await browser.newPage()).waitForTimeout(2000);
  const visits = [];
  while (visits.length < VISITS) visits.push(await timeFirstMove(browser, site.origin));
  console.log(`from opening the site to the computer's first move: ${spread(visits)}`);

  const { Engine } = await import(pathToFileURL(join(folder, "node_modules/sumito/src/node.js")));
  const [engine, page] = [(globalThis.engine = new Engine()), await browser.newPage()];
  await page.goto(`${host.origin}/`);
  await page.evaluate(async () => (globalThis.engine = new (await import("./src/browser.js")).Engine()));
  await reportSpeeds({
    native: () => execFileSync(SUMITO, { input: "bench\n", encoding: "utf8" }),
    Node: async () => (await engine.send("bench")).at(-1),
    Chromium: () => page.evaluate(async () => (await globalThis.engine.send("bench")).at(-1)),
  });
  console.log(`from stop to bestmove, Node: ${spread(await timeStops(STOPS))}`);
  console.log(`from stop to bestmove, Chromium: ${spread(await page.evaluate(timeStops, STOPS))}`);
  await reportMemory(engine);
} finally {
  await Promise.all([browser.close(), site.remove(), host.remove()]);
  rmSync(folder, { recursive: true });
}
