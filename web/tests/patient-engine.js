#!/usr/bin/env node
// An engine that searches until it is told to stop, and then plays from a script. Only a hint is answered at once.
// It logs its commands to ENGINE_LOG.

import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const SCRIPT = ["a1b2", "i5h5", "a2b3", "i6h6"];
let [plies, isSearching] = [0, false];

for await (const line of createInterface(process.stdin)) {
  if (process.env.ENGINE_LOG) appendFileSync(process.env.ENGINE_LOG, `${line}\n`);
  const [command] = line.split(" ");
  if (command === "uci") console.log("uciok");
  if (command === "isready") console.log("readyok");
  if (command === "position") plies = line.split(" moves")[1].split(" ").length - 1;
  if (command === "go") console.log(`info depth 1 score cp 0 points 0.5 pv ${SCRIPT[plies]}`);
  const isHint = line.startsWith("go movetime 600");
  if (isHint || (command === "stop" && isSearching)) console.log(`bestmove ${SCRIPT[plies]}`);
  if (command === "go" || command === "stop") isSearching = command === "go" && !isHint;
}
