import { readFile } from "node:fs/promises";
import { parentPort } from "node:worker_threads";
import { runner } from "./runner.js";

const run = runner(
  () => readFile(new URL("./sumito.wasm", import.meta.url)),
  (message) => parentPort?.postMessage(message),
);
parentPort?.on("message", run);
