import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { SUMITO } from "../server.js";
import { launch } from "./harness.js";

const MARKUP = "</script><img src=x onerror=alert(1)> & 'Co'";

const sumito = (...words) => execFileSync(SUMITO, words, { encoding: "utf8", stdio: "pipe" });

/** The rows and scores of a FEN, from what is drawn. */
function drawnPosition() {
  const symbols = [...document.querySelectorAll("#board circle")].map(
    (cell) => ({ black: "S", white: "s" })[cell.getAttribute("class")] ?? ".",
  );
  const rows = [5, 6, 7, 8, 9, 8, 7, 6, 5].map((length) => symbols.splice(0, length).join("")).reverse();
  const scores = ["black", "white"].map((side) => parseInt(document.getElementById(`${side}-score`).textContent));
  return [rows.join("/").replace(/\.+/g, (run) => run.length), ...scores].join(" ");
}

describe("a report's page", { timeout: 600_000 }, () => {
  const folder = mkdtempSync(join(tmpdir(), "sumito-report-"));
  const [games, address] = [join(folder, "games"), pathToFileURL(join(folder, "page.html")).href];
  const problems = [];
  let browser;

  before(async () => {
    // Each side of the book's position can eject at once, so the games have moves of every kind.
    writeFileSync(join(folder, "book"), "2S2/4S1/1sSS3/3ss3/2sSSS3/1ssSS3/sssSss1/1S1ssS/5 1 2 w 10 35");
    const engines = ["self,name=Strong", `self,option.Level=1,name=${MARKUP}`, "false,proto=fenline,name=Broken"];
    const flags = ["--depth=2", "--games=10", "--max-plies=250", `--book=${folder}/book`, `--event=${MARKUP}`];
    sumito("match", "--out", games, ...flags, ...engines.map((engine) => `--engine=${engine}`));
    sumito("report", games, "--html", join(folder, "page.html"));
    browser = await launch();
  });
  afterEach(() => assert.deepEqual(problems.splice(0), []));
  after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
  });

  async function visit(hash = "", width = 1280) {
    const page = await browser.newPage({ viewport: { width, height: 800 } });
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => problems.push(message.text()));
    page.on("request", (request) => request.url().startsWith(address) || problems.push(request.url()));
    await page.goto(address + hash);
    return page;
  }

  test("replays every ply as the rules have it, and saves the game", async () => {
    for (const number of [1, 2]) {
      const [page, file] = [await visit(`#game-${number}`), join(folder, "game.apgn")];
      const game = sumito("report", games, "--game", `${number}`);
      writeFileSync(file, game);
      const fens = sumito("convert", file, "--to", "fen", "--every-ply").trim().split("\n");
      for (const fen of fens) {
        assert.equal(await page.evaluate(drawnPosition), fen.split(" ").slice(0, 3).join(" "));
        await page.keyboard.press("ArrowRight");
      }
      assert.match(await page.locator("#ply").textContent(), / · score [+-].* · depth \d+ · [\d.]+ s$/);

      // Firefox tells its driver nothing of downloads.
      await page.evaluate(() => {
        URL.createObjectURL = (blob) => ((window.saved = blob.text()), "#");
        HTMLAnchorElement.prototype.click = () => {};
      });
      await page.getByText("Save as APGN").click();
      writeFileSync(file, await page.evaluate(() => window.saved));
      assert.equal(sumito("convert", file, "--to", "apgn"), game);
    }
  });

  test("keeps names as text, and fits a phone", async () => {
    const page = await visit("", 360);
    for (const place of ["h1", "#white-name"]) assert.equal(await page.locator(place).textContent(), MARKUP);
    assert.equal(await page.locator("img").count(), 0);
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 360);
    const lost = await page.locator("#standings td").last().boundingBox();
    assert.ok(lost.x + lost.width <= 360, "the last column of the standings is in sight");
  });

  test("lists games by page, engine and result, and leads from a forfeit to its game", async () => {
    const page = await visit();
    const range = () => page.locator("#range").textContent();
    assert.equal(await range(), "1 to 25 of 30");
    await page.getByText("Later").click();
    assert.equal(await range(), "26 to 30 of 30");
    await page.locator("#engine").selectOption(MARKUP);
    assert.equal(await range(), "1 to 20 of 20");
    await page.locator("#outcome").selectOption("forfeit");
    assert.equal(await range(), "1 to 10 of 10");
    await page.locator("#forfeits a").first().click();
    await page.getByRole("heading", { name: /^Game 3 · 1-0 · forfeit: White crashed/ }).waitFor();
  });
});
