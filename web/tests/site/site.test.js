// What only the static site does. The board's other tests run against it too.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { IS_FIREFOX, click, confirm, fenOf, inBrowser, listed, press, says, sees, shows } from "../browser/harness.js";

const STUDY = '[Variant "standard"]\n[Black "Åsa <b>"]\n\n1. a1b2 {Sound} i5h5 (1... i6h6) *';

async function anotherTab(page, link = page.url()) {
  const tab = await page.context().newPage();
  await tab.goto(link);
  return tab;
}

inBrowser("the static site", (world) => {
  test("it offers no friend, and plays with its server gone", async () => {
    const page = await world.visit(world.server.link);
    await sees(page, "Two at this screen");
    assert.equal(await page.getByText("A friend, by link").count(), 0);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    await world.server.remove();
    const offline = await anotherTab(page, `${world.server.origin}/index.html`);
    await offline.getByText("Standard", { exact: true }).click();
    await press(offline, "Start the game");
    await click(offline, "a1", "d4");
    await offline.locator(".move-list button").nth(1).waitFor();
    await offline.getByRole("link", { name: "Puzzles" }).click();
    await press(offline, "Show the solution");
    await sees(offline, "0 of 1 solved");
  });

  test("a position and a game travel as links to another browser", async () => {
    const page = await world.openGame({ mode: "analysis", start: STUDY });
    await press(page, "Share…");
    const [position, game] = await Promise.all(
      ["The position on show", "The game"].map((label) => page.getByLabel(label, { exact: true }).inputValue()),
    );
    await shows(await world.visit(position), await fenOf(page));
    const other = await world.visit(game);
    for (const text of ["Åsa <b>", "Sound", "i6h6"]) await sees(other, text);
    assert.deepEqual([await world.server.games(), other.url()], [[], game]);
    await click(other, "a2", "d5");
    await other.waitForURL(/#game=/);
    for (const [link, cause] of [
      [game.slice(0, -9), "may have been cut short"],
      [game.replace("record=1", "record=2"), "a later release"],
      [position.split("%20")[0], "does not say whose move it is"],
      [position.replace("=", "=s"), /link is damaged.*expected 5/],
      [page.url(), "no such game in this browser"],
    ]) {
      await other.goto(link);
      await sees(other, cause);
    }
  });

  test("a link of version 1 and a game that was stored in version 1 of the database open", async () => {
    const page = await world.visit(
      `${world.server.origin}/#record=1.eJyLDkssykzMK1FQKi5JzEtJLEpRiuXiMtRTSDRMMlKoDs4vzUupVdACAAMODGc`,
    );
    await sees(page, "Sound");
    const game = JSON.parse(readFileSync(new URL("../../../tests/data/board-game-v2.json", import.meta.url)));
    await page.evaluate(async (game) => {
      const database = await new Promise(
        (done) => (indexedDB.open("sumito").onsuccess = (it) => done(it.target.result)),
      );
      const transaction = database.transaction("games", "readwrite");
      for (const entry of [
        { id: "whole", game },
        { id: "later", game: { version: 99 } },
      ])
        transaction.objectStore("games").put({ ...entry, revision: 3 });
      await new Promise((done) => (transaction.oncomplete = done));
    }, game);
    await page.goto(`${world.server.origin}/#`);
    for (const text of [game.names.join(" – "), "saved in format 99"]) await sees(page, text);
  });

  for (const [fault, words, breakStorage] of [
    ["is refused", "refuses to store games", () => (indexedDB.open = () => document.createElement(""))],
    [
      "is full",
      "storage is full",
      () =>
        (IDBObjectStore.prototype.put = () => {
          throw new DOMException("", "QuotaExceededError");
        }),
    ],
  ])
    test(`if storage ${fault}, it says so, and the game goes on and can be saved`, async () => {
      const page = await world.visit("about:blank");
      await page.addInitScript(breakStorage);
      await page.goto(world.server.link);
      for (const label of ["Two at this screen", "Standard"]) await page.getByText(label, { exact: true }).click();
      await press(page, "Start the game");
      await click(page, "a1", "d4", "i5", "f5");
      await listed(page, "i5h5").waitFor();
      await sees(page.getByRole("alert"), words);
      const [warning, board] = [
        await page.locator(".unstored").boundingBox(),
        await page.locator(".screen").boundingBox(),
      ];
      assert.ok(warning.y >= 48 && warning.y + warning.height <= board.y);
      await sees(await anotherTab(page), /stays in another tab|no such game/);
      await page.bringToFront();
      await click(page, "a2", "d5");
      await listed(page, "a2b3").waitFor();
      await press(page, "Save…");
      await page.waitForFunction(() => document.querySelector("dialog textarea").value.includes("1. a1b2 i5h5"));
    });

  test("a game goes on in the tab that opened it last, and a tab that missed this cannot overwrite it", async () => {
    const first = await world.openGame({ mode: "hotseat" });
    await click(first, "a1", "d4");
    await says(first, "White to move.");
    const second = await anotherTab(first);
    await sees(first, "opened in another tab");

    await second.context().addInitScript(() => (BroadcastChannel.prototype.postMessage = () => {}));
    const third = await anotherTab(second);
    await click(third, "i5", "f5");
    await says(third, "Black to move.");
    await second.bringToFront();
    await click(second, "i6", "f6");
    await sees(second, "changed or deleted in another tab");
    await press(second, "Try again");
    await listed(second, "i5h5").waitFor();
    assert.equal(await listed(second, "i6h6").count(), 0);

    await first.bringToFront();
    await first.goto(`${world.server.origin}/#`);
    await press(first, "Delete");
    await confirm(first, "Delete");
    await sees(second, "has been deleted");
  });

  test("a comment that is saved after another tab took the game is refused, and its text is kept", async () => {
    const first = await world.openGame({ mode: "analysis" });
    await press(first, "Comment");
    await first.getByLabel("Comment", { exact: true }).fill("Keep this");
    await anotherTab(first);
    await first.bringToFront();
    await sees(first, "opened in another tab");
    await confirm(first, "Save");
    await sees(first.getByRole("dialog"), "Not saved. The game has been opened in another tab");
    assert.equal(await first.getByLabel("Comment", { exact: true }).inputValue(), "Keep this");
  });

  test("the first visit says that it is loading", async () => {
    const page = await world.visit("about:blank");
    await page.route("**/*.wasm", () => {});
    await page.goto(world.server.link);
    await sees(page, "Loading…");
  });

  test("a reload keeps the moves and the time that was used", async () => {
    const page = await world.openGame({ mode: "hotseat", clock: { base: 3_600_000, increment: 0 } });
    await click(page, "a1", "d4", "i5", "f5");
    const clock = page.locator("[data-side=black] .clock");
    await clock.filter({ hasText: /^(?!60:00|59:5[789])/ }).waitFor();
    await page.reload();
    await listed(page, "i5h5").waitFor();
    assert.ok((await clock.textContent()) < "59:59");
  });
});

// Playwright can turn the cache on only in Chromium.
if (!IS_FIREFOX)
  inBrowser(
    "the static site, with the back/forward cache",
    (world) => {
      test("a clock waits while the tab is at another page", async () => {
        const page = await world.openGame({ mode: "hotseat", clock: { base: 3_600_000, increment: 0 } });
        await click(page, "a1", "d4", "i5", "f5");
        await page.locator("[data-side=black] .clock.running").waitFor();
        // Playwright loses sight of a page that comes from the cache, so the page reports for itself.
        await page.evaluate(() => {
          const now = performance.now.bind(performance);
          addEventListener("pagehide", () => (performance.now = () => now() + 7_200_000));
          const before = document.querySelector(".screen");
          setInterval(() => {
            const status = document.querySelector(".status")?.textContent;
            if (status && (!before.isConnected || status.includes("wins"))) localStorage.report = status;
          }, 50);
        });
        const observer = await anotherTab(page, `${world.server.origin}/#editor`);
        await page.bringToFront();
        await page.goto(`${world.server.origin}/api.js`);
        await page.evaluate(() => history.back());
        const report = await observer.waitForFunction(() => localStorage.report, null, { polling: 50 });
        assert.equal(await report.jsonValue(), "Black to move.");
      });
    },
    { hasPageCache: true },
  );
