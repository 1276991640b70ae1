// Plays 50 games between people at once, and reports how long a move takes to reach the other side, and the memory.
// With CHROMIUM set, it then times moves from one real browser to another while those games stay open.
// Last, it times a review. Linux only.
//
//   SUMITO=target/release/sumito CHROMIUM=$(which chromium) node web/tests/board-benchmark.js

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { SUMITO, Server, movesOf } from "./server.js";

const [GAMES, PLIES, THOUGHT_MS, REVIEWED_PLIES] = [50, 60, 200, 100];

/**
 * @param {string} title
 * @param {number[]} times
 */
function report(title, times) {
  const at = (/** @type {number} */ share) =>
    times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1].toFixed(1);
  console.log(
    `${title}: median ${at(0.5)} ms, 99th percentile ${at(0.99)} ms, worst ${at(1)} ms, over ${times.length} moves`,
  );
}

/**
 * The peak resident MiB of a process and its children.
 * @param {string} pid
 * @returns {number}
 */
function peakMemory(pid) {
  const own = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
  const children = readdirSync(`/proc/${pid}/task`).flatMap((task) =>
    readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").split(" "),
  );
  return children.filter(Boolean).reduce((sum, child) => sum + peakMemory(child), own);
}

/** @param {Server} server */
async function playOne(server) {
  const { host, guest } = await server.pair({ start: "belgian-daisy" });
  const times = [];
  let game = await guest.until("game");
  for (let ply = 0; ply < PLIES && !game.result; ply++) {
    await sleep(2 * THOUGHT_MS * Math.random());
    const [mover, other] = ply % 2 ? [guest, host] : [host, guest];
    const sent = performance.now();
    mover.send({ type: "move", at: ply, move: game.now.legal[Math.floor(Math.random() * game.now.legal.length)].move });
    game = await other.until("game", (seen) => movesOf(seen).length > ply);
    times.push(performance.now() - sent);
  }
  return times;
}

/** @param {Server} server */
async function playInBrowsers(server) {
  const { id, token, invitation } = await server.pair({ start: "belgian-daisy" });
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  const pages = [await browser.newPage(), await browser.newPage()];
  for (const [nth, page] of pages.entries()) {
    await page.goto(`${server.origin}/#game=${id}&seat=${[token, invitation][nth]}`);
    await page.getByRole("tab", { name: "Legal moves" }).click();
  }
  const times = [];
  for (let ply = 0; ply < 30; ply++) {
    await sleep(400);
    const drawn = pages[1 - (ply % 2)].locator(".board").evaluate(
      (board) =>
        new Promise((done) =>
          new MutationObserver(() => requestAnimationFrame(() => done(Date.now()))).observe(board, {
            attributeFilter: ["data-fen"],
          }),
        ),
    );
    await sleep(100);
    for (let skipped = 0; skipped < ply; skipped++)
      await pages[ply % 2].getByRole("button", { name: "Next", exact: true }).dispatchEvent("click");
    const pressed = await pages[ply % 2]
      .getByRole("button", { name: "Play this move" })
      .evaluate((/** @type {HTMLElement} */ control) => [Date.now(), control.click()][0]);
    times.push(Number(await drawn) - Number(pressed));
  }
  await browser.close();
  return times;
}

/** @param {Server} server */
async function review(server) {
  // A weak level's game has marks to find. It is played again until it is long enough.
  let moves = [];
  for (let seed = 1; moves.length < REVIEWED_PLIES; seed++) moves = weakGame(seed);
  const { id, token } = await server.create({ mode: "analysis", start: `[Variant "belgian"]\n${moves.join(" ")} *` });
  const seat = await server.join(id, token);
  await seat.until("game");
  const began = performance.now();
  seat.send({ type: "review" });
  await seat.until("game", ({ review }) => review?.judged.some(({ mark }) => mark));
  const first = performance.now() - began;
  const { review } = await seat.until("game", ({ review }) => !review.running);
  const [whole, marks] = [performance.now() - began, review.judged.filter(({ mark }) => mark).length];
  console.log(
    `a review of ${review.done} plies: first marks in ${first.toFixed(0)} ms, all ${marks} in ${whole.toFixed(0)} ms`,
  );
}

/** @param {number} seed */
function weakGame(seed) {
  const moves = [];
  while (moves.length < REVIEWED_PLIES) {
    // Now and then both sides blunder.
    const options = `setoption name Level value ${moves.length % 15 === 14 ? 1 : 6}\nsetoption name Seed value ${seed}`;
    const input = `${options}\nposition layout belgian-daisy moves ${moves.join(" ")}\ngo depth 9\n`;
    const [, move] = /bestmove (\w+)/.exec(execFileSync(SUMITO, { input, encoding: "utf8" })) ?? [];
    if (!move) break;
    moves.push(move);
  }
  return moves;
}

const server = await new Server().start();
try {
  report(`${GAMES} games at once`, (await Promise.all(Array.from({ length: GAMES }, () => playOne(server)))).flat());
  console.log(`peak memory of the server and its engines: ${peakMemory(String(server.child?.pid)).toFixed(0)} MiB`);
  if (process.env.CHROMIUM) report("from a click to the other browser's next frame", await playInBrowsers(server));
  await review(server);
} finally {
  await server.remove();
}
