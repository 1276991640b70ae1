import assert from "node:assert/strict";
import { test } from "node:test";
import { Relay } from "../relay.js";
import { PATIENT_ENGINE, movesOf } from "../server.js";
import { click, confirm, control, inBrowser, press, says, sees, shows } from "./harness.js";

const HOUR = { base: 3_600_000, increment: 0 };

async function say(page, text) {
  await page.getByLabel("Message").fill(text);
  await press(page, "Send");
}

inBrowser("connections", (world) => {
  test("a connection that goes silent is noticed, and what was done meanwhile arrives once", async (context) => {
    const { id, token, guest } = await world.server.pair();
    const relay = await new Relay().start(world.server.port);
    context.after(() => relay.close());
    const page = await world.visit("about:blank");
    await page.clock.install();
    await page.goto(`${relay.origin}/#game=${id}&seat=${token}`);
    await says(page, "Your move");
    relay.silence();
    await click(page, "a1", "d4");
    await says(page, /Sending your move…|The connection is lost/);
    await page.clock.runFor(8000);
    await says(page, "The connection is lost.");
    assert.equal(await control(page, "Resign").isEnabled(), false);
    await say(page, "Are you there?");
    await sees(page, "Not sent yet");

    relay.resume();
    // A connection that was opened in the silence has to time out too.
    await page.clock.runFor(9000);
    await says(page, "White to move.");
    await page.locator(".unsent").waitFor({ state: "detached" });
    await say(page, "Good.");
    const game = await guest.until("game", ({ chat }) => chat.at(-1)?.text === "Good.");
    assert.deepEqual([movesOf(game).length, game.chat.map(({ text }) => text)], [1, ["Are you there?", "Good."]]);
  });

  test("a move and a resignation in a silence arrive when the page is reopened", async (context) => {
    const { id, token, guest } = await world.server.pair();
    const relay = await new Relay().start(world.server.port);
    context.after(() => relay.close());
    const page = await world.visit(`${relay.origin}/#game=${id}&seat=${token}`);
    await says(page, "Your move");
    // With its timers cleared, the page does not notice the silence.
    await page.evaluate(() => Array.from({ length: setTimeout(() => {}) }, (_, timer) => clearInterval(timer)));
    relay.silence();
    await click(page, "a1", "d4");
    await press(page, "Resign");
    await confirm(page, "Resign");
    await page.waitForFunction(() => localStorage["sumito-bookmarks-1"].includes("resign"));
    const address = page.url();
    await page.goto("about:blank");
    relay.dropConnections();
    relay.resume();
    await page.goto(address);
    const game = await guest.until("game", ({ result }) => result);
    assert.deepEqual([movesOf(game), game.result.winner], [["a1b2"], "white"]);
  });

  test("an answer that is given while the server is down arrives, and a comment on a lost draft is refused", async () => {
    const page = await world.openGame({ mode: "hotseat" });
    await press(page, "Draw");
    const draft = await world.sit(await world.server.create({ mode: "analysis", draft: true }));
    await press(draft, "Comment");
    await draft.getByLabel("Comment", { exact: true }).fill("Keep this");
    await world.server.kill();
    await confirm(page, "Draw");
    await confirm(draft, "Save");
    await world.server.start();
    await says(page, "Draw: both sides agreed.");
    await sees(draft.getByRole("dialog"), "Not saved. There is no such game.");
    assert.equal(await draft.getByLabel("Comment", { exact: true }).inputValue(), "Keep this");
  });

  test("kill -9 of the server stops the clocks, and loses no move and no remark", async () => {
    const pair = await world.server.pair({ clock: HOUR });
    const page = await world.visit("about:blank");
    await page.clock.install();
    await page.goto(`${world.server.link}&game=${pair.id}&seat=${pair.token}`);
    await say(page, "Still here");
    await click(page, "a1", "d4");
    await pair.guest.until("game", (game) => movesOf(game).length === 1);
    pair.guest.send({ type: "move", at: 1, move: "i5h5" });
    const clock = page.locator("[data-side=black] .clock");
    await page.locator("[data-side=black] .clock.running").waitFor();

    await world.server.kill();
    await says(page, "The connection is lost.");
    const stopped = await clock.textContent();
    await say(page, "Typed while away");
    await page.clock.runFor(1500);
    assert.equal(await clock.textContent(), stopped);
    await press(page, "Save…");
    await sees(page.getByRole("dialog"), "The server does not answer.");
    assert.equal(await control(page, "Copy").isEnabled(), false);

    // The remark must outlast the page too.
    const address = page.url();
    await page.goto("about:blank");
    await world.server.start();
    const guest = await world.visit(`${world.server.origin}/#game=${pair.id}&seat=${pair.invitation}`);
    await says(guest, "The clock waits for Host.");
    await page.goto(address);
    await sees(guest, "Still here");
    await sees(guest, "Typed while away");
    await world.server.kill();
    await says(page, "The connection is lost.");
    await world.server.start();
    await click(page, "a2", "d5");
    await shows(guest, "1ssss/ssssss/2sss2/3s4/9/3SS3/");
    await page.getByRole("link", { name: "Games" }).click();
    await sees(page, "2 moves.");
  });

  test("a fourth analysis says that it waits, and then has its turn", async () => {
    await world.server.restart("--engine", PATIENT_ENGINE);
    const game = await world.server.create({ mode: "analysis" });
    const others = await Promise.all([0, 1, 2].map(() => world.server.join(game.id, null)));
    const page = await world.visit("about:blank");
    for (const seat of others) {
      seat.send({ type: "analyse", id: 1, at: 0, graph: [], focus: "lines" });
      await seat.until("line");
    }
    await page.goto(`${world.server.origin}/#game=${game.id}`);
    await sees(page, "This one waits its turn.");
    others[0].socket.close();
    await sees(page, "Depth 1");
  });
});
