// What release 0.1.0 of the board's server promised: its routes, its socket's messages, their keys, and its saved games.
// Later releases may add to these. `SUMITO=PATH node --test` runs it against any build, that release included.

import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, test } from "node:test";
import { Server } from "./server.js";

const NUMBER = Symbol("a number");
const TEXT = Symbol("text");

/** Asserts that `value` has all that `wanted` has. It may have more keys. */
function has(value, wanted, path = "it") {
  if (wanted === NUMBER || wanted === TEXT) assert.equal(typeof value, wanted === TEXT ? "string" : "number", path);
  else if (wanted === null || typeof wanted !== "object") assert.equal(value, wanted, path);
  else {
    if (Array.isArray(wanted)) assert.equal(value?.length, wanted.length, `the length of ${path}`);
    for (const [key, part] of Object.entries(wanted)) has(value?.[key], part, `${path}.${key}`);
  }
}

const STANDARD = "sssss/ssssss/2sss2/8/9/8/2SSS2/SSSSSS/SSSSS 0 0 b 0 1";
const AFTER_A1B2 = "sssss/ssssss/2sss2/8/9/3S4/2SSS2/SSSSSS/1SSSS 0 0 w 1 1";
const A1B2 = {
  move: "a1b2",
  marbles: ["a1", "b2", "c3"],
  direction: "NE",
  kind: "inline",
  pushed: [],
  ejected: null,
  fen: AFTER_A1B2,
};

const moves = (game) => game.history.map(({ move }) => move).join(" ");
const reaches = (seat, wanted) => seat.until("game", (game) => moves(game) === wanted);

describe("the board's first release", { timeout: 120_000 }, () => {
  let server;
  beforeEach(async () => (server = await new Server().start()));
  afterEach(() => server.remove());

  const json = async (path, options) => (await server.fetch(path, options)).json();
  const text = async (path) => (await server.fetch(path)).text();
  async function sit(settings) {
    const { id, token } = await server.create(settings);
    return Object.assign(await server.join(id, token), { id });
  }
  function restore(name) {
    const id = "1".repeat(32);
    copyFileSync(new URL(`../../tests/data/${name}`, import.meta.url), join(server.data, "games", `${id}.json`));
    return id;
  }

  test("the routes", async () => {
    assert.match(server.link, /^http:\/\/127\.0\.0\.1:\d+\/#host=[0-9a-f]{32}$/);
    has((await json("layouts"))[0], { name: "standard", fen: STANDARD });
    const body = '[Black "Ann"]\n[Variant "standard"]\n1. a1b2 *\n\n[Variant "standard"]\n1. a1a9 *\n';
    has(await json("read", { method: "POST", body }), [
      { apgn: TEXT, names: ["Ann", "White"], plies: 1, fen: AFTER_A1B2 },
      { error: TEXT },
    ]);
    has(await json("read?from=moves&start=standard", { method: "POST", body: "a1b2" }), [{ fen: AFTER_A1B2 }]);
    has(await json("read?side=white", { method: "POST", body: "0a1_0i9" }), [{ fen: "4s/6/7/8/9/8/7/6/S4 0 0 w 0 1" }]);

    const start = '[Variant "standard"]\n1. a1b2 i5h5 *';
    const { id, token } = await server.create({ mode: "computer", start, level: 3, name: "Ann" });
    const names = ["Ann", "Sumito, level 3"];
    has(await json("games"), [
      { id, token, mode: "computer", names, plies: 2, fen: TEXT, ending: null, updated: NUMBER },
    ]);
    assert.equal(await text(`games/${id}/file?format=moves&notation=nacre`), "a1d4 i5f5\n");
    assert.equal(await text(`games/${id}/file?format=fen&ply=1`), `${AFTER_A1B2}\n`);
    assert.match(await text(`games/${id}/file?format=apgn`), /\[Black "Ann"\][^]*1\. a1b2 i5h5 \*/);
    assert.match(await text(`games/${id}/file?format=abalone95&black=%23ff0000&white=%2300ff00`), /^255\n65280\n/);
    assert.equal((await server.fetch(`games/${id}/file?format=none`)).status, 400);
    assert.equal((await server.fetch(`games/${id}`, { method: "DELETE" })).status, 200);
  });

  test("a game's keys, and what players say to each other", async () => {
    const { host, guest } = await server.pair({ name: "Ann", clock: { base: 60_000, increment: 2000 } });
    guest.send({ type: "name", name: "Bob" });
    guest.send({ type: "chat", text: "Hello" });
    await host.until("game", (game) => game.chat.length);
    host.send({ type: "move", ply: 0, move: "a1b2" });
    host.send({ type: "undo" });
    const game = await host.until("game", (game) => game.takeback);
    has(game, {
      role: "host",
      mode: "remote",
      players: [
        { name: "Ann", mine: true, present: true },
        { name: "Bob", mine: false, present: true },
      ],
      watchers: 0,
      start: STANDARD,
      history: [A1B2],
      now: { fen: AFTER_A1B2, turn: "white", ending: null },
      ending: null,
      clocks: [60_000, 60_000],
      clock_running: false,
      thinking: false,
      paused: false,
      can_redo: false,
      side_line: false,
      takeback: "black",
      help: false,
      chat: [{ side: "white", text: "Hello" }],
      colors: null,
      trouble: null,
      invitation: TEXT,
      outside_origin: null,
    });
    assert.equal(game.now.legal.length, 44);
    host.send({ type: "view", ply: 0 });
    const { situation } = await host.until("position");
    has(situation, { fen: STANDARD, turn: "black", ending: null });
    has(
      situation.legal.find(({ move }) => move === "a1b2"),
      A1B2,
    );
    guest.send({ type: "answer_takeback", accept: true });
    await reaches(host, "");
    host.send({ type: "resign" });
    has(await guest.until("game", (game) => game.ending), { ending: { winner: "white", reason: "resignation" } });
    has(await host.refusalOf({ type: "resign" }), TEXT);
    host.send({ type: "no such message" });
    has(await host.until("refused"), { message: TEXT });
  });

  test("the engine's answers", async () => {
    const seat = await sit({ mode: "analysis", start: '[Variant "standard"]\n1. a1b2 *' });
    seat.send({ type: "analyse", id: 7, ply: 0, graph: [1] });
    const scores = await seat.until("scores");
    has(
      [scores.id, scores.moves.length, scores.moves.find(({ move }) => move === "a1b2")],
      [7, 44, { ...A1B2, score: { cp: NUMBER } }],
    );
    has(await seat.until("point"), { id: 7, ply: 1, score: { cp: NUMBER } });
    const line = await seat.until("line", ({ rank }) => rank === 3);
    has([line, line.pv[0]], [{ id: 7, depth: NUMBER, score: { cp: NUMBER } }, TEXT]);
    seat.send({ type: "stop_analysis" });
    seat.send({ type: "hint", id: 8, ply: 1 });
    has(await seat.until("hint"), { id: 8, move: TEXT });
  });

  test("undo, redo and side lines", async () => {
    const seat = await sit({ mode: "analysis", start: '[Variant "standard"]\n1. a1b2 i5h5 2. a2b3 *' });
    seat.send({ type: "undo" });
    has(await reaches(seat, "a1b2 i5h5"), { can_redo: true, side_line: false });
    seat.send({ type: "redo" });
    has(await reaches(seat, "a1b2 i5h5 a2b3"), { can_redo: false });
    seat.send({ type: "move", ply: 1, move: "i6h6" });
    has(await reaches(seat, "a1b2 i6h6"), { side_line: true });
    assert.equal(await text(`games/${seat.id}/file?format=moves`), "a1b2 i6h6\n");
    seat.send({ type: "main_line" });
    has(await reaches(seat, "a1b2 i5h5 a2b3"), { side_line: false });
  });

  test("the computer's moves, hurried and paused", async () => {
    const seat = await sit({ mode: "computer", side: "white", clock: { base: 86_400_000, increment: 0 } });
    await seat.until("game", (game) => game.thinking);
    seat.send({ type: "move_now" });
    await seat.until("game", (game) => game.history.length === 1);
    const audience = await sit({ mode: "engines", level: 1 });
    audience.send({ type: "pause", paused: true });
    const { history } = await audience.until("game", (game) => game.paused && !game.thinking);
    audience.send({ type: "pause", paused: false });
    await audience.until("game", (game) => game.history.length > history.length);
  });

  test("a saved game with a side line and undone moves", async () => {
    const id = restore("board-study-v1.json");
    const seat = await server.join(id, "a".repeat(32));
    has(await reaches(seat, "a1b2 i6h6"), { players: [{ name: "Ann" }, { name: "Bob" }], can_redo: true });
    seat.send({ type: "redo" });
    seat.send({ type: "redo" });
    has(await reaches(seat, "a1b2 i6h6 a3b3 i7h7"), { can_redo: false, side_line: true });
    seat.send({ type: "main_line" });
    await reaches(seat, "a1b2 i5h5 a2b3");
    assert.match(await text(`games/${id}/file?format=apgn`), /\[Event "Club night"\][^]*a1b2 \{Usual\}[^]*0-1/);
  });

  test("a saved game that was resigned after a move was undone", async () => {
    const seat = await server.join(restore("board-resigned-v1.json"), "a".repeat(32));
    has(await reaches(seat, "a1b2 i5h5"), { ending: { winner: "white", reason: "resignation" } });
    seat.send({ type: "undo" });
    has(await seat.until("game", (game) => !game.ending), { history: [{}, {}], can_redo: true });
    seat.send({ type: "redo" });
    await reaches(seat, "a1b2 i5h5 a2b3");
  });
});
