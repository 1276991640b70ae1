import assert from "node:assert/strict";
import { test } from "node:test";
import { movesOf } from "../server.js";
import {
  click,
  closeDialog,
  control,
  DESKTOP,
  inBrowser,
  PHONE,
  PHONE_ON_ITS_SIDE,
  press,
  remoteTest,
  sees,
  shows,
  tab,
} from "./harness.js";

/** Asserts that all of something can be seen without scrolling. */
async function assertInView(locator) {
  await locator.waitFor();
  const share = await locator.evaluate(
    (element) =>
      new Promise((done) => new IntersectionObserver(([entry]) => done(entry.intersectionRatio)).observe(element)),
  );
  assert.ok(share > 0.98, `${share} of ${locator} is in view`);
}

const overflows = (page) =>
  page.evaluate(() => [
    document.documentElement.scrollWidth > innerWidth,
    document.documentElement.scrollHeight > innerHeight,
  ]);

inBrowser("the layout", (world) => {
  for (const [name, device] of Object.entries({
    "a desktop": DESKTOP,
    "a phone": PHONE,
    "a phone on its side": PHONE_ON_ITS_SIDE,
  })) {
    test(`on ${name}, the board and its analysis fit together`, async () => {
      const study = await world.openGame({ mode: "analysis", start: '[Variant "standard"]\n1. a1b2 i5h5 *' }, device);
      for (const part of [
        study.locator(".board"),
        study.locator(".lines:has(.line:nth-child(3))"),
        control(study, "Last position"),
      ])
        await assertInView(part);
      assert.deepEqual(await overflows(study), [false, false]);
      await study.locator(".depth", { hasText: /Depth \d\d/ }).waitFor({ state: "attached" });
      assert.ok(await study.locator(".summary").evaluate((it) => it.scrollWidth <= it.clientWidth));
    });

    remoteTest(`on ${name}, an offer or a tip makes no button jump`, async () => {
      const pair = await world.server.pair({
        clock: { base: 3_600_000, increment: 0 },
        name: "A name that is as long as any may be",
      });
      const page = await world.sit(pair, device);
      await tab(page, "Moves");
      const places = () =>
        Promise.all(
          [control(page, "Resign"), control(page, "Flip"), page.getByRole("tablist")].map((it) => it.boundingBox()),
        );
      await sees(page, "Tap up to three marbles");
      const before = await places();
      await click(page, "a1", "d4");
      await pair.guest.until("game", (game) => movesOf(game).length === 1);
      pair.guest.send({ type: "move", at: 1, move: "i5h5" });
      pair.guest.send({ type: "offer", kind: "draw" });
      await assertInView(control(page, "Accept"));
      assert.equal(await page.getByText("Tap up to three marbles").count(), 0);
      assert.deepEqual(await places(), before);
      for (const side of ["black", "white"]) await assertInView(page.locator(`[data-side=${side}] .clock`));
      assert.deepEqual(await overflows(page), [false, false]);
      await tab(page, "Chat");
      const [notice, field] = [
        await page.locator(".notice").boundingBox(),
        await page.getByLabel("Message").boundingBox(),
      ];
      assert.ok(notice.y + notice.height <= field.y || notice.y >= field.y + field.height);
      pair.guest.send({ type: "name", name: "Another name that is as long as may be" });
      pair.guest.socket.close();
      await assertInView(page.getByText("(away)"));
    });
  }

  test("on a tall phone, a file's game has room for its moves and for both players' reviews", async () => {
    const game = '[Event "Cup"]\n[Variant "belgian"]\n1. a1b2 a5b5 2. a2b3 a4a3 3. b1c1 i5h4 4. i8i7 1-0\n\n';
    const page = await world.openText(game + game, { ...PHONE, viewport: { width: 390, height: 720 } });
    await page.locator(".pick").first().click();
    await tab(page, "Moves");
    await press(page, "First position");
    await assertInView(page.locator(".move-list button", { hasText: "i8i7" }));
    await tab(page, "Review");
    await press(page, "Review the game");
    await assertInView(page.locator(".side[data-side=white]"));
  });

  test("the welcome screen on a phone has the rules, a few layouts, Open and the saved games at hand", async () => {
    const page = await world.openGame(
      { mode: "hotseat", start: '[Variant "standard"]\n1. a1b2 i5h5 2. a2b3 *' },
      PHONE,
    );
    await page.getByRole("link", { name: "Sumito" }).click();
    for (const part of [page.getByText("Play Abalone"), control(page, "Open a file…"), control(page, "Start the game")])
      await assertInView(part);
    assert.equal(await page.locator(".layouts label").count(), 4);
    assert.equal((await overflows(page))[0], false);

    await press(page, "Learn the rules");
    await page.getByText("Paste a FEN").scrollIntoViewIfNeeded();
    await assertInView(control(page, "Close"));
    await closeDialog(page);
    await page.getByText("Your games").first().click();
    await assertInView(page.getByText("2 moves."));

    await page.getByText("New game").first().click();
    await page.getByText("Two at this screen").click();
    await page.getByRole("button", { name: /All \d+ layouts/ }).click();
    await page.getByLabel("Search the layouts").fill("the wa");
    await press(page, "The wall");
    await press(page, "Start the game");
    const layouts = await world.server.layouts();
    await shows(page, layouts.find(({ name }) => name === "the-wall").fen);
    await press(page, "More");
    await assertInView(control(page, "Save…"));
  });
});
