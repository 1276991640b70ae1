import assert from "node:assert/strict";
import { test } from "node:test";
import {
  DESKTOP,
  PHONE,
  control,
  drag,
  fenOf,
  finger,
  hold,
  inBrowser,
  mouse,
  press,
  says,
  sees,
  shows,
  taps,
} from "./harness.js";

inBrowser("gestures", (world) => {
  for (const [name, handOf, device] of [
    ["mouse", mouse, DESKTOP],
    ["touch", finger, PHONE],
  ]) {
    test(`imprecise drags and taps by ${name}`, async () => {
      const page = await world.openGame({ mode: "hotseat" }, device);
      const [hand, start] = [await handOf(page), await fenOf(page)];
      const sweep = [
        ["c3", -0.2, 0.15],
        ["c4", 0, -0.2],
        ["c5", 0.1, 0.1],
      ];
      const plays = async (move) => {
        await says(page, "White to move.");
        assert.equal(await page.locator(".move-list .current").textContent(), move);
        await press(page, "Undo");
        await shows(page, start);
      };
      const playsNothing = async (selected) => {
        assert.deepEqual([await fenOf(page), await page.locator(".ring.choice").count()], [start, selected]);
        await page.keyboard.press("Escape");
      };

      await drag(hand, ...sweep, ["c5", 0, -0.9]);
      await playsNothing(3);
      await drag(hand, ...sweep, ["d5", 0.1, 0], "e5");
      await plays("c3c5d3");
      await drag(hand, ...sweep, ["d6", 0.2, 0.1]);
      await plays("c3c5d4");
      await drag(hand, ...sweep, "d6", "c5");
      await playsNothing(3);
      await drag(hand, ...sweep, ["c6", 0, 0.2]);
      await plays("c3c4");
      await drag(hand, ["c3", 0.2, 0], "d3", ["i5", -1, -0.9]);
      await playsNothing(0);

      await hold(hand, ...sweep, ["c5", 0.35, -0.6]);
      await page.locator("[data-marble=c3][style*=translate]").waitFor();
      await page.keyboard.press("Escape");
      await hand.up();
      await playsNothing(0);
      assert.equal(await page.locator("[data-marble][style*=translate]").count(), 0);

      await taps(hand, ["c3", 0.3, 0.3], ["c5", -0.35, 0], ["d4", 0.2, -0.2]);
      await plays("c3c5d3");
      await taps(hand, "c3", "c5");
      await drag(hand, "c4", ["d5", 0.2, 0]);
      await plays("c3c5d4");
    });
  }

  test("the end of the game calls off a drag", async () => {
    const page = await world.openGame({ mode: "hotseat" });
    const hand = mouse(page);
    await hold(hand, "c3", "d4");
    await control(page, "Resign").dispatchEvent("click");
    await control(page.getByRole("dialog"), "Resign").dispatchEvent("click");
    await says(page, "Black resigned.");
    await hand.up();
    await sees(page.locator(".result"), "White wins");
    assert.equal(await page.locator(".move-list button").count(), 0);
  });

  test("an ejection, and the keyboard on a board that stays flipped", async () => {
    const page = await world.openGame({ mode: "hotseat", start: "5/6/7/8/ss4SSs/8/2SSS2/6/5 0 0 b" });
    await drag(mouse(page), "e7", "e9");
    await shows(page, "5/6/7/8/ss5SS/8/2SSS2/6/5 1 0 w");
    assert.equal(await page.locator("[data-side=black] .captures .white").count(), 1);
    assert.equal(await page.locator("[data-side=black] .tally").textContent(), "1");
    await press(page, "Flip");
    await page.reload();
    await page.locator(".player.top[data-side=black]").waitFor();
    await page.locator(".board.playable").focus();
    for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "Enter", "ArrowLeft", "Enter"])
      await page.keyboard.press(key);
    await shows(page, "5/6/7/8/s1s4SS/");
  });
});
