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
  remoteTest,
  says,
  sees,
  shows,
  tab,
} from "./harness.js";

const DAY = { base: 86_400_000, increment: 0 };

/** Counts the tones that a page plays. */
function listen(page) {
  return page.evaluate(() => {
    window.tones = 0;
    OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => window.tones++;
  });
}

inBrowser("playing", (world) => {
  test("a game against the computer, to its end, and a rematch", async () => {
    // Black has a head start, since each of the computer's replies takes half a second.
    const fen = "ss1SS/sssSSS/1ss1SS1/8/9/8/1SS1ss1/SSSsss/SS1ss 5 0 b";
    const page = await world.startGame(["Easy"], `${world.server.link}&${new URLSearchParams({ fen })}`);
    for (;;) {
      const status = await page
        .getByRole("status")
        .filter({ hasText: /Your move|wins|Draw/ })
        .textContent();
      if (!status.includes("Your move")) break;
      const flags = ["--position", await fenOf(page), "--depth", "5", "--json", "--option", "Notation=nacre"];
      const { marbles, move } = JSON.parse(
        execFileSync(SUMITO, ["moves", ...flags], { encoding: "utf8" }).split("\n")[0],
      );
      await click(page, ...new Set([marbles[0], marbles.at(-1)]), move.slice(2));
    }
    await says(page, "Black wins: six marbles are off.");
    await sees(page.locator(".result.win"), "You won!");
    assert.equal(await page.locator("[data-side=black] .captures .white").count(), 6);
    await control(page.locator(".result"), "Rematch").click();
    await says(page, "Your move, as White.");
    assert.equal((await world.server.games()).length, 2);
  });

  test("a hint, move now, undo, redo, a draw that is declined, and resigning", async () => {
    const page = await world.openGame({ mode: "computer", level: 10, clock: DAY });
    const enabled = () => Promise.all(["Undo", "Redo"].map((name) => control(page, name).isEnabled()));
    assert.deepEqual(await enabled(), [false, false]);
    await press(page, "Hint");
    await page.locator(".arrow.advice").first().waitFor();
    await click(page, "a1", "d4");
    await press(page, "Move now");
    await says(page, "Your move");
    await press(page, "Undo");
    await shows(page, "sssss/ssssss/2sss2/8/9/8/");
    assert.deepEqual(await enabled(), [false, true]);
    await press(page, "Draw");
    await sees(page, "Sumito, level 10 declined the draw.");
    await press(page, "Resign");
    await confirm(page, "Resign");
    await sees(page.locator(".result.loss"), "You lost");
    await says(page, "White wins: Black resigned.");
  });

  test("with a clock, the computer's reply lets the player's move finish", async () => {
    const page = await world.openGame({ mode: "computer", level: 1, clock: DAY });
    await page.locator(".board").evaluate((board) => {
      window.times = [];
      addEventListener("pointerup", () => (window.times[0] = performance.now()), true);
      new MutationObserver(() => (window.times[1] = performance.now())).observe(board, {
        attributeFilter: ["data-fen"],
      });
    });
    await click(page, "a1", "d4");
    await page.locator(".move-list button").nth(1).waitFor();
    assert.ok(await page.evaluate(() => window.times[1] - window.times[0] > 400));
  });

  test("named players at one screen, low time, sounds and their switch", async () => {
    const page = await world.visit(world.server.link);
    await page.getByText("Two at this screen").click();
    await page.getByLabel("Black’s name").fill("Ann");
    await page.getByLabel("White’s name").fill("ann");
    await press(page, "Start the game");
    await sees(page, "The two players need different names.");
    await page.getByLabel("White’s name").fill("Bob");
    await control(page, "Start the game").dblclick();
    await sees(page.locator("[data-side=white]"), "Bob");
    assert.equal((await world.server.games()).length, 1);

    await listen(page);
    await click(page, "a1", "d4");
    await says(page, "White to move.");
    const tones = await (await page.waitForFunction(() => window.tones)).jsonValue();
    await press(page, "Settings");
    await page.getByLabel("Sounds").click();
    await page.getByLabel("Black’s marbles").fill("#f7f5f0");
    await sees(page, "too alike");
    assert.equal(await page.evaluate(() => document.body.style.getPropertyValue("--black")), "#1d1f24");
    await closeDialog(page);
    await click(page, "i5", "f5");
    await listed(page, "i5h5").waitFor();
    await page.waitForTimeout(300);
    assert.equal(await page.evaluate(() => window.tones), tones);

    const { id, token } = await world.server.create({
      mode: "hotseat",
      names: ["Ann", "Bob"],
      clock: { base: 1000, increment: 0 },
    });
    await page.goto(`${world.server.origin}/#game=${id}&seat=${token}`);
    await page.locator("[data-side=black] .clock.low").waitFor();
    await click(page, "a1", "d4", "i5", "f5");
    await sees(page.locator(".result"), "Bob wins");
    await says(page, "Black ran out of time");
  });

  remoteTest("two friends chat, take back, draw and play again, and markup stays text", async () => {
    const host = await world.startGame(["A friend, by link", "Standard"]);
    const invitation = await host.getByLabel("Invitation link").inputValue();
    const [guest, watcher] = [await world.visit(invitation), await world.visit(invitation.split("&")[0])];
    await click(host, "a1", "d4");
    await click(guest, "i5", "f5");
    for (const page of [host, guest, watcher]) await shows(page, "1ssss/ssssss/2sss2/3s4/9/3S4/");
    for (const help of ["Edit", "Play from here", "Analyse a copy", "Hint"])
      assert.equal(await control(host, help).count(), 0);

    // In Firefox only real keys make a field's `change` event.
    const rename = async (name) => {
      await guest.getByLabel("Your name").selectText();
      await guest.keyboard.type(name);
      await guest.keyboard.press("Enter");
    };
    await rename("HOST");
    await sees(guest, "The other player has that name.");
    const markup = '<img src=x onerror="throw 1"><b>hi</b>';
    await rename("<i>Guest</i>");
    await guest.getByLabel("Message").fill(markup);
    await press(guest, "Send");
    await sees(host, markup);
    assert.equal(await host.getByRole("log").textContent(), `<i>Guest</i>: ${markup}`);
    assert.equal(await host.locator("main img, main b, .name i").count(), 0);

    await press(host, "Take back");
    await sees(guest, "Host asks to take the last two moves back.");
    await press(host, "Withdraw");
    await press(guest, "Take back");
    await sees(host, "asks to take a move back.");
    await press(host, "Decline");
    await sees(guest, "Host declined the take-back.");
    await press(guest, "Take back");
    await control(host, "Accept").waitFor();
    await press(guest, "Withdraw");
    await control(host, "Accept").waitFor({ state: "hidden" });
    await press(guest, "Take back");
    await press(host, "Accept");
    await shows(watcher, "sssss/ssssss/2sss2/8/9/3S4/");

    await press(host, "Draw");
    await press(guest, "Accept");
    await says(watcher, "Draw: both sides agreed.");
    await control(guest.locator(".result"), "Rematch").click();
    await press(host, "Accept");
    await says(guest, "Your move, as Black.");
    await shows(watcher, "sssss/ssssss/2sss2/8/9/8/");
    await watcher.goto(invitation);
    await says(watcher, "Your move, as Black.");
  });

  remoteTest("new remarks give a sign, and the chat opens at its newest", async () => {
    const pair = await world.server.pair();
    const page = await world.sit(pair);
    await tab(page, "Analysis");
    await sees(page, "The engine’s help is off");
    for (let nth = 1; nth <= 30; nth++) pair.guest.send({ type: "chat", text: `Remark ${nth}` });
    await page.locator('[role=tab][data-unread="30"]').waitFor();
    assert.match(await page.title(), /^\(30\)/);
    await tab(page, "Chat");
    await page.locator('[role=tab][data-unread="0"]').waitFor();
    assert.ok(
      await page
        .getByRole("log")
        .evaluate((log) => log.scrollTop > 0 && log.scrollHeight - log.scrollTop - log.clientHeight < 2),
    );
  });

  remoteTest("the invitation names an allowed host, and a wrong seat is refused", async () => {
    await world.server.restart("--allow-host", "board.example");
    const game = await world.server.create({ mode: "remote" });
    assert.match(
      await (await world.sit(game)).getByLabel("Invitation link").inputValue(),
      /^https:\/\/board\.example\/#game=/,
    );
    const page = await world.visit(`${world.server.origin}/#game=${game.id}&seat=${"0".repeat(32)}`);
    await sees(page, "This link does not give a seat in this game.");
    assert.equal(await page.locator(".board").count(), 0);
    await page.goto(world.server.origin);
    await sees(page, "To start games, open the link");
  });
});
