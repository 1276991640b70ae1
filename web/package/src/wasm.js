// Passes text to and from a WebAssembly module of Sumito's. web/wasm is the other side.

/**
 * @typedef {object} Host
 * @property {(text: string) => void} reply Takes a call's result.
 * @property {(text: string) => void} [send] Takes the lines that a command sends while it runs.
 * @property {() => number} [signals] 1 after `stop`, and 2 more after `ponderhit`.
 */

/** @param {URL} address */
export async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} could not be loaded: status ${response.status}`);
  // Streaming compilation would need a media type that plain file servers may not give.
  return response.arrayBuffer();
}

/**
 * @param {BufferSource} code
 * @param {Host} host
 * @returns {Promise<(name: string, ...input: (string | Uint8Array)[]) => number>} Calls one of its functions.
 */
export async function instantiate(code, { reply, send = reply, signals = () => 0 }) {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  // The memory's buffer is replaced whenever the memory grows, so it must not be kept.
  const bytes = (/** @type {number} */ start, /** @type {number} */ length) =>
    new Uint8Array(/** @type {WebAssembly.Memory} */ (instance.exports.memory).buffer, start >>> 0, length);
  /** @type {(take: (text: string) => void) => (start: number, length: number) => void} */
  const ofText = (take) => (start, length) => take(decoder.decode(bytes(start, length)));
  const fail = (/** @type {string} */ cause) => {
    throw new Error(`Sumito failed: ${cause}`);
  };
  const now = () => performance.now();
  const host = { reply: ofText(reply), send: ofText(send), fail: ofText(fail), signals, now, random: Math.random };
  const { instance } = await WebAssembly.instantiate(code, { host });
  const functions = /** @type {Record<string, (length?: number) => number>} */ (instance.exports);
  return (name, ...input) => {
    for (const part of input.map((part) => (typeof part === "string" ? encoder.encode(part) : part)))
      bytes(functions.extend_input(part.length), part.length).set(part);
    return functions[name]();
  };
}
