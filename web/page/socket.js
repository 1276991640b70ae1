// A WebSocket that notices silence, and connects again.

/** @import { Reply, Request } from "./messages.js" */

/** @typedef {{ onReply: (reply: Reply) => void, onLost: () => void }} Listener */
/** @typedef {{ send: (request: Request & { ref?: string }) => void }} Connection */

const PING_MILLISECONDS = 2000;
/** A connection that leaves a ping, or its own opening, unanswered for this many pings is dead. */
const MISSED_PINGS = 3;
const RETRY_MILLISECONDS = 1000;

export class GameSocket {
  /** @type {WebSocket | undefined} */
  #socket;
  /** Pings are counted, and not seconds, since a browser slows the timers of a hidden page. */
  #missed = 0;
  #isOver = false;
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
      this.#end();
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

  #open() {
    if (this.#isOver) return;
    const socket = (this.#socket = new WebSocket(this.#address));
    this.#missed = 0;
    socket.onopen = () => socket.send(JSON.stringify(this.#greeting));
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#lose();
  }

  /** @param {Reply} reply */
  #receive(reply) {
    this.#missed = 0;
    if (reply.type === "refused") this.#end();
    if (reply.type !== "pong") this.#listener.onReply(reply);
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

  #end() {
    this.#isOver = true;
    this.#drop();
  }

  /** A silent socket can take minutes to close, so it is not waited for. */
  #drop() {
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }
}
