// What the board's server does while something keeps it waiting: a silent connection, a half-sent request, busy engines.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Relay } from "./relay.js";
import { PATIENT_ENGINE, Server, movesOf } from "./server.js";

const DAY = { base: 86_400_000, increment: 0 };

async function serverFor(context, ...flags) {
  const server = await new Server().start(...flags);
  context.after(() => server.remove());
  return server;
}

async function sit(server, settings) {
  const { id, token } = await server.create(settings);
  return server.join(id, token);
}

// These spend their time asleep, so they run side by side.
describe("the board's server, kept waiting", { timeout: 120_000, concurrency: true }, () => {
  test("notices a player whose connection has gone silent, and keeps one who is only quiet", async (context) => {
    const server = await serverFor(context, "--timeout-divisor", "6");
    const relay = await new Relay().start(server.port);
    context.after(() => relay.close());
    const { id, token } = await server.create({ mode: "remote" });
    const host = await server.join(id, token);
    await server.join(id, (await host.until("game")).invitation, {}, relay.port);
    await host.until("game", (game) => game.players[1].present);
    relay.silence();
    assert.equal((await host.until("game", (game) => !game.players[1].present)).players[0].present, true);
    host.send({ type: "ping" });
    await host.until("pong");
  });

  test("drops a request whose headers or body are half sent", async (context) => {
    const server = await serverFor(context, "--timeout-divisor", "10");
    const answerTo = async (text) => {
      const socket = connect(server.port, "127.0.0.1");
      socket.write(text);
      return Buffer.concat(await socket.toArray()).toString();
    };
    const head = `POST /api/files HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${server.token}\r\n`;
    const answers = await Promise.all(["", head, `${head}Content-Length: 99\r\n\r\n1. a1`].map(answerTo));
    assert.deepEqual(answers.slice(0, 2), ["", ""]);
    assert.match(answers[2], /limit of 3 seconds/);
  });

  test("names a socket's fault for what it is", async (context) => {
    const seat = await sit(await serverFor(context), { mode: "hotseat" });
    seat.socket.send(Buffer.from([0xff, 0xfe]), { binary: false });
    assert.match((await seat.until("refused")).message, /^The connection failed: .*UTF-8/);
  });

  test("lets a fourth analysis wait its turn, and gives a hint meanwhile", async (context) => {
    const server = await serverFor(context, "--engine", PATIENT_ENGINE);
    const seats = [];
    for (let nth = 0; nth < 4; nth++) {
      seats.push(await sit(server, { mode: "analysis" }));
      seats[nth].send({ type: "analyse", id: 1, at: 0, graph: [], focus: "lines" });
      await seats[nth].until(nth < 3 ? "line" : "queued");
    }
    seats[3].send({ type: "hint", id: 2, at: 0 });
    assert.deepEqual(await seats[3].until("hint"), { type: "hint", id: 2, move: "a1b2" });
    seats[0].send({ type: "stop_analysis" });
    assert.equal((await seats[3].until("line")).id, 1);
    assert.deepEqual(
      [...new Set(readFileSync(join(server.data, "engine.log"), "utf8").match(/AnalyseMode value \w+/g))],
      ["AnalyseMode value true", "AnalyseMode value false"],
    );
  });

  test("does not run the computer's clock while it waits for an engine", async (context) => {
    const server = await serverFor(context, "--engine", PATIENT_ENGINE);
    const seat = await sit(server, { mode: "computer", clock: DAY });
    seat.send({ type: "move", at: 0, move: "a1b2" });
    seat.send({ type: "move_now" });
    await seat.until("game", (game) => movesOf(game).length === 2);
    const others = [];
    for (let nth = 0; nth < 4; nth++) {
      others.push(await sit(server, { mode: "computer", side: "white", clock: DAY }));
      await others[nth].until("game", (game) => game.thinking);
    }
    seat.send({ type: "move", at: 2, move: "a2b3" });
    await sleep(300);
    seat.send({ type: "chat", text: "Well?" });
    const waiting = await seat.until("game", (game) => game.chat.length);
    assert.deepEqual([waiting.thinking, waiting.clock_running, waiting.clocks[1]], [true, false, DAY.base]);
    others[0].send({ type: "move_now" });
    await seat.until("game", (game) => game.clock_running);
  });

  test("keeps the time that was used before it was killed", async (context) => {
    const server = await serverFor(context);
    const { id, token, invitation, host, guest } = await server.pair({ clock: DAY });
    host.send({ type: "move", at: 0, move: "a1b2" });
    await guest.until("game", (game) => movesOf(game).length === 1);
    guest.send({ type: "move", at: 1, move: "i5h5" });
    const saved = () => JSON.parse(readFileSync(join(server.data, "games", `${id}.json`), "utf8")).clocks;
    while (saved()[0] > DAY.base - 1000) await sleep(100);
    await Promise.all([server.restart(), once(host.socket, "close")]);
    const waiting = await (await server.join(id, invitation)).until("game");
    assert.deepEqual([waiting.clocks, waiting.clock_running, waiting.awaited], [saved(), false, "black"]);
    assert.equal((await (await server.join(id, token)).until("game")).clock_running, true);
  });
});
