// Games that earlier releases saved must open whole.

import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, test } from "node:test";
import { Server, movesOf } from "./server.js";

const [ID, HOST, GUEST] = ["1", "a", "b"].map((digit) => digit.repeat(32));

describe("the board's stored games", { timeout: 120_000 }, () => {
  let server;
  beforeEach(async () => (server = await new Server().start()));
  afterEach(() => server.remove());

  function open(name, token) {
    copyFileSync(new URL(`../../tests/data/${name}`, import.meta.url), join(server.data, "games", `${ID}.json`));
    return server.join(ID, token);
  }

  test("format 1: a timed game with a chat", async () => {
    const game = await (await open("board-game-v1.json", GUEST)).until("game");
    assert.deepEqual(
      [game.role, movesOf(game), game.clocks, game.chat],
      ["guest", ["a1b2"], [60000, 60000], [{ side: "white", text: "Good luck" }]],
    );
  });

  test("format 1: an analysis with a side line and undone moves", async () => {
    const game = await (await open("board-study-v1.json", HOST)).until("game");
    assert.deepEqual([game.players[0].name, game.players[1].name], ["Ann", "Bob"]);
    const text = await (await server.fetch(`games/${ID}/file?format=apgn`)).text();
    assert.match(text, /\[Event "Club night"\]/);
    assert.match(text, /1\. a1b2 \{Usual\} 1\.\.\. i5h5 \(1\.\.\. i6h6 2\. a3b3 i7h7\) 2\. a2b3 0-1/);
  });

  test("format 1: a game that was resigned after a move was undone", async () => {
    const seat = await open("board-resigned-v1.json", HOST);
    const game = await seat.until("game");
    assert.deepEqual([movesOf(game), game.result], [["a1b2", "i5h5"], { winner: "white", reason: "resignation" }]);
    seat.send({ type: "undo" });
    assert.equal(movesOf(await seat.until("game", (game) => !game.result)).length, 2);
    seat.send({ type: "redo" });
    await seat.until("game", (game) => movesOf(game).join() === "a1b2,i5h5,a2b3");
  });

  test("format 2: a game with variations, a review and an offer", async () => {
    const game = await (await open("board-game-v2.json", GUEST)).until("game");
    const tree = game.tree.map(({ played, comment }) => `${played?.move ?? ""}${comment && ` {${comment}}`}`);
    assert.deepEqual(tree, ["", "a1b2 {Usual}", "i5h5", "i6h6", "a2b3"]);
    assert.deepEqual([game.result.reason, game.chat[0].text, game.review.done], ["resignation", "Good luck", 2]);
    assert.deepEqual([game.offer.kind, game.clocks[1], game.players[1].name], ["rematch", 60_000, "Guest"]);
  });
});
