import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import { chromium } from "playwright-core";
import { SUMITO, Server } from "../server.js";

const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const sees = (page, text) => page.getByText(text).first().waitFor();
const shows = (page, start) => page.locator(`.board[data-fen^="${start}"]`).waitFor();

async function spot(page, cell) {
  const { x, y, width, height } = await page.locator(`[data-cell=${cell}]`).boundingBox();
  return [x + width / 2, y + height / 2];
}

async function click(page, ...cells) {
  await page.locator(".board.playable").waitFor();
  for (const cell of cells) await page.mouse.click(...(await spot(page, cell)));
}

async function drag(page, first, ...rest) {
  await page.locator(".board.playable").waitFor();
  await page.mouse.move(...(await spot(page, first)));
  await page.mouse.down();
  for (const cell of rest) await page.mouse.move(...(await spot(page, cell)), { steps: 4 });
  await page.mouse.up();
}

describe("the board", { timeout: 600_000 }, () => {
  let browser, server, problems;
  before(async () => (browser = await chromium.launch({ executablePath: process.env.CHROMIUM })));
  after(() => browser.close());
  beforeEach(async () => {
    problems = [];
    server = await new Server().start();
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    await server.remove();
    assert.deepEqual(problems, []);
  });

  async function visit(link, device = { viewport: { width: 1280, height: 800 } }) {
    const page = await (await browser.newContext(device)).newPage();
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("request", (request) => request.url().includes(server.origin) || problems.push(request.url()));
    page.on("dialog", (dialog) => dialog.accept());
    await page.goto(link);
    return page;
  }

  async function startGame(choices, device) {
    const page = await visit(server.link, device);
    for (const label of choices) await page.getByText(label, { exact: true }).click();
    await press(page, "Start the game");
    await page.locator(".board[data-fen]").waitFor();
    return page;
  }

  async function openGame(settings) {
    const { id, token } = await server.create(settings);
    return visit(`${server.link}&game=${id}&seat=${token}`);
  }

  test("a game against the computer, to its end", async () => {
    const page = await startGame(["Belgian daisy", "Easy"]);
    for (let turn = 0; ; turn++) {
      const status = await page
        .getByRole("status")
        .filter({ hasText: /Your move|wins|Draw/ })
        .textContent();
      if (!status.includes("Your move")) break;
      const fen = await page.locator(".board").getAttribute("data-fen");
      const listed = execFileSync(
        SUMITO,
        ["moves", "--position", fen, "--depth", "5", "--json", "--option", "Notation=nacre"],
        { encoding: "utf8" },
      );
      const { marbles, move } = JSON.parse(listed.split("\n")[0]);
      await click(page, ...new Set([marbles[0], marbles.at(-1)]), move.slice(2));
      await page
        .locator(".move-list button")
        .nth(2 * turn)
        .waitFor();
    }
    await sees(page, "Black wins: six marbles are off.");
    assert.equal(await page.locator("[data-side=black] .captures .white").count(), 6);
  });

  test("a broadside in one gesture, an ejection, undo and redo", async () => {
    const page = await openGame({ mode: "hotseat", start: "5/6/7/8/ss4SSs/8/2SSS2/6/5 0 0 b" });
    await drag(page, "c3", "c5", "d6");
    await shows(page, "5/6/7/8/ss4SSs/3SSS2/7/6/5 0 0 w");
    await drag(page, "e1", "e2");
    await shows(page, "5/6/7/8/1ss3SSs/3SSS2/7/6/5 0 0 b");
    await click(page, "e7", "e9");
    await shows(page, "5/6/7/8/1ss4SS/3SSS2/7/6/5 1 0 w");
    assert.equal(await page.locator("[data-side=black] .captures .white").count(), 1);
    await press(page, "Undo");
    await shows(page, "5/6/7/8/1ss3SSs/3SSS2/7/6/5 0 0 b");
    await press(page, "Redo");
    await shows(page, "5/6/7/8/1ss4SS/3SSS2/7/6/5 1 0 w");
  });

  test("a hint, move now, undo and resigning against the computer", async () => {
    const page = await openGame({ mode: "computer", level: 10, clock: { base: 86_400_000, increment: 0 } });
    await press(page, "Hint");
    await page.locator(".arrow.advice").first().waitFor();
    await click(page, "a1", "d4");
    await press(page, "Move now");
    await page.locator(".move-list button").nth(1).waitFor();
    await press(page, "Undo");
    await sees(page, "No moves yet.");
    await press(page, "Resign");
    await sees(page, "White wins: Black resigned.");
  });

  test("touch on a phone, and the keyboard on a flipped board", async () => {
    const page = await startGame(["Two at this screen", "Standard"], PHONE);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 375));
    for (const cell of ["c3", "c5", "d3"]) await page.touchscreen.tap(...(await spot(page, cell)));
    await shows(page, "sssss/ssssss/2sss2/8/9/2SSS3/7/");
    await press(page, "Flip");
    await page.locator(".board").focus();
    for (const key of ["ArrowDown", "ArrowDown", "Enter", "ArrowUp", "Enter"]) await page.keyboard.press(key);
    await sees(page, "Black to move.");
  });

  test("the enumerator's 44 moves at the standard start, and live analysis", async () => {
    const page = await startGame(["Analysis", "Standard"]);
    await sees(page, /Depth \d+/);
    assert.match(await page.locator(".evaluation .number").textContent(), /\d\.\d\d/);
    await page.getByRole("tab", { name: "Legal moves" }).click();
    const seen = new Set();
    for (let nth = 1; nth <= 44; nth++) {
      assert.equal(await page.locator(".count").textContent(), `Move ${nth} of 44`);
      assert.match(await page.locator(".details .score").textContent(), /\d\.\d\d/);
      assert.ok(await page.locator(".arrow.advice").count());
      seen.add(await page.locator(".move-name").textContent());
      await page.getByRole("button", { name: "Next", exact: true }).dispatchEvent("click");
    }
    assert.equal(seen.size, 44);
    await press(page, "Previous");
    await sees(page, "Move 44 of 44");
  });

  test("loading and saving an abalone95 file, with its colours", async () => {
    const saved = `255\n65280\n1\n2\n${"1\n".repeat(50)}${"0\n".repeat(6)}${"2\n".repeat(5)}`;
    const page = await visit(server.link);
    await press(page, "Open a file…");
    await page
      .getByLabel("A file")
      .setInputFiles({ name: "old.sav", mimeType: "text/plain", buffer: Buffer.from(saved) });
    await press(page, "Open");
    await shows(page, "SSSSS/SSSSSS/");
    assert.equal(
      await page.locator("[data-marble=i5]").evaluate((marble) => getComputedStyle(marble).fill),
      "rgb(255, 0, 0)",
    );
    await press(page, "Save…");
    await page.getByLabel("Format").selectOption("abalone95");
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
    assert.equal(readFileSync(await download.path(), "utf8"), saved);
  });

  test("the editor, and its examples with no legal move", async () => {
    const page = await visit(`${server.link}&editor`);
    await page.getByLabel("Examples").selectOption({ label: "No legal move: a group in pac" });
    await shows(page, "5/6/7/8/9/ss1s4/");
    await page.getByText("White", { exact: true }).first().click();
    await click(page, "e5");
    await press(page, "Analyse");
    await sees(page, "White wins: Black has no legal move.");
    await shows(page, "5/6/7/8/4s4/ss1s4/");
  });

  test("two browsers play and chat, and markup stays text", async () => {
    const host = await startGame(["A friend, by link", "Standard"]);
    const invitation = await host.getByLabel("Invitation link").inputValue();
    const [guest, watcher] = [await visit(invitation), await visit(invitation.split("&")[0])];
    await click(host, "a1", "d4");
    await click(guest, "i5", "f5");
    for (const page of [host, guest, watcher]) await shows(page, "1ssss/ssssss/2sss2/3s4/9/3S4/");

    const markup = '<img src=x onerror="throw 1"><b>hi</b>';
    await guest.getByLabel("Your name").fill("<i>Guest</i>");
    await guest.getByLabel("Message").fill(markup);
    await press(guest, "Send");
    await sees(host, markup);
    assert.equal(await host.getByRole("log").textContent(), `<i>Guest</i>: ${markup}`);
    assert.equal(await host.locator("main img, main b, .name i").count(), 0);

    await press(guest, "Ask to take back");
    await press(host, "Allow");
    await shows(watcher, "sssss/ssssss/2sss2/8/9/3S4/");
  });

  test("a wrong seat is refused", async () => {
    const { id } = await server.create({ mode: "remote" });
    const page = await visit(`${server.origin}/#game=${id}&seat=${"0".repeat(32)}`);
    await sees(page, "This link does not give a seat in this game.");
    assert.equal(await page.locator(".board").count(), 0);
    await page.goto(server.origin);
    await sees(page, "To start games, open the link");
  });

  test("kill -9 of the server loses no move and no chat", async () => {
    const { id, token, host, guest } = await server.pair();
    const page = await visit(`${server.link}&game=${id}&seat=${token}`);
    host.send({ type: "chat", text: "Still here" });
    await click(page, "a1", "d4");
    await guest.until("game", (game) => game.history.length === 1);
    guest.send({ type: "move", ply: 1, move: "i5h5" });
    await guest.until("game", (game) => game.history.length === 2);
    await server.kill();
    await sees(page, "The connection is lost.");
    await server.start();
    await click(page, "a2", "d5");
    await shows(page, "1ssss/ssssss/2sss2/3s4/9/3SS3/");
    await page.reload();
    await sees(page, "Still here");
    await page.getByRole("link", { name: "Games" }).click();
    await sees(page, "3 plies");
  });
});
