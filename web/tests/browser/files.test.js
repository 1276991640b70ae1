import assert from "node:assert/strict";
import { test } from "node:test";
import {
  click,
  closeDialog,
  confirm,
  control,
  countCreations,
  inBrowser,
  listed,
  press,
  says,
  sees,
  shows,
  tab,
} from "./harness.js";

const game = (black, date, moves) =>
  `[Black "${black}"]\n[White "Bob"]\n[Date "${date}"]\n[Variant "belgian"]\n\n${moves}\n\n`;
const CLUB = [
  game("Ann", "2025.01.02", "1. a1b2 i5h5 1-0"),
  game("Broken", "2025.01.02", "1. a1a9 *"),
  game("Cy", "2026.03.04", "1. a1b2 i6h6 0-1"),
  game("Di", "2026.05.06", "1. a2b3 1/2-1/2"),
].join("");

inBrowser("files and the editor", (world) => {
  test("a file's games are filtered, stepped through and explored, and nothing is stored", async () => {
    const page = await world.openText(CLUB);
    await sees(page, "Black wins · 1 move · 2025-01-02");
    await sees(page, /game 2: .*a1a9/);
    await page.getByLabel("Filter").fill("2026 white wins");
    await sees(page, "1 of 4 games");
    await page.locator(".pick").click();
    await sees(page.locator("[data-side=black]"), "Cy");
    await press(page, "Previous game");
    await sees(page.locator("[data-side=black]"), "Ann");
    await page.reload();
    await control(page, "1 of 4").waitFor();
    assert.equal(await control(page, "Previous game").isEnabled(), false);

    await tab(page, "Openings");
    await press(page, "First position");
    const usual = page.locator(".openings button", { hasText: "2 games" });
    assert.equal(
      await usual.locator(".results").getAttribute("title"),
      "Black won 1, 0 drawn, White won 1, 0 with no result",
    );
    await press(page, "Next position");
    await page.locator(".openings button", { hasText: "i6h6" }).click();
    await says(page, "A line from the file’s games.");
    await sees(page, "No game of the file goes on from here.");
    await press(page, "Next game");
    await sees(page.locator("[data-side=black]"), "Cy");
    assert.deepEqual(await world.server.games(), []);
  });

  test("a file's game keeps its work, its source and its own word for how it ended", async () => {
    const abandoned = `[Event "Cup"]\n[Termination "Abandon"]\n${game("Eve", "2021.01.07", "1. a1b2 *")}`;
    const page = await world.openText(CLUB + abandoned);
    for (const [filter, name] of [
      ["1-0", "Ann"],
      ["2021.01.07", "Eve"],
    ]) {
      await page.getByLabel("Filter").fill(filter);
      assert.deepEqual(await page.locator(".pick strong").allTextContents(), [`${name} – Bob`]);
    }
    await page.locator(".pick").click();
    await says(page, "No result: the file says “Abandon”.");
    await press(page, "Comment");
    await page.getByLabel("Comment", { exact: true }).fill("Too soon");
    await confirm(page, "Save");
    await sees(page.locator(".move-list"), "Too soon");
    await press(page, "Previous game");
    await sees(page.locator("[data-side=black]"), "Di");
    await press(page, "Next game");
    await sees(page.locator(".move-list"), "Too soon");

    await page.getByRole("link", { name: "Games" }).click();
    await page.getByText("Cup · Game 5 of its file").click();
    await control(page, "5 of 5").waitFor();
    await tab(page, "Openings");
    await press(page, "First position");
    const usual = page.locator(".openings button", { hasText: "3 games" });
    await usual.waitFor();
    assert.deepEqual(await usual.locator(".results span").allTextContents(), ["33%", "", "33%", "33%"]);
  });

  test("the paste box's example opens, once for a double click", async () => {
    const page = await world.visit(world.server.link);
    const created = countCreations(page);
    await press(page, "Open a file…");
    await page.getByLabel("Or paste").fill("1. a1b2");
    await press(page, "Open");
    await sees(page, "choose its layout under “Start”");
    await page.getByLabel("Or paste").fill(await page.getByLabel("Or paste").getAttribute("placeholder"));
    await control(page, "Open").dblclick();
    await listed(page, "a1b2").waitFor();
    assert.equal(await created(), 1);
  });

  test("an abalone95 file is saved with the colours on show, and the dialog says what it drops", async () => {
    const marbles = `1\n2\n${"1\n".repeat(50)}${"0\n".repeat(6)}${"2\n".repeat(5)}`;
    const page = await world.visit(world.server.link);
    await press(page, "Open a file…");
    const buffer = Buffer.from(`255\n65280\n${marbles}`);
    await page.getByLabel("A file").setInputFiles({ name: "old.sav", mimeType: "text/plain", buffer });
    await press(page, "Open");
    await shows(page, "SSSSS/SSSSSS/");
    assert.equal(
      await page.locator("[data-marble=i5]").evaluate((marble) => getComputedStyle(marble).fill),
      "rgb(255, 0, 0)",
    );
    const saved = async () => {
      await press(page, "Save…");
      await page.getByLabel("Format").selectOption("abalone95");
      await sees(page, "It drops whose move it is");
      await page.evaluate(() => {
        URL.createObjectURL = (blob) => ((window.downloaded = blob.text()), "#");
        HTMLAnchorElement.prototype.click = () => {};
      });
      await press(page, "Download");
      await closeDialog(page);
      return page.evaluate(() => window.downloaded);
    };
    assert.equal(await saved(), buffer.toString());
    await press(page, "Edit");
    await page.locator(".editor").waitFor();
    assert.equal(await saved(), buffer.toString());
    await press(page, "Analyse");
    await page.locator(".screen").waitFor();
    assert.equal(await saved(), buffer.toString());
    await press(page, "Settings");
    await press(page, "Classic");
    await closeDialog(page);
    assert.equal(await saved(), `${0x241f1d}\n${0xf0f5f7}\n${marbles}`);
  });

  test("the editor takes what is typed, refuses a wrong FEN, keeps its set-up, and saves", async () => {
    const page = await world.visit(`${world.server.link}&editor`);
    await page.getByLabel("Examples").selectOption({ label: "No legal move: a group in pac" });
    await page.getByText("White", { exact: true }).first().click();
    await click(page, "e5");
    await page.reload();
    await shows(page, "5/6/7/8/4s4/ss1s4/");
    await press(page, "Analyse");
    await says(page, "White wins: Black has no legal move.");
    await page.evaluate(() => history.back());
    await page.locator(".editor").waitFor();
    await shows(page, "5/6/7/8/4s4/ss1s4/");

    await page.getByLabel("FEN").fill("5/6/7/8/99/8/7/6/5 0 0 b");
    await press(page, "Analyse");
    await page.locator(".editor .problem:not(:empty)").waitFor();
    await page.getByLabel("FEN").fill("5/6/7/8/1ss3SSs/8/7/6/5 5 0 b");
    await press(page, "Save…");
    await page.locator("dialog .primary:enabled").waitFor();
    assert.equal(await page.getByLabel("What will be saved").inputValue(), "5/6/7/8/1ss3SSs/8/7/6/5 5 0 b 0 1\n");
    await closeDialog(page);
    await page.getByLabel("FEN").fill("5/6/7/8/2ss2SSs/8/7/6/5 5 0 b");
    await press(page, "Analyse");
    await page.locator('.screen .board[data-fen^="5/6/7/8/2ss2SSs/"]').waitFor();
  });
});
