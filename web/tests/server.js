// Starts `sumito board` on a free loopback port, and talks to it as a page would.

import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import WebSocket from "ws";

export const SUMITO = process.env.SUMITO ?? fileURLToPath(new URL("../../target/debug/sumito", import.meta.url));
export const PATIENT_ENGINE = fileURLToPath(new URL("patient-engine.js", import.meta.url));

/** The moves of a game's main line. */
export function movesOf({ tree, end }) {
  const lineTo = (key) => {
    const { parent, played } = tree.find((node) => node.key === key);
    return played ? [...lineTo(parent), played.move] : [];
  };
  return lineTo(end);
}

export class Server {
  data = mkdtempSync(join(tmpdir(), "sumito-board-"));
  port = 0;

  async start(...flags) {
    this.child = spawn(SUMITO, ["board", "--port", this.port, "--data", this.data, ...flags], {
      stdio: ["ignore", "pipe", "inherit"],
      env: { ...process.env, ENGINE_LOG: join(this.data, "engine.log") },
    });
    const [line] = await once(createInterface(this.child.stdout), "line");
    this.link = line.replace("Open ", "");
    ({ origin: this.origin, port: this.port } = new URL(this.link));
    this.token = this.link.split("=")[1];
    return this;
  }

  async kill() {
    const exited = once(this.child, "exit");
    if (this.child.kill("SIGKILL")) await exited;
  }

  async restart(...flags) {
    await this.kill();
    await this.start(...flags);
  }

  async remove() {
    await this.kill();
    rmSync(this.data, { recursive: true });
  }

  fetch(path, options = {}) {
    return fetch(`${this.origin}/api/${path}`, { headers: { Authorization: `Bearer ${this.token}` }, ...options });
  }

  async games() {
    return (await this.fetch("games")).json();
  }

  async layouts() {
    return (await this.fetch("layouts")).json();
  }

  async create(settings) {
    const response = await this.fetch("games", {
      method: "POST",
      body: JSON.stringify({ start: "standard", side: "black", ...settings }),
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  async join(game, token, options, port = this.port) {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/api/socket`, options);
    const messages = on(socket, "message", { close: ["close"] });
    await once(socket, "open");
    const seat = {
      socket,
      send: (message) => socket.send(JSON.stringify(message)),
      async until(type, test = () => true) {
        for (;;) {
          const { value, done } = await messages.next();
          if (done) throw new Error(`the connection closed before a ${type}`);
          const message = JSON.parse(value[0]);
          if (message.type === type && test(message)) return message;
        }
      },
      async refusalOf(message) {
        seat.send(message);
        return (await seat.until("error")).message;
      },
    };
    seat.send({ game, token });
    return seat;
  }

  /** A remote game, with both players seated. */
  async pair(settings) {
    const { id, token } = await this.create({ mode: "remote", ...settings });
    const host = await this.join(id, token);
    const { invitation } = await host.until("game");
    return { id, token, invitation, host, guest: await this.join(id, invitation) };
  }
}
