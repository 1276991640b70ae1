// The board's server and its guards, without a browser.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join, resolve } from "node:path";
import { afterEach, beforeEach, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { SUMITO, Server, movesOf } from "./server.js";

const plies = (count) => (game) => movesOf(game).length === count;

describe("the board's server", { timeout: 120_000 }, () => {
  let server;
  beforeEach(async () => (server = await new Server().start()));
  afterEach(() => server.remove());

  test("listens on loopback, and refuses a foreign Host or Origin", async () => {
    assert.equal(new URL(server.link).hostname, "127.0.0.1");
    const status = async (headers, path = "/") =>
      (await once(get({ host: "127.0.0.1", port: server.port, path, headers }), "response"))[0].resume().statusCode;
    assert.equal(await status({ Host: `localhost:${server.port}` }), 200);
    assert.equal(await status({ Host: `board.example:${server.port}` }), 403);
    assert.equal(await status({ Origin: "http://board.example" }), 403);
    assert.equal(await status({}, "/../Cargo.toml"), 404);
    await assert.rejects(server.join("0".repeat(32), null, { origin: "http://board.example" }), /403/);
    await server.restart("--allow-host", "board.example");
    assert.equal(await status({ Host: "board.example", Origin: "https://board.example" }), 200);
  });

  test("lets only the host list, create, read and delete", async () => {
    const { id, token } = await server.create({ mode: "hotseat" });
    for (const [method, path] of [
      ["GET", "games"],
      ["POST", "games"],
      ["POST", "files"],
      ["DELETE", `games/${id}`],
    ]) {
      assert.equal((await server.fetch(path, { method, headers: { Authorization: `Bearer ${token}` } })).status, 401);
    }
    assert.equal((await server.fetch("games/..%2Fhost-token/file?format=fen")).status, 400);
    const seat = await server.join(id, token);
    await seat.until("game");
    await server.fetch(`games/${id}`, { method: "DELETE" });
    assert.match((await seat.until("refused")).message, /deleted/);
    assert.deepEqual(await (await server.fetch("games")).json(), []);
  });

  test("checks the seat, the turn and the move", async () => {
    const { id, host, guest } = await server.pair();
    const watcher = await server.join(id, null);
    assert.equal((await watcher.until("game")).invitation, null);
    assert.match(await watcher.refusalOf({ type: "move", at: 0, move: "a1b2" }), /no seat/);
    assert.match(await guest.refusalOf({ type: "move", at: 0, move: "a1b2" }), /not your turn/);
    assert.match(await host.refusalOf({ type: "move", at: 0, move: "a1b2\nquit" }), /not legal/);
    assert.match(await host.refusalOf({ type: "move", at: 2, move: "a1b2" }), /has changed/);
    assert.match((await (await server.join(id, "f".repeat(32))).until("refused")).message, /does not give a seat/);
    host.send({ type: "move", at: 0, move: "a1b2" });
    assert.equal((await watcher.until("game", plies(1))).now.turn, "white");
  });

  test("gives no help until a game between people is over", async () => {
    const { id, host, guest } = await server.pair();
    assert.doesNotMatch(JSON.stringify(await guest.until("game")), /score/);
    for (const seat of [host, await server.join(id, null)]) {
      assert.match(await seat.refusalOf({ type: "hint", id: 1, at: 0 }), /help is off/);
      assert.match(await seat.refusalOf({ type: "analyse", id: 1, at: 0, graph: [], focus: "moves" }), /help is off/);
    }
    guest.send({ type: "resign" });
    assert.deepEqual((await host.until("game", (game) => game.result)).result, {
      winner: "black",
      reason: "resignation",
    });
    host.send({ type: "analyse", id: 1, at: 0, graph: [], focus: "moves" });
    assert.equal((await host.until("scores")).moves.length, 44);
  });

  test("reads files with the hints that are given, and writes a game in each format", async () => {
    const read = async (query, body) =>
      (await (await server.fetch(`files?${query}`, { method: "POST", body })).json()).games[0];
    assert.match((await read("", "1. a1b2")).error, /choose its layout under “Start”/);
    assert.equal((await read("from=moves&start=standard", "a1b2")).plies, 1);
    assert.equal((await read("side=white", "0a1_0i9")).fen, "4s/6/7/8/9/8/7/6/S4 0 0 w 0 1");

    const { id } = await server.create({
      mode: "analysis",
      start: '[Variant "belgian"]\n1. a1b2 {Usual} i5h5 (1... a5b5) 1-0',
    });
    const write = async (query) => (await server.fetch(`games/${id}/file?${query}`)).text();
    assert.match(await write("format=apgn&notation=nacre"), /1\. a1d4 \{Usual\} 1\.\.\. i5f5 \(1\.\.\. a5d5\) 1-0/);
    assert.equal(await write("format=moves&at=1"), "a1b2\n");
    assert.equal((await server.fetch(`games/${id}/file?format=none`)).status, 400);
  });

  test("states its limits when it refuses", async () => {
    const { id, host, guest } = await server.pair();
    assert.match(await host.refusalOf({ type: "chat", text: "x".repeat(501) }), /1 to 500 characters/);
    host.send({ type: "chat", text: "x".repeat(20_000) });
    assert.match((await host.until("refused")).message, /at most 16 KiB/);
    for (let sent = 0; sent < 3000; sent++) guest.send({ type: "stop_analysis" });
    assert.match((await guest.until("refused")).message, /limit is 50 a second/);
    assert.match(
      await (await server.fetch("files", { method: "POST", body: "x".repeat((2 << 20) + 1) })).text(),
      /limit is 2 MiB/,
    );
    const seat = await server.join(id, null);
    seat.send({ type: "no such message" });
    assert.match((await seat.until("refused")).message, /not one that the server knows/);
  });

  test("opens at most 100 games at once", async () => {
    for (let nth = 0; nth <= 100; nth++) {
      const seat = await server.join((await server.create({ mode: "hotseat" })).id, null);
      if (nth < 100) await seat.until("game");
      else assert.match((await seat.until("refused")).message, /100 games are open/);
    }
  });

  test("restarts engines that are killed, and the game goes on", async () => {
    const [wrapper, ids] = [join(server.data, "engine"), join(server.data, "ids")];
    writeFileSync(wrapper, `#!/bin/sh\necho $$ >> '${ids}'\nexec '${resolve(SUMITO)}'\n`, { mode: 0o755 });
    await server.restart("--engine", wrapper);
    const { id, token } = await server.create({ mode: "computer", level: 10 });
    const seat = await server.join(id, token);
    seat.send({ type: "move", at: 0, move: "a1b2" });
    const started = () => readFileSync(ids, "utf8").trim().split("\n");
    // The first is the one that the server tries at its start.
    while (started().length < 2) await sleep(5);
    process.kill(Number(started()[1]), "SIGKILL");
    assert.equal((await seat.until("game", plies(2))).engine_error, null);
    assert.equal(started().length, 3);
  });

  test("reports a damaged game and leaves it alone", async () => {
    const { id, token } = await server.create({ mode: "hotseat" });
    const file = join(server.data, "games", `${id}.json`);
    const whole = readFileSync(file, "utf8");
    for (const [text, cause] of [
      [whole.slice(0, 99), /damaged/],
      [whole.replace('"version":2', '"version":9'), /format 9/],
      [whole.replace('"moves":[]', '"moves":[{"from":0,"key":1,"move":"i5h5"}]'), /damaged.*not legal/],
    ]) {
      writeFileSync(file, text);
      assert.match((await (await server.fetch("games")).json())[0].damaged, cause);
      assert.match((await (await server.join(id, token)).until("refused")).message, cause);
      assert.equal(readFileSync(file, "utf8"), text);
    }
  });

  test("does not show a move that it could not save", async () => {
    const { id, token } = await server.create({ mode: "hotseat" });
    const [seat, games] = [await server.join(id, token), join(server.data, "games")];
    await seat.until("game");
    renameSync(games, `${games}-away`);
    assert.match(await seat.refusalOf({ type: "move", at: 0, move: "a1b2" }), /could not be saved/);
    renameSync(`${games}-away`, games);
    seat.send({ type: "move", at: 0, move: "a2b3" });
    assert.deepEqual(movesOf(await seat.until("game", plies(1))), ["a2b3"]);
  });

  test("ends the host's seats when host-token is deleted, and not the guest's", async () => {
    const { id, token, invitation } = await server.pair();
    await server.restart();
    await (await server.join(id, token)).until("game");
    rmSync(join(server.data, "games", "host-token"));
    await server.restart();
    assert.match((await (await server.join(id, token)).until("refused")).message, /does not give a seat/);
    const [listed] = await server.games();
    assert.equal((await (await server.join(id, listed.token)).until("game")).role, "host");
    assert.equal((await (await server.join(id, invitation)).until("game")).role, "guest");
  });

  test("stores a draft at its first change", async () => {
    const { id, token } = await server.create({ mode: "analysis", draft: true });
    const seat = await server.join(id, token);
    assert.equal((await seat.until("game")).draft, true);
    assert.equal(await (await server.fetch(`games/${id}/file?format=moves`)).text(), "\n");
    assert.deepEqual(await server.games(), []);
    seat.send({ type: "explore", at: 0, moves: ["a1b2"], ref: "first" });
    await seat.until("done", ({ ref }) => ref === "first");
    assert.equal((await server.games())[0].plies, 1);
  });

  test("says why it cannot start", () => {
    const failure = (...flags) => spawnSync(SUMITO, ["board", "--port", "0", ...flags], { encoding: "utf8" }).stderr;
    assert.match(failure("--data", server.data), /another `sumito board` is using/);
    assert.match(
      failure("--data", join(server.data, "other"), "--engine", "/no/such/engine"),
      /Cannot start the engine/,
    );
  });
});
