// The board's game logic, which the server runs too. src/board/local.rs lists the calls.

import { download, instantiate } from "../package/src/wasm.js";

/** @typedef {(call: string, fields?: object, attachment?: Uint8Array) => any} Call */

/** @returns {Promise<Call>} */
async function load() {
  let reply = "";
  const run = await instantiate(await download(new URL("./board.wasm", import.meta.url)), {
    reply: (text) => (reply = text),
  });
  return (call, fields = {}, attachment = new Uint8Array()) => {
    const now = { millis: Math.floor(performance.now()), unix: Math.floor(Date.now() / 1000) };
    // JSON can spell half of a character, and the logic would refuse the whole call.
    const text = JSON.stringify({ call, now, ...fields }, (_, value) =>
      typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value,
    );
    run("answer", `${text}\n`, attachment);
    const { Ok, Err } = JSON.parse(reply);
    if (Err !== undefined) throw new Error(Err);
    return Ok;
  };
}

export const logic = load();
