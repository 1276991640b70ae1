import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Engine } from "node-uci";
import { SUMITO } from "./server.js";

test("node-uci plays a whole game", { timeout: 120_000 }, async (t) => {
  const engine = await new Engine(SUMITO).init();
  t.after(() => engine.quit());
  assert.match(engine.id.name, /^Sumito /);
  assert.ok(engine.options.get("Layout").options.includes("belgian-daisy"));
  await engine.setoption("Layout", "belgian-daisy");
  await engine.setoption("Seed", "1");
  await engine.ucinewgame();

  const moves = [];
  while (moves.length < 1000) {
    await engine.setoption("Level", moves.length % 2 ? "1" : "10");
    await engine.position("startpos", moves);
    const { bestmove, info } = await engine.go({ nodes: 2000 });
    assert.ok(info.at(-1).score);
    if (!/^[a-i]\d/.test(bestmove)) break;
    moves.push(bestmove);
  }
  const input = `position layout belgian moves ${moves.join(" ")}\nquery result\nquery reason\n`;
  assert.equal(execFileSync(SUMITO, { input, encoding: "utf8" }), "response p1win\nresponse ejections\n");
});
