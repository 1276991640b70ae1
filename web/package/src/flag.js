// A flag that one thread raises, and that a worker can see while it computes and so takes no messages.
//
// Where there is shared memory, it is a number in that. Elsewhere it is the address of a blob, which is revoked: a worker
// may ask for an address and wait for the answer.

/** What the worker is given. It is `true` for a flag that is already raised. @typedef {Int32Array | string | true} Token */

/** Checking a blob costs a round trip to the browser, so it is done only this often. */
const BETWEEN_LOOKS = 10;

/** @returns {Int32Array | string} */
function newToken() {
  if (typeof SharedArrayBuffer === "function") return new Int32Array(new SharedArrayBuffer(4));
  return URL.createObjectURL(new Blob());
}

export class Flag {
  /** @type {Int32Array | string | undefined} */
  #token;

  get token() {
    return (this.#token ??= newToken());
  }

  /** Raises the flag for every token that has been given out. Later tokens are for a new flag, which is down. */
  raise() {
    if (typeof this.#token === "string") URL.revokeObjectURL(this.#token);
    else if (this.#token) Atomics.store(this.#token, 0, 1);
    this.#token = undefined;
  }
}

/** @param {Token} token */
export function isRaised(token) {
  if (typeof token !== "string") return token === true || Atomics.load(token, 0) !== 0;
  const request = new XMLHttpRequest();
  try {
    request.open("GET", token, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

/**
 * A test of the flag that is cheap enough to make thousands of times a second.
 * @param {Token} token
 */
export function watch(token) {
  if (typeof token !== "string") return () => isRaised(token);
  let [lastLook, wasRaised] = [performance.now(), false];
  return () => {
    if (!wasRaised && performance.now() - lastLook >= BETWEEN_LOOKS) {
      wasRaised = isRaised(token);
      lastLook = performance.now();
    }
    return wasRaised;
  };
}
