// Links that carry a whole position or game, so that they need no server. docs/file-layouts.md has their format.

import { createGame } from "./api.js";
import { copy, dialog } from "./dialogs.js";
import { button, div, html, labelled, messageOf } from "./dom.js";

const VERSION = "1";
const MOST_BYTES = 2 << 20;
/** Some programs cut a longer link short. */
const LONG_LINK = 2000;
const DAMAGED = "This link is damaged. It may have been cut short.";

/** @param {string} text */
async function packed(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** @param {string} link */
async function unpacked(link) {
  const [version, base64 = ""] = link.split(".");
  if (version !== VERSION) throw new Error("This link is from a later release of Sumito, or is damaged.");
  let size = 0;
  const limit = new TransformStream({
    transform: (chunk, out) => ((size += chunk.length) > MOST_BYTES ? out.error() : out.enqueue(chunk)),
  });
  try {
    const bytes = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return await new Response(stream.pipeThrough(limit)).text();
  } catch {
    throw new Error(
      size > MOST_BYTES ? `The game in this link is larger than the limit of ${MOST_BYTES >> 20} MiB.` : DAMAGED,
    );
  }
}

/**
 * Makes a draft of the position or the game that an address carries.
 * @param {URLSearchParams} address
 */
export async function createShared(address) {
  const record = address.get("record");
  const start = record === null ? (address.get("position") ?? "") : await unpacked(record);
  // A FEN that ends before its side to move would be read with Black to move.
  if (record === null && /^(\w+\/){8}\w+( \d+){0,2} ?$/.test(start))
    throw new Error(`${DAMAGED} It does not say whose move it is. If it is whole, paste its position into the editor.`);
  return createGame({ mode: "analysis", start, draft: true }).catch((error) => {
    throw new Error(`${DAMAGED} (${messageOf(error)})`);
  });
}

/**
 * @param {string} fen
 * @param {string} apgn
 */
export async function openShare(fen, apgn) {
  /** @type {(what: string, fragment: string) => HTMLElement} */
  const row = (what, fragment) => {
    const value = `${location.href.split("#")[0]}#${fragment}`;
    const field = html("input", { readOnly: true, value, className: "grow", onfocus: () => field.select() });
    return div(
      "stack",
      labelled(what, field),
      value.length > LONG_LINK && div("quiet", "It is long, and some programs will cut it short. A file is safer."),
      button("Copy", () => copy(value, "Link"), { ariaLabel: `Copy the link to ${what.toLowerCase()}` }),
    );
  };
  dialog(
    "Share a link",
    row("The position on show", `position=${fen.replaceAll(" ", "%20")}`),
    row("The game", `record=${await packed(apgn)}`),
    div("quiet", "A link holds all that it shows: the game’s has the names, the variations and the comments too."),
  );
}
