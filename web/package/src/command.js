#!/usr/bin/env node
// The `sumito` command: the protocol on stdin and stdout. With arguments, they are its one command.

import { createInterface } from "node:readline";
import { spawn } from "./node-thread.js";
import { Router } from "./router.js";

const words = process.argv.slice(2).join(" ");
const connection = new Router(spawn);
const isQuit = (/** @type {string} */ line) => line.trim().toLowerCase() === "quit";
process.stdout.on("error", () => process.exit());

/** @param {string} line */
function print(line) {
  process.stdout.write(`${line}\n`);
  if (words && line.startsWith("info string error: ")) process.exitCode = 1;
}

/** @param {Error} error */
function fail({ message }) {
  console.error(`error: ${message}`);
  process.exit(1);
}

for await (const line of words ? [words.replace(/^--?h(elp)?$/, "help")] : createInterface(process.stdin)) {
  connection.send(line, print).catch(fail);
  if (isQuit(line)) break;
}
connection.endInput();
process.stdin.destroy();
