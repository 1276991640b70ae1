// Runs tests in the browser at BROWSER_PATH, each with a server of its own, and acts in it as a person would.
// With BOARD=site, that is a plain file server for the static site.

import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import { chromium, firefox } from "playwright-core";
import { FileServer } from "../built.js";
import { Server } from "../server.js";

const executablePath = process.env.BROWSER_PATH;
export const IS_FIREFOX = process.env.BROWSER_KIND === "Firefox";

const IS_SITE = process.env.BOARD === "site";

/** A test of play with a friend, which the static site does not have. */
export const remoteTest = IS_SITE ? () => {} : test;

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: !IS_FIREFOX };
export const PHONE_ON_ITS_SIDE = { ...PHONE, viewport: { width: 667, height: 375 } };

/**
 * The first four start two more processes for each window, which doubles a short test's time. The others are off under
 * Playwright by default, and are repeated because this list replaces its own.
 */
const DISABLED_FEATURES = `WebUIOmniboxPopup WebUIOmniboxAimPopup PreloadTopChromeWebUI SpareRendererForSitePerProcess
  AimEnabled AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose DialMediaRouteProvider HttpsUpgrades
  MediaRouter NetworkTimeServiceQuerying OptimizationHints PaintHolding Translate`.split(/\s+/);

export function launch(hasPageCache = false) {
  // The channel makes Playwright drive an unpatched Firefox, over WebDriver BiDi.
  if (IS_FIREFOX) return firefox.launch({ executablePath, channel: "moz-firefox" });
  const args = ["--disable-gpu", `--disable-features=${DISABLED_FEATURES}`];
  // People have the back/forward cache, which Playwright would turn off.
  return chromium.launch({
    executablePath,
    args,
    ignoreDefaultArgs: hasPageCache ? ["--disable-back-forward-cache"] : [],
  });
}

/** Stands in for the server. The games are those of the browser that was opened last. */
class Site extends FileServer {
  get link() {
    return `${this.origin}/#host=none`;
  }

  async restart() {}

  #call(name, argument) {
    return this.page.evaluate(async ([name, argument]) => (await import("./api.js"))[name](argument), [name, argument]);
  }

  create(settings) {
    return this.#call("createGame", { start: "standard", side: "black", ...settings });
  }

  games() {
    return this.#call("listGames");
  }

  layouts() {
    return this.#call("listLayouts");
  }
}

class World {
  problems = [];

  async visit(link, device = DESKTOP) {
    const page = await (await this.browser.newContext(device)).newPage();
    page.setDefaultTimeout(60_000);
    // Firefox counts its own word of a socket that failed among the page's errors.
    page.on("pageerror", ({ message }) => /connection to .*ws:/.test(message) || this.problems.push(message));
    page.on(
      "request",
      (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || this.problems.push(request.url()),
    );
    await page.goto(link);
    return (this.server.page = page);
  }

  /** Starts a game from the welcome screen. */
  async startGame(choices, link = this.server.link) {
    const page = await this.visit(link);
    for (const label of choices) await page.getByText(label, { exact: true }).click();
    await press(page, "Start the game");
    await page.locator(".board[data-fen]").waitFor();
    return page;
  }

  /** Goes to a game's seat, as the host. */
  async sit({ id, token }, device) {
    const page = await this.visit(`${this.server.link}&game=${id}&seat=${token}`, device);
    await page.locator(".board[data-fen]").waitFor();
    return page;
  }

  async openGame(settings, device) {
    if (!IS_SITE) return this.sit(await this.server.create(settings), device);
    const page = await this.visit(this.server.link, device);
    const { id, token } = await this.server.create(settings);
    await page.goto(`${this.server.origin}/#game=${id}&seat=${token}`);
    await page.locator(".board[data-fen]").waitFor();
    return page;
  }

  async openText(text, device) {
    const page = await this.visit(this.server.link, device);
    await press(page, "Open a file…");
    await page.getByLabel("Or paste").fill(text);
    await press(page, "Open");
    return page;
  }
}

export function inBrowser(title, define, { hasPageCache } = {}) {
  describe(title, { timeout: 900_000 }, () => {
    const world = new World();
    before(async () => (world.browser = await launch(hasPageCache)));
    after(() => world.browser.close());
    beforeEach(async () => (world.server = await new (IS_SITE ? Site : Server)().start()));
    afterEach(async () => {
      for (const context of world.browser.contexts()) await context.close();
      await world.server.remove();
      assert.deepEqual(world.problems.splice(0), []);
    });
    define(world);
  });
}

/** Gives a function that says how many games the page has made since, those that are not listed too. */
export function countCreations(page) {
  let requests = 0;
  page.on("request", (request) => (requests += request.method() === "POST" && request.url().includes("api/games")));
  const countStored = async () => {
    const result = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
    return result((await result(indexedDB.open("sumito"))).transaction("games").objectStore("games").count());
  };
  return () => (IS_SITE ? page.evaluate(countStored) : requests);
}

export const control = (page, name) => page.getByRole("button", { name, exact: true });
export const press = (page, name) => control(page, name).click();
export const confirm = (page, name) => press(page.getByRole("dialog"), name);
// A closed dialog stays in the page until its `close` event, and a locator would still find its fields.
export async function closeDialog(page) {
  await press(page, "Close");
  await page.locator("dialog:not([open])").waitFor({ state: "detached" });
}
export const tab = (page, name) => page.locator(`[role=tab][value="${name}"]`).click();
export const sees = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();
export const says = (page, text) => page.getByRole("status").filter({ hasText: text }).waitFor();
export const shows = (page, start) => page.locator(`.board[data-fen^="${start}"]`).waitFor();
export const fenOf = (page) => page.locator(".board").getAttribute("data-fen");
export const listed = (page, move) => page.locator(".move-list button", { hasText: move });

/** Where a cell is, or with `[cell, right, down]` the point at that offset from it, in cells. */
export async function spot(page, place) {
  const [cell, right = 0, down = 0] = [place].flat();
  return page.locator(`.hole[data-cell=${cell}]`).evaluate(
    (hole, [right, down]) => {
      const point = new DOMPoint(hole.cx.baseVal.value + 100 * right, hole.cy.baseVal.value + 100 * down);
      const { x, y } = point.matrixTransform(hole.getScreenCTM());
      return [Math.round(x), Math.round(y)];
    },
    [right, down],
  );
}

export function mouse(page) {
  const move = (point) => page.mouse.move(...point, { steps: 3 });
  return { page, move, down: (point) => move(point).then(() => page.mouse.down()), up: () => page.mouse.up() };
}

/** Playwright cannot touch Firefox's screen, so there the finger's events are made in the page. */
export async function finger(page) {
  const session = !IS_FIREFOX && (await page.context().newCDPSession(page));
  let latest;
  const touch = (type, pointerType) => async (point) => {
    const [x, y] = (latest = point ?? latest);
    if (session) return session.send("Input.dispatchTouchEvent", { type, touchPoints: point ? [{ x, y }] : [] });
    const init = { clientX: x, clientY: y, pointerType: "touch", pointerId: 7, isPrimary: true, bubbles: true };
    await page.locator(".board").dispatchEvent(pointerType, init);
  };
  return {
    page,
    down: touch("touchStart", "pointerdown"),
    move: touch("touchMove", "pointermove"),
    up: touch("touchEnd", "pointerup"),
  };
}

/** Presses at the first place and goes through the others, without letting go. */
export async function hold(hand, first, ...rest) {
  await hand.page.locator(".board.playable").waitFor();
  await hand.down(await spot(hand.page, first));
  for (const place of rest) await hand.move(await spot(hand.page, place));
}

export async function drag(hand, ...places) {
  await hold(hand, ...places);
  await hand.up();
}

export async function taps(hand, ...places) {
  for (const place of places) await drag(hand, place);
}

export const click = (page, ...places) => taps(mouse(page), ...places);
