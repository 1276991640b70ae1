// The actions that have not been confirmed. Each is sent again after a lost connection or a reload, until it is
// confirmed or refused. The game knows a repeat by its `ref`, so that nothing counts twice.

/** @import { Action } from "../messages.js" */
/** @import { Session } from "./session.js" */
import { messageOf, toast } from "../dom.js";

export class Outbox {
  /** @type {Map<string, { action: Action, resolve: () => void, reject: (error: Error) => void }>} */
  entries = new Map();
  /** Why nothing more can be sent, once the connection has been refused. @type {Error | undefined} */
  #refusal;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const { unconfirmed = [], unsent = [] } = session.bookmark;
    const remarks = unsent.map(({ ref, text }) => ({ ref, action: /** @type {const} */ ({ type: "chat", text }) }));
    for (const { ref, action } of [...remarks, ...unconfirmed])
      this.add(action, ref).catch((error) =>
        toast(`${"text" in action ? `“${action.text}” was not sent. ` : ""}${messageOf(error)}`),
      );
  }

  /**
   * @param {Action} action
   * @returns {Promise<void>}
   */
  add(action, ref = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)) {
    if (this.#refusal) return Promise.reject(this.#refusal);
    // It is sent first, so that storing it costs no time on the clock.
    if (this.#session.isConnected) this.#session.link.send({ ...action, ref });
    this.#store(ref, action);
    return new Promise((resolve, reject) => this.entries.set(ref, { action, resolve, reject }));
  }

  resend() {
    for (const [ref, { action }] of this.entries) this.#session.link.send({ ...action, ref });
  }

  /**
   * @param {string} ref
   * @param {Error} [error]
   */
  settle(ref, error) {
    const entry = this.entries.get(ref);
    this.entries.delete(ref);
    this.#store(ref);
    if (error) entry?.reject(error);
    else entry?.resolve();
  }

  /** @param {Error} error */
  refuseAll(error) {
    this.#refusal = error;
    for (const ref of this.entries.keys()) this.settle(ref, error);
  }

  /**
   * Adds or removes one entry of the bookmark, which another tab may share.
   * @param {string} ref
   * @param {Action} [action]
   */
  #store(ref, action) {
    const others = this.#session.bookmark.unconfirmed?.filter((other) => other.ref !== ref) ?? [];
    this.#session.remember({ unconfirmed: action ? [...others, { ref, action }] : others, unsent: undefined });
  }
}
