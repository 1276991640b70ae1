import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { targets } from "../../page/gesture.js";
import { puzzleLink } from "../../page/puzzles/link.js";
import { PHONE, finger, inBrowser, listed, mouse, press, says, sees, shows, tab, taps } from "./harness.js";

const PUZZLES = readFileSync(new URL("../../page/puzzles/built-in.jsonl", import.meta.url), "utf8")
  .match(/.+/g)
  .map((line) => JSON.parse(line));
const WIN = PUZZLES.find(({ kind, solution }) => kind === "win" && solution.length === 3);

const stepsOf = (page, { fen, solution }) =>
  page.evaluate(async (line) => (await import("./api.js")).lineSteps(...line), [fen, solution]);

/** Selects the move's marbles, and then taps a cell that stands for it. */
function play(hand, legal, { move, marbles }) {
  const [cell] = [...targets(legal, marbles)].find(([, target]) => target?.move === move);
  return taps(hand, ...new Set([marbles[0], marbles.at(-1)]), cell);
}

async function solve(hand, puzzle) {
  for (const [ply, { played, legal }] of (await stepsOf(hand.page, puzzle)).entries()) {
    if (ply % 2 === 0) await play(hand, legal, played);
    await shows(hand.page, played.fen);
  }
  await says(hand.page, "Solved!");
}

const onShow = (page) => PUZZLES.find((puzzle) => page.url().endsWith(puzzleLink(puzzle)));
const ratingOf = async (page) => Number(/\d+/.exec(await page.locator(".standing").textContent())[0]);

inBrowser("puzzles", (world) => {
  test("the record chooses the next puzzle, and survives a reload and a restart", async () => {
    const page = await world.visit(world.server.link);
    await page.getByRole("link", { name: "Puzzles" }).click();
    await sees(page, "Your rating: 1000 · 0 of 0 solved");
    const first = onShow(page);
    assert.ok(Math.abs(first.rating - 1000) < 30);
    await solve(mouse(page), first);
    await sees(page, "1 of 1 solved");
    await press(page, "Next puzzle");
    await page.waitForURL((address) => !address.href.endsWith(puzzleLink(first)));
    const [second, raised] = [onShow(page), await ratingOf(page)];
    assert.ok(second.rating > first.rating && raised > 1050);

    await press(page, "Show the solution");
    await sees(page, "1 of 2 solved");
    const lowered = await ratingOf(page);
    await world.server.restart();
    await page.reload();
    await sees(page, `Your rating: ${lowered} · 1 of 2 solved`);
    assert.ok(lowered < raised && onShow(page) === second);
  });

  test("on a phone a wrong move is taken back, and a hint shows the marbles and then the move", async () => {
    const page = await world.visit(world.server.link, PHONE);
    await page.goto(`${world.server.origin}/${puzzleLink(WIN)}`);
    await sees(page, "to move and win in 2 moves.");
    const [hand, [{ played, legal }]] = [await finger(page), await stepsOf(page, WIN)];
    await play(
      hand,
      legal,
      legal.find(({ move, kind }) => move !== played.move && kind === "single"),
    );
    await says(page, "That is not the move.");
    await shows(page, WIN.fen);
    const marks = async () => [
      await page.locator(".ring.marbles").count(),
      await page.locator(".arrow.advice").count(),
    ];
    await press(page, "Hint");
    assert.deepEqual(await marks(), [played.marbles.length, 0]);
    await press(page, "Hint");
    assert.deepEqual(await marks(), [0, played.marbles.length]);
    await solve(hand, WIN);
    await sees(page, "0 of 1 solved");
    assert.equal(await page.evaluate(() => document.documentElement.scrollHeight > innerHeight), false);
    await press(page, "Analyse");
    await says(page, "six marbles are off");
  });

  test("a damaged link and a record from a later release are named, and the record is left", async () => {
    const page = await world.visit(world.server.link);
    const [link, later] = [`${world.server.origin}/${puzzleLink(WIN)}`, '{"version":2}'];
    for (const damaged of [link.slice(0, -12), link.replace("solution=", "solution=a1i9-a1i9-")]) {
      await page.goto(`${world.server.origin}/#`);
      await sees(page, "Play Abalone");
      await page.goto(damaged);
      await sees(page, "link is damaged");
    }
    await page.evaluate(async (text) => void (await (await import("./api.js")).writePuzzleRecord(text)), later);
    await page.goto(link);
    await press(page, "Show the solution");
    await sees(page, "from a later Sumito");
    assert.equal(await page.evaluate(async () => (await import("./api.js")).readPuzzleRecord()), later);
  });

  test("a reviewed game gives puzzles of the player's own", async () => {
    const page = await world.openGame({ mode: "analysis", start: `[FEN "${WIN.fen}"]\n\n${WIN.solution.join(" ")} *` });
    await tab(page, "Review");
    await press(page, "Review the game");
    await press(page, "Make puzzles from this game");
    await sees(page, "This game has 1 puzzle.");
    await page.getByRole("link", { name: "Solve my puzzles" }).click();
    await sees(page, "to move and win in 2 moves.");
    await shows(page, WIN.fen);
    assert.ok(await page.getByLabel("From my games").isChecked());
  });
});

inBrowser("the book and the threat", (world) => {
  test("the Openings tab has the book's moves with no file, and walking a line changes no game", async () => {
    const page = await world.openGame({ mode: "analysis", start: "belgian-daisy", draft: true });
    await tab(page, "Openings");
    const best = page.locator(".openings button").first();
    assert.match(await best.textContent(), /^a1b2−\d\.\d\d$/);
    await best.click();
    await says(page, "A line from the book.");
    await page.locator(".openings button", { hasText: "i5h5" }).waitFor();
    assert.deepEqual([await listed(page, "a1b2").count(), await world.server.games()], [0, []]);
  });

  test("a switch shows the foe's threat", async () => {
    const page = await world.openGame({ mode: "analysis", start: "5/6/7/8/1ss3SSs/8/7/6/5 5 0 w" });
    await page.getByRole("switch", { name: "Threat" }).click();
    await sees(page.locator(".threat"), "e7e8");
    assert.deepEqual(await page.locator(".threat > *").allTextContents(), ["−#1", "Threat:", "e7e8"]);
    assert.equal(await page.locator(".arrow.fault").count(), 2);
  });

  test("a game can be played against any rating", async () => {
    const page = await world.visit(world.server.link);
    await page.getByLabel("Level").selectOption("By rating");
    await page.getByRole("slider").fill("1750");
    await sees(page, "Rating: 1750");
    await page.getByText("White", { exact: true }).click();
    await press(page, "Start the game");
    await sees(page, "Sumito, rated 1750");
    await page.locator(".move-list button").waitFor();
  });
});
