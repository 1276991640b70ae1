import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { SUMITO } from "../server.js";
import {
  click,
  closeDialog,
  confirm,
  control,
  fenOf,
  inBrowser,
  listed,
  press,
  says,
  sees,
  shows,
  tab,
} from "./harness.js";

const RESIGNED = `[Event "Club night"]
[Date "2026.03.04"]
[Black "Ann"]
[White "Bob"]
[Variant "standard"]
[Termination "resignation"]

1. a1b2 {The <b>usual</b> move} i5h5 2. a2b3 0-1`;
/** Black can win at once with e7e8, and lets White do so. */
const BLUNDERED = '[FEN "5/6/7/8/Sss3SSs/8/2SSS2/6/5 5 5 b 0 1"]\n1. c3d3 e3e2 0-1';

/** A game with several bad moves. */
const LOOSE = '[Variant "belgian"]\n1. a1b2 a5b5 2. a2b3 a4a3 3. b1c1 i5h4 *';

inBrowser("studying", (world) => {
  const written = async (page) => {
    await press(page, "Save…");
    await page.locator("dialog .primary:enabled").waitFor();
    const text = await page.getByLabel("What will be saved").inputValue();
    await closeDialog(page);
    return text.split("\n\n")[1].replaceAll("\n", " ");
  };

  test("looking at a game changes nothing, and variations are kept, promoted and deleted", async () => {
    const page = await world.openText(RESIGNED);
    await says(page, "White wins: Black resigned.");
    for (const text of ["Club night · 2026-03-04", "Ann", "The <b>usual</b> move"]) await sees(page, text);
    await listed(page, "a1b2").click();
    await click(page, "i5", "f5");
    await says(page, "After 1… i5h5.");
    assert.deepEqual(await world.server.games(), []);

    await press(page, "Previous position");
    await click(page, "i6", "f6", "a3", "d3");
    await page.locator(".variation .current", { hasText: "a3b3" }).waitFor();
    const place = await fenOf(page);
    await world.server.restart();
    await page.reload();
    await shows(page, place);
    await press(page, "Comment");
    await page.getByLabel("Comment", { exact: true }).fill("Worth a try");
    await confirm(page, "Save");
    await sees(page.locator(".variation"), "Worth a try");
    await press(page, "Back to the game");
    await says(page, "After 1. a1b2.");

    await press(page, "Last position");
    await click(page, "i7", "f7");
    await says(page, "Variation.");
    const main = "1. a1b2 {The <b>usual</b> move} 1...";
    const tail = "2. a2b3 (2. a2b3 i7h7) 0-1";
    assert.equal(await written(page), `${main} i5h5 (1... i6h6 2. a3b3 {Worth a try}) ${tail}`);

    await listed(page, "i6h6").click();
    await press(page, "Promote");
    await says(page, "After 1… i6h6.");
    await listed(page, "i5h5").click();
    await press(page, "Delete");
    await sees(page, "Delete 3 moves, from 1… i5h5 on?");
    await confirm(page, "Delete");
    await says(page, "After 1. a1b2.");
    assert.equal(await written(page), `${main} i6h6 2. a3b3 {Worth a try} *`);
  });

  test("a double click on Promote promotes one level", async () => {
    const page = await world.openGame({
      mode: "analysis",
      start: '[Variant "standard"]\n1. a1b2 (1. a2b3 i5h5 (1... i6h6)) 1-0',
    });
    await listed(page, "i6h6").click();
    await control(page, "Promote").dblclick({ delay: 50 });
    await page.locator(".variation .variation", { hasText: "i5h5" }).waitFor();
    assert.equal(await written(page), "1. a1b2 (1. a2b3 i6h6 (1... i5h5)) 1-0");
  });

  test("a review marks a blunder in the list and on the graph, and it can be tried again", async () => {
    const page = await world.openText(BLUNDERED);
    await tab(page, "Review");
    await press(page, "Review the game");
    await page.locator(".move-list .blunder", { hasText: "c3d3??" }).waitFor();
    await page.locator(".side[data-side=white]", { hasText: "100% accuracy" }).waitFor();
    await press(page, "1 blunder");
    await sees(page.locator(".verdict"), "e7e8");
    await press(page.locator(".verdict"), "e7e8");
    await says(page, "The engine’s line.");
    assert.equal(await page.locator(".verdict").textContent(), "Blunder.Better wase7e8");
    await press(page, "1 blunder");
    const { x, y } = await page.locator(".dots .blunder").boundingBox();
    await page.mouse.move(x + 4, y + 20);
    await sees(page, "1. c3d3 · Blunder · White 100%");

    await press(page, "Try again as Black");
    await sees(page, "Find a better move for Black.");
    assert.equal(await page.locator(".arrow.advice").count(), 0);
    await click(page, "c5", "d6");
    await sees(page, "That is a blunder.");
    await press(page, "Try again");
    await click(page, "e7", "e9");
    await sees(page, "That is the best move.");
    await press(page, "Finish");
    assert.equal(await page.locator(".move-list button").count(), 2);
    assert.deepEqual(await world.server.games(), []);
  });

  test("a review equals annotate, whatever the engine has searched before", async () => {
    const annotated = execFileSync(SUMITO, ["annotate", "-"], { input: LOOSE, encoding: "utf8" }).replace(/\s+/g, " ");
    // Comments and move numbers are left out, so that the moves, their marks and the better lines remain.
    const moves = (text) => text.replace(/\{.*?\}|\[.*?\]|\d+\.+/g, "").match(/[\w?!]+|[()]/g);
    assert.ok(annotated.includes("Best line."));
    const page = await world.visit(world.server.link);
    for (const tabBefore of ["Analysis", "Legal moves"]) {
      const { id, token } = await world.server.create({ mode: "analysis", start: LOOSE });
      await page.goto(`${world.server.origin}/#game=${id}&seat=${token}`);
      await page.locator(".sides").waitFor({ state: "detached" });
      await tab(page, tabBefore);
      await sees(page.getByRole("tabpanel"), /\d\.\d\d/);
      await tab(page, "Review");
      await press(page, "Review the game");
      await page.locator(".side button:enabled", { hasText: "Try again" }).first().waitFor();
      assert.deepEqual(moves(await written(page)), moves(annotated));
      const accuracies = await page.locator(".accuracy strong").allTextContents();
      assert.deepEqual(accuracies, annotated.match(/(?<=accuracy )\d+%/g));
    }
  });

  test("the best move is drawn, a line is previewed and played, and the engine has a switch", async () => {
    const page = await world.startGame(["Analysis", "Standard"]);
    const start = await fenOf(page);
    await page.locator(".arrow.advice").first().waitFor();
    await sees(page.locator(".summary"), /Even|\d%/);
    const third = page.locator(".lines .line").first().locator("button").nth(2);
    await third.hover();
    await page.locator('.board[data-fen*=" w "]').waitFor();
    await page.mouse.move(0, 0);
    await shows(page, start);
    await third.click();
    await says(page, "The engine’s line.");
    await press(page, "Previous position");
    const previewed = await fenOf(page);
    await press(page, "Play it");
    await page.locator(".move-list button.current").waitFor();
    assert.deepEqual([await page.locator(".move-list button").count(), await fenOf(page)], [2, previewed]);

    await page.getByLabel("Engine", { exact: true }).click();
    await sees(page, "The engine is off.");
    assert.equal(await page.locator(".arrow.advice").count(), 0);
    await tab(page, "Legal moves");
    await sees(page, "since the engine is off");
    await tab(page, "Analysis");
    await page.getByLabel("Engine", { exact: true }).click();
    await page.evaluate(() => {
      for (const name of ["Previous position", "Hint"])
        [...document.querySelectorAll("button")].find((it) => (it.ariaLabel ?? it.textContent) === name).click();
    });
    await sees(page, /Depth \d+/);
    await page.locator("button:enabled", { hasText: "Hint" }).waitFor();
  });

  test("the 44 legal moves of the standard start hold still while their scores deepen", async () => {
    const page = await world.startGame(["Analysis", "Standard"]);
    await tab(page, "Legal moves");
    await sees(page.locator(".legal-list"), /\d\.\d\d/);
    await press(page, "Next");
    const [order, scores] = [".move-name", ".score"].map(
      (part) => () => page.locator(`.legal-list ${part}`).allTextContents(),
    );
    const [before, shallow] = [await order(), await scores()];
    assert.equal(new Set(before).size, 44);
    for (let nth = 1; nth <= 44; nth++) {
      const shown = await page.locator(".legal :is(.count, .current .move-name)").allTextContents();
      assert.deepEqual(shown, [`Move ${(nth % 44) + 1} of 44`, before[nth % 44]]);
      await control(page, "Next").dispatchEvent("click");
    }
    assert.deepEqual(await order(), before);
    assert.equal(shallow.filter(Boolean).length, 44);

    await press(page, "Previous");
    await press(page, "Previous");
    await sees(page, "Move 44 of 44");
    await press(page, "Hint");
    await page.locator(".count", { hasNotText: "Move 44" }).waitFor();
    const hinted = await page.locator(".legal .current .move-name").textContent();
    await press(page, "Play this move");
    await listed(page, hinted).waitFor();

    await page.locator(".legal-list .score:not(:empty)").first().waitFor();
    await press(page, "Next");
    const [held, first] = [await order(), (await scores()).join()];
    await page.waitForFunction(
      (first) => [...document.querySelectorAll(".legal-list .score")].map((it) => it.textContent).join() !== first,
      first,
    );
    assert.deepEqual(await order(), held);
  });

  test("a copy for analysis is marked as one", async () => {
    const page = await world.openGame({ mode: "computer", start: RESIGNED, side: "white" });
    await press(page, "Analyse a copy");
    await sees(page, "Copy for analysis");
    await press(page, "Keep in my games");
    await sees(page, "It is kept");
    await page.getByRole("link", { name: "Games" }).click();
    await page.locator(".entry").nth(1).waitFor();
    assert.equal(await page.locator(".entry", { hasText: "Copy for analysis" }).count(), 1);
    await control(page.locator(".entry", { hasText: "Copy for analysis" }), "Delete").click();
    await confirm(page, "Delete");
    await page.locator(".entry").nth(1).waitFor({ state: "detached" });
    assert.deepEqual(
      (await world.server.games()).map(({ mode }) => mode),
      ["computer"],
    );
  });
});
