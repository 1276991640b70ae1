// The packed package under Node, installed as a user would have it.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { install } from "./built.js";
import { SUMITO } from "./server.js";

const folder = install();
const COMMAND = join(folder, "node_modules/.bin/sumito");
const WIN_IN_ONE = "5/6/7/8/1ss3SSs/8/7/6/5 5 0 b";
writeFileSync(join(folder, "entry.js"), 'export * from "sumito";');
const { Engine } = await import(pathToFileURL(join(folder, "entry.js")));
const engine = new Engine();
after(() => rmSync(folder, { recursive: true }));

const said = (program, input) => execFileSync(program, { input, encoding: "utf8" });
const firstLine = (start) =>
  new Promise((done) => {
    const end = engine.onLine((line) => line.startsWith(start) && done(end()));
  });

test("the command answers as the native one does, to the node", () => {
  const script = `ugi
    position layout belgian-daisy moves a1b2\neval\nenumerate depth 3\nperft 3\ngo depth 9
    setoption name Level value 4\nsetoption name Seed value 5\ngo nodes 500\nmoves e5e6\nfly\nbench
    setoption name OwnBook value true\nsetoption name Variety value 9\nposition layout belgian\nbook\ngo nodes 500\ngo threat depth 4`;
  const timeless = (text) =>
    text
      .replace(/^info nodes.*\n/gm, "")
      .replace(/ (time|nps) \d+| \d+ nps$|^.* path\n|^option name (Hash|Threads|EvalFile|BookFile).*\n/gm, "");
  const web = said(COMMAND, script);
  assert.equal(timeless(web), timeless(said(SUMITO, script)));
  assert.match(web, /bench on the simd128 path/);
  assert.doesNotMatch(web, /Threads|EvalFile/);
});

test("the command stops an endless search at quit or at the end of its input, and finishes any other", () => {
  for (const script of ["go infinite", "go ponder movetime 10", "go depth 99\nquit\nfen", "go depth 99\nstop"])
    assert.match(said(COMMAND, script), /bestmove \w+\n$/);
  assert.match(said(COMMAND, "go depth 11"), /info depth 11 .*\nbestmove/);
  assert.equal(spawnSync(COMMAND, ["board"]).status, 1);
});

test("the referee plays it against the native engine", () => {
  const engines = ["--engine", `cmd=${COMMAND},name=web`, "--engine", "cmd=self"];
  const flags = ["--tc", "0.5+0.005", "--margin", "20000", "--games", "2", "--max-plies", "60"];
  execFileSync(SUMITO, ["match", ...engines, ...flags, "--out", join(folder, "match")]);
  const { games, engines: players } = JSON.parse(readFileSync(join(folder, "match/summary.json")));
  assert.deepEqual([games, ...players.map(({ forfeits }) => forfeits)], [2, 0, 0]);
});

test("a program that knows no rules plays a game, and exits with its engine open", () => {
  const program = `import { Engine } from "sumito";
    const [engine, game] = [new Engine(), { start: "belgian-daisy", moves: [] }];
    while (!(await engine.outcome(game)))
      game.moves.push(game.moves.length % 2 ? (await engine.legalMoves(game)).at(-1).move : (await engine.search(game, { depth: 3 })).bestMove);
    console.log(JSON.stringify(await engine.outcome(game)));`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", program], { cwd: folder });
  assert.deepEqual(JSON.parse(printed), { winner: "black", reason: "ejections" });
});

test("moves come with their effects, and a search with its lines", async () => {
  assert.deepEqual((await engine.legalMoves(WIN_IN_ONE))[0], {
    move: "e7e8",
    marbles: ["e7", "e8"],
    direction: "E",
    kind: "eject",
    pushed: ["e9"],
    ejected: "e9",
    score: { mate: 1 },
    fen: "5/6/7/8/1ss4SS/8/7/6/5 6 0 w 0 1",
  });
  const depths = [];
  const onProgress = ({ lines }) => depths.push(lines[0].depth);
  const { lines, bestMove } = await engine.search("standard", { depth: 4, multipv: 3, onProgress });
  assert.deepEqual([lines.length, bestMove, [...new Set(depths)]], [3, lines[0].moves[0], [1, 2, 3, 4]]);
  assert.equal((await engine.search("standard", { depth: 2, searchmoves: ["a1b1"] })).bestMove, "a1b1");
  assert.equal((await engine.search({ start: WIN_IN_ONE, moves: ["e7e8"] }, { depth: 2 })).bestMove, null);
});

test("the book, the threat and the expected points come as objects", async () => {
  const [best] = await engine.bookMoves("belgian-daisy");
  await engine.setOption("OwnBook", true);
  const played = await engine.search("belgian-daisy", { depth: 99 });
  await engine.setOption("OwnBook", false);
  assert.deepEqual([played.bestMove, played.lines[0].score, played.nodes], [best.move, best.score, 0]);
  assert.deepEqual(await engine.bookMoves(WIN_IN_ONE), []);
  const { lines } = await engine.search(WIN_IN_ONE.replace(/b$/, "w"), { threat: true, depth: 2 });
  assert.deepEqual([lines[0].moves, lines[0].points], [["e7e8"], 1]);
});

test("the rules are answered during a search, by its options and in order", async () => {
  const [other, stop, order] = [new Engine(), new AbortController(), []];
  await other.setOption("MaxPlies", 1);
  await assert.rejects(other.setOption("MaxPlies", -1));
  other.setOption("Notation", "nacre");
  const search = other.search("standard", { signal: stop.signal }).finally(() => order.push("search"));
  const later = other.setOption("Notation", "playstrategy");
  const [moves, outcome] = await Promise.all([
    other.legalMoves(WIN_IN_ONE).finally(() => order.push("moves")),
    other.outcome({ start: "standard", moves: ["a1b2"] }).finally(() => order.push("outcome")),
  ]);
  stop.abort();
  await Promise.all([search, later]);
  assert.deepEqual([moves[0].move, outcome.reason, order], ["e7e9", "maxplies", ["moves", "outcome", "search"]]);
  other.close();
});

test("a signal ends its own search and no other", async () => {
  const [first, third] = [new AbortController(), AbortSignal.abort()];
  const results = await Promise.all([
    engine.search("standard", { signal: first.signal, onProgress: ({ lines }) => lines[0].depth > 5 && first.abort() }),
    engine.search("belgian-daisy", { depth: 8 }),
    engine.search("german-daisy", { signal: third }),
  ]);
  assert.ok(results.every(({ bestMove }) => bestMove));
  assert.equal(results[1].lines[0].depth, 8);
});

test("isready, ponderhit and stop reach a command that is running", async () => {
  await engine.send(`position fen ${WIN_IN_ONE}`);
  const heard = [];
  const pondering = engine.send("go ponder movetime 1", { onLine: (line) => heard.push(line) });
  assert.deepEqual(await engine.send("isready"), ["readyok"]);
  await firstLine("info");
  assert.ok(!heard.some((line) => line.startsWith("bestmove")));
  await engine.send("ponderhit");
  assert.equal((await pondering).at(-1), "bestmove e7e8");

  await engine.send("position startpos");
  const counting = engine.send("perft 12");
  await engine.send("stop");
  assert.match((await counting)[0], /perft was stopped/);
});

test("what is wrong is named, and the engine goes on", async () => {
  for (const [call, cause] of [
    [() => engine.search({ start: "standard", moves: ["a1a2"] }, { depth: 99 }), /move 1, a1a2: at most three/],
    [() => engine.search("standard", { multipv: 0, depth: 99 }), /MultiPV: expected/],
    [() => engine.search("standard", { time: 5 }), /time is not known/],
    [() => engine.search("standard", { depth: "3" }), /depth must be a number/],
    [() => engine.search("standard"), /needs a limit or a signal/],
    [() => engine.legalMoves("standard\nquit"), /line break/],
    [() => engine.fen(), /expected a layout's name/],
    [() => engine.setOption("Threads", 2), /unknown option "Threads"/],
    [() => engine.setOption("Hash", 4096), /from 1 to 1024/],
  ])
    await assert.rejects(call, cause);
  assert.match(await engine.fen("standard"), /^sssss/);

  const other = new Engine();
  const waiting = other.search("standard", { depth: 99 });
  other.close();
  for (const call of [waiting, other.newGame()]) await assert.rejects(call, /closed/);
});

test("its types catch a mistake", () => {
  const source = `import { Engine, type Move } from "sumito";
    const moves: Move[] = await new Engine().legalMoves("standard");
    await new Engine().search(moves[0].fen, { depth: "deep" });`;
  writeFileSync(join(folder, "use.ts"), source);
  const tsc = fileURLToPath(new URL("../node_modules/.bin/tsc", import.meta.url));
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "use.ts"];
  assert.match(spawnSync(tsc, flags, { cwd: folder, encoding: "utf8" }).stdout, /^use\.ts\(3,\d+\).*'number'\.\n$/);
});
