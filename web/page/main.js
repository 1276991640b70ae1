// Shows the screen that the address names.

import { isHost, signIn } from "./api.js";
import { attempt, fill, html, messageOf } from "./dom.js";
import { editorScreen } from "./editor.js";
import { GameScreen } from "./game/screen.js";
import { openHelp } from "./help.js";
import { openImport } from "./open.js";
import { applyLook, openPreferences } from "./preferences.js";
import { puzzleScreen } from "./puzzles/screen.js";
import { createShared } from "./share.js";
import { welcomeScreen } from "./welcome.js";

let visit = new AbortController();

/**
 * @param {URLSearchParams} address
 * @param {AbortSignal} leaving
 */
async function screenFor(address, leaving) {
  const [game, file] = [address.get("game"), address.get("file")];
  const origin = file ? { file, nth: Number(address.get("nth")) } : undefined;
  if (game) return new GameScreen({ id: game, token: address.get("seat"), origin }, leaving).element;
  if (address.has("puzzles") || address.has("puzzle")) return puzzleScreen(address, leaving);
  if (!isHost())
    return html(
      "p",
      { className: "card" },
      "To start games, open the link that “sumito board” printed in its terminal. To join one, open your invitation.",
    );
  if (address.has("record") || address.has("position")) {
    const { id, token } = await createShared(address);
    return new GameScreen({ id, token }, leaving).element;
  }
  return address.has("editor")
    ? editorScreen(address.get("fen"), address.get("colors"))
    : welcomeScreen(address.get("fen"));
}

async function route() {
  const address = new URLSearchParams(location.hash.slice(1));
  const token = address.get("host");
  if (token) {
    signIn(token);
    // The secret leaves the address bar, so that it is not passed on by mistake.
    address.delete("host");
    history.replaceState(null, "", `#${address}`);
  }
  visit.abort();
  const { signal } = (visit = new AbortController());
  document.title = "Sumito: Abalone";
  document.body.classList.toggle("guest", !isHost());
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  applyLook();
  const screen = await screenFor(address, signal).catch((error) =>
    html("p", { className: "card problem" }, messageOf(error)),
  );
  if (signal.aborted) return;
  fill(/** @type {HTMLElement} */ (document.querySelector("main")), screen);
  scrollTo(0, 0);
}

addEventListener("hashchange", route);
// A page in the back/forward cache is frozen, and its game's clock must not run on. So it closes its game, and opens it again.
const hasGame = () => /[#&]game=/.test(location.hash);
addEventListener("pagehide", () => hasGame() && visit.abort());
addEventListener("pageshow", () => visit.signal.aborted && route());
addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text");
  const isTaken = event.target instanceof Element && event.target.closest("input, textarea, dialog");
  if (text && isHost() && !isTaken) attempt(() => openImport(text));
});
document.getElementById("open-help")?.addEventListener("click", openHelp);
document.getElementById("open-settings")?.addEventListener("click", openPreferences);
route();
