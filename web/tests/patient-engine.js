#!/usr/bin/env node
// An engine that searches until it is told to stop, and then plays from a script. It logs its commands to ENGINE_LOG.

import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const SCRIPT = ["a1b2", "i5h5", "a2b3", "i6h6"];
let [plies, isSearching] = [0, false];

for await (const line of createInterface(process.stdin)) {
  if (process.env.ENGINE_LOG) appendFileSync(process.env.ENGINE_LOG, `${line}\n`);
  const [command] = line.split(" ");
  if (command === "uci") console.log("option name UCI_AnalyseMode type check default false\nuciok");
  if (command === "isready") console.log("readyok");
  if (command === "position") plies = line.split(" moves")[1].split(" ").length - 1;
  if (command === "go") console.log(`info depth 1 score cp 0 pv ${SCRIPT[plies]}`);
  if (command === "stop" && isSearching) console.log(`bestmove ${SCRIPT[plies]}`);
  if (command === "go" || command === "stop") isSearching = command === "go";
}
