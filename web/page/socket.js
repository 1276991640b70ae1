// A WebSocket that notices silence, connects again, and sends again what was not confirmed.

/** @import { Reply, Request } from "./messages.js" */

/** @typedef {{ onReply: (reply: Reply) => void, onLost: () => void }} Listener */

const PING_MILLISECONDS = 2000;
/** A connection that leaves a ping, or its own opening, unanswered for this many pings is dead. */
const MISSED_PINGS = 3;
const RETRY_MILLISECONDS = 1000;

export class GameSocket {
  /** @type {WebSocket | undefined} */
  #socket;
  /** Pings are counted, and not seconds, since a browser slows the timers of a hidden page. */
  #missed = 0;
  /** @type {Map<string, { request: Request, resolve: () => void, reject: (error: Error) => void }>} */
  #unconfirmed = new Map();
  /** Why no more requests are taken, once that is so. @type {Error | undefined} */
  #ending;
  #address;
  #greeting;
  #listener;

  /**
   * @param {URL} address
   * @param {object} greeting The first message of each connection.
   * @param {Listener} listener
   * @param {AbortSignal} leaving
   */
  constructor(address, greeting, listener, leaving) {
    this.#address = address;
    this.#greeting = greeting;
    this.#listener = listener;
    const heartbeat = setInterval(() => this.#beat(), PING_MILLISECONDS);
    leaving.addEventListener("abort", () => {
      clearInterval(heartbeat);
      this.#ending ??= new Error("The game has been left.");
      this.#drop();
    });
    this.#open();
  }

  /**
   * Sends a request now or, with no connection, never.
   * @param {Request & { ref?: string }} request
   */
  send(request) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(request));
  }

  /**
   * Sends an action on each connection until the server answers it or refuses the connection. The server knows a repeat
   * by its `ref`.
   * @param {Request} request
   * @param {string} ref
   * @returns {Promise<void>}
   */
  deliver(request, ref) {
    if (this.#ending) return Promise.reject(this.#ending);
    this.send({ ...request, ref });
    return new Promise((resolve, reject) => this.#unconfirmed.set(ref, { request, resolve, reject }));
  }

  #open() {
    if (this.#ending) return;
    const socket = (this.#socket = new WebSocket(this.#address));
    this.#missed = 0;
    socket.onopen = () => {
      socket.send(JSON.stringify(this.#greeting));
      for (const [ref, { request }] of this.#unconfirmed) this.send({ ...request, ref });
    };
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#lose();
  }

  /** @param {Reply} reply */
  #receive(reply) {
    this.#missed = 0;
    if (reply.type === "refused") this.#refuse(new Error(reply.message));
    if ((reply.type === "done" || reply.type === "error") && reply.ref) {
      const waiting = this.#unconfirmed.get(reply.ref);
      this.#unconfirmed.delete(reply.ref);
      if (reply.type === "done") waiting?.resolve();
      else waiting?.reject(new Error(reply.message));
    } else if (reply.type !== "pong") this.#listener.onReply(reply);
  }

  #beat() {
    if (!this.#socket) return;
    if (this.#missed++ < MISSED_PINGS) this.send({ type: "ping" });
    else this.#lose();
  }

  #lose() {
    this.#drop();
    this.#listener.onLost();
    setTimeout(() => this.#open(), RETRY_MILLISECONDS);
  }

  /** @param {Error} error */
  #refuse(error) {
    this.#ending = error;
    this.#drop();
    for (const { reject } of this.#unconfirmed.values()) reject(error);
  }

  /** A silent socket can take minutes to close, so it is not waited for. */
  #drop() {
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }
}
