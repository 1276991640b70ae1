// What unsteady hands mean, for every move of some positions. The browser's tests show that the page is wired to this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { PITCH, cellAt, centre, step } from "../page/geometry.js";
import { Drag, tap } from "../page/gesture.js";
import { SUMITO } from "./server.js";

function legalMoves(position) {
  const listed = execFileSync(SUMITO, ["moves", "--position", position, "--json"], { encoding: "utf8" });
  return listed.trim().split("\n").map(JSON.parse);
}

const POSITIONS = ["standard", "belgian-daisy", "5/6/2ss3/2sSs3/1ssSSSs2/2sSSs2/2SSS2/6/5 0 0 b"].map(legalMoves);

let seed = 61;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

/** A random point near a cell's centre. The distance is in cells. */
function near(cell, spread) {
  const [angle, length] = [2 * Math.PI * random(), spread * PITCH * Math.sqrt(random())];
  return { x: centre(cell).x + length * Math.cos(angle), y: centre(cell).y + length * Math.sin(angle) };
}

function dragged(legal, [first, ...rest]) {
  const drag = new Drag(legal, [], cellAt(first), first);
  for (const point of rest) drag.moveTo(point);
  return drag.reading?.move?.move;
}

/** The share of gestures that play their move. None may play another. */
function shareUnderstood(spread) {
  const outcomes = POSITIONS.flatMap((legal) =>
    legal.flatMap(({ move, marbles, kind, direction }) =>
      Array.from({ length: 20 }, (_, nth) => {
        const [first, last] = nth % 2 ? [marbles[0], marbles.at(-1)] : [marbles.at(-1), marbles[0]];
        const cells =
          kind === "broadside" ? [first, last, step(last, direction)] : [marbles[0], step(marbles[0], direction)];
        const played = dragged(
          legal,
          cells.map((cell) => near(cell, spread)),
        );
        assert.ok([move, undefined].includes(played), `${move} was taken for ${played}`);
        return played === move;
      }),
    ),
  );
  return outcomes.filter(Boolean).length / outcomes.length;
}

test("a drag that strays by a quarter of a cell plays its move", () => {
  assert.equal(shareUnderstood(0.25), 1);
});

test("a drag that strays by a third plays its move or none", () => {
  assert.ok(shareUnderstood(0.33) > 0.97);
});

test("a sweep that has left its line plays a broadside of all its marbles, or nothing", () => {
  const played = new Set();
  for (let x = -550; x <= 550; x += 25)
    for (let y = -500; y <= 500; y += 25)
      played.add(
        dragged(POSITIONS[0], [centre("c3"), centre("c5"), { x: centre("c5").x, y: centre("d5").y }, { x, y }]),
      );
  assert.deepEqual([...played].sort(), ["c3c5d3", "c3c5d4", undefined]);
});

test("each landing cell of a broadside plays it, unless another has as good a claim", () => {
  const taps = (selection, cells) => cells.map((cell) => tap(POSITIONS[0], selection, cell).move?.move);
  assert.deepEqual(taps(["c3", "c4", "c5"], ["d3", "d4", "d5", "d6"]), ["c3c5d3", "c3c5d3", "c3c5d4", "c3c5d4"]);
  assert.deepEqual(taps(["c3", "c4"], ["d3", "d4", "d5"]), ["c3c4d3", undefined, "c3c4d4"]);
});
