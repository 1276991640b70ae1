// A relay on loopback in front of a test's server, which can go silent as a bad connection does: nothing is closed.

import { once } from "node:events";
import { connect, createServer } from "node:net";

export class Relay {
  #sockets = new Set();
  #isSilent = false;

  async start(port) {
    this.listener = createServer((near) => {
      const far = connect(port, "127.0.0.1");
      for (const [from, to] of [
        [near, far],
        [far, near],
      ]) {
        this.#sockets.add(Object.assign(from, { isDead: this.#isSilent }));
        from.on("data", (bytes) => from.isDead || to.write(bytes));
        from.on("close", () => from.isDead || to.destroy());
        from.on("error", () => {});
      }
    }).listen(0, "127.0.0.1");
    await once(this.listener, "listening");
    this.port = this.listener.address().port;
    this.origin = `http://127.0.0.1:${this.port}`;
    return this;
  }

  silence() {
    this.#isSilent = true;
    for (const socket of this.#sockets) socket.isDead = true;
  }

  /** Only new connections get through. */
  resume() {
    this.#isSilent = false;
  }

  dropConnections() {
    for (const socket of this.#sockets) socket.destroy();
  }

  close() {
    this.dropConnections();
    this.listener.close();
  }
}
