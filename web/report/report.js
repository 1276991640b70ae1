// Lists a report's games and replays them. It knows no rules: src/tournament/report/replay.rs says what to draw.

/**
 * @typedef {object} Replay
 * @property {number} number
 * @property {[string, string]} players
 * @property {string} result
 * @property {string} termination
 * @property {[string, string]} marbles
 * @property {[number, number]} scores
 * @property {number} first_ply
 * @property {string} tags
 * @property {string} plies
 */
/** @typedef {[from: string, to: string]} Step */
/** @typedef {{ marbles: Map<string, number>, scores: number[], steps: Step[] }} Frame */
/** @typedef {{ side: number, label: string, move: string, steps: Step[], comment: string }} Ply */

const SIDES = ["black", "white"];
const PAGE_LENGTH = 25;
const PLAY_INTERVAL = 500;
/** From one cell to the next, in the board's units. */
const PITCH = 40;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const choiceIn = (id) => /** @type {HTMLSelectElement} */ (byId(id)).value;

/**
 * @param {Element} element
 * @param {Record<string, string | number>} attributes
 * @param {(string | Node)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @typedef {(tag: string, attributes: Record<string, string | number>, ...children: (string | Node)[]) => Element} Maker */
/** @type {Maker} */
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
/** @type {Maker} */
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(row: number, diagonal: number) => number[]} */
const point = (row, diagonal) => [PITCH * (diagonal - 2 - row / 2), (PITCH * (4 - row) * Math.sqrt(3)) / 2];
/** @type {[key: string, [row: number, diagonal: number]][]} */
const cells = JSON.parse(byId("cells").textContent ?? "[]");
const CENTRES = new Map(cells.map(([key, place]) => [key, point(...place)]));

/** @type {(replay: Replay) => Frame} */
function startOf({ marbles, scores }) {
  return { marbles: new Map(marbles.flatMap((keys, side) => [...keys].map((key) => [key, side]))), scores, steps: [] };
}

/** @type {(frame: Frame, ply: Ply) => Frame} */
function after(frame, { steps, side }) {
  const [marbles, scores] = [new Map(frame.marbles), [...frame.scores]];
  for (const [from] of steps) marbles.delete(from);
  for (const [from, to] of steps) {
    if (CENTRES.has(to)) marbles.set(to, frame.marbles.get(from) ?? side);
    else scores[side] += 1;
  }
  return { marbles, scores, steps };
}

/** @type {(replay: Replay) => Ply[]} */
function pliesOf({ first_ply, plies }) {
  return (plies === "" ? [] : plies.split("\n")).map((line, nth) => {
    const [ply, [move, keys, ...words]] = [first_ply + nth, line.split(" ")];
    const label = `${Math.floor(ply / 2) + 1}${ply % 2 ? "..." : "."}`;
    const steps = (keys.match(/../g) ?? []).map(([from, to]) => /** @type {Step} */ ([from, to]));
    return { side: ply % 2, label, move, steps, comment: words.join(" ") };
  });
}

/**
 * Black's lead in marbles as the mover saw it, which is infinite for a forced win.
 * @param {Ply} ply
 */
function leadAt({ comment, side }) {
  const [, sign, mate, size] = comment.match(/^([+-])(M?)(\d+(?:\.\d+)?)/) ?? [];
  return sign ? (sign === "+-"[side] ? 1 : -1) * (mate ? Infinity : Number(size)) : undefined;
}

/** @param {Ply} ply */
function inWords({ label, move, comment }) {
  const parts = comment.match(/^([+-]M?[\d.]+)?(?:\/(\d+))? ?([\d.]+)s$/);
  const facts = parts ? [parts[1] && `score ${parts[1]}`, parts[2] && `depth ${parts[2]}`, `${parts[3]} s`] : [comment];
  return [`${label} ${move}`, ...facts].filter(Boolean).join(" · ");
}

/** @param {Frame} frame */
function drawBoard({ marbles, steps }) {
  const corners = [0, 1, 2, 3, 4, 5].map((nth) =>
    [Math.cos, Math.sin].map((part) => 4.72 * PITCH * part((nth * Math.PI) / 3)),
  );
  const parts = [svg("polygon", { points: corners.join(" ") })];
  for (const [key, [cx, cy]] of CENTRES) {
    const side = marbles.get(key);
    parts.push(svg("circle", side === undefined ? { cx, cy, r: 4 } : { cx, cy, r: 17, class: SIDES[side] }));
  }
  for (const step of steps) {
    const [from, to] = step.map((key) => CENTRES.get(key));
    if (!from || !to) continue;
    const [[fromX, fromY], [x, y]] = [from, to];
    const angle = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
    parts.push(svg("path", { d: "M9 0L-6 7L-3 0L-6-7Z", transform: `translate(${x} ${y}) rotate(${angle})` }));
  }
  for (let nth = 0; nth < 9; nth++) {
    const edge = Math.max(0, nth - 4) - 1;
    const [[rowX, rowY], [x, y]] = [point(nth, edge), point(edge, nth)];
    parts.push(svg("text", { x: rowX, y: rowY }, "abcdefghi"[nth]), svg("text", { x, y }, String(nth + 1)));
  }
  byId("board").replaceChildren(...parts);
}

/** @param {Ply[]} plies */
function drawGraph(plies) {
  const lines = SIDES.map((name, side) => {
    const points = plies.flatMap((ply, nth) => {
      const lead = ply.side === side ? leadAt(ply) : undefined;
      return lead === undefined ? [] : [[(nth + 1) / plies.length, -0.95 * Math.tanh(lead / 3)]];
    });
    return svg("polyline", { class: name, points: points.join(" ") });
  });
  const cursor = svg("line", { id: "cursor", y1: -1, y2: 1 });
  byId("graph").replaceChildren(svg("line", { x2: 1, opacity: 0.4 }), ...lines, cursor);
  const hasScores = plies.some((ply) => leadAt(ply) !== undefined);
  for (const id of ["graph", "legend"]) byId(id).toggleAttribute("hidden", !hasScores);
}

/** @param {Ply[]} plies */
function drawMoves(plies) {
  const list = byId("moves");
  list.replaceChildren();
  plies.forEach((ply, nth) => {
    if (ply.side === 0 || nth === 0) list.append(html("span", {}, ply.label));
    const button = html("button", { id: `ply-${nth + 1}`, tabindex: -1, title: ply.comment }, ply.move);
    button.addEventListener("click", () => goTo(nth + 1));
    list.lastElementChild?.append(button);
  });
}

/** @type {Replay[]} */
const replays = JSON.parse(byId("replays").textContent ?? "[]");
/** @type {{ place: number, plies: Ply[], frames: Frame[], ply: number }} */
let shown = { place: 0, plies: [], frames: [], ply: 0 };
let page = 0;
/** @type {ReturnType<typeof setInterval> | undefined} */
let timer;

/** @type {(id: string, isDisabled: boolean) => void} */
const disable = (id, isDisabled) => void byId(id).toggleAttribute("disabled", isDisabled);

/** @param {number} wanted */
function showPly(wanted) {
  const ply = (shown.ply = Math.max(0, Math.min(wanted, shown.plies.length)));
  const frame = shown.frames[ply];
  drawBoard(frame);
  SIDES.forEach((name, side) => (byId(`${name}-score`).textContent = `${frame.scores[side]} ejected`));
  byId("ply").textContent = ply === 0 ? "The start" : inWords(shown.plies[ply - 1]);
  byId("board").setAttribute("aria-label", `The board after ${ply} plies`);
  const x = ply / Math.max(1, shown.plies.length);
  fill(byId("cursor"), { x1: x, x2: x }, []);
  const [list, current] = [byId("moves"), document.getElementById(`ply-${ply}`)];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "step");
  list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
}

function pause() {
  clearInterval(timer);
  timer = undefined;
  byId("play").textContent = "Play";
}

/** @param {number} ply */
function goTo(ply) {
  pause();
  showPly(ply);
}

function playOrPause() {
  if (timer !== undefined) return pause();
  if (shown.ply === shown.plies.length) showPly(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => (shown.ply < shown.plies.length ? showPly(shown.ply + 1) : pause()), PLAY_INTERVAL);
}

/** @param {number} place */
function showGame(place) {
  const replay = replays[place];
  const [plies, frames] = [pliesOf(replay), [startOf(replay)]];
  plies.forEach((ply, nth) => frames.push(after(frames[nth], ply)));
  shown = { place, plies, frames, ply: 0 };
  SIDES.forEach((name, side) => (byId(`${name}-name`).textContent = replay.players[side]));
  byId("heading").textContent = [`Game ${replay.number}`, replay.result, endOf(replay)].filter(Boolean).join(" · ");
  byId("viewer").hidden = false;
  drawGraph(plies);
  drawMoves(plies);
  goTo(0);
  showList();
}

/** @param {Replay} replay */
function endOf({ termination }) {
  const plainer = new Map([
    ["ejections", "six ejections"],
    ["nomoves", "no legal move"],
    ["maxplies", "length limit"],
    ["standoff", "stand-off"],
  ]);
  return plainer.get(termination) ?? termination;
}

/** @param {Replay} replay */
function isWanted({ players, result, termination }) {
  const [engine, outcome] = [choiceIn("engine"), choiceIn("outcome")];
  const outcomes = ["", result === "1/2-1/2" ? "drawn" : "decided", termination.startsWith("forfeit") ? "forfeit" : ""];
  return (engine === "" || players.includes(engine)) && outcomes.includes(outcome);
}

function showList() {
  const places = [...replays.keys()].filter((place) => isWanted(replays[place]));
  const [from, to] = [page * PAGE_LENGTH, Math.min((page + 1) * PAGE_LENGTH, places.length)];
  const rows = places.slice(from, to).map((place) => {
    const replay = replays[place];
    const row = html(
      "tr",
      place === shown.place ? { "aria-current": "true" } : {},
      html("td", {}, html("a", { href: `#game-${place + 1}` }, String(replay.number))),
      ...replay.players.map((name) => html("td", { class: "name" }, name)),
      html("td", {}, replay.result.replaceAll("1/2", "½")),
      html("td", {}, String(pliesOf(replay).length)),
      html("td", { class: "words" }, endOf(replay)),
    );
    row.addEventListener("click", () => {
      location.hash = `game-${place + 1}`;
      followAddress();
    });
    return row;
  });
  byId("list").replaceChildren(...rows);
  byId("range").textContent = places.length === 0 ? "No such games" : `${from + 1} to ${to} of ${places.length}`;
  disable("earlier", page === 0);
  disable("later", to === places.length);
}

function followAddress() {
  const place = Number(location.hash.match(/^#game-(\d+)$/)?.[1]) - 1;
  if (!(place in replays)) return;
  showGame(place);
  byId("viewer").focus({ preventScroll: true });
  byId("viewer").scrollIntoView();
}

function save() {
  const { number, tags, result } = replays[shown.place];
  const moves = shown.plies.map(({ label, move, comment }) => `${label} ${move}${comment && ` {${comment}}`}\n`);
  const href = URL.createObjectURL(new Blob([`${tags}\n\n${moves.join("")}${result}\n`], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: `game-${number}.apgn` }).click();
}

/** @param {number} wanted */
function turnTo(wanted) {
  page = wanted;
  showList();
}

/** @type {[id: string, key: string | undefined, action: () => void][]} */
const ACTIONS = [
  ["first", "Home", () => goTo(0)],
  ["back", "ArrowLeft", () => goTo(shown.ply - 1)],
  ["forward", "ArrowRight", () => goTo(shown.ply + 1)],
  ["last", "End", () => goTo(Infinity)],
  ["play", undefined, playOrPause],
  ["save", undefined, save],
  ["earlier", undefined, () => turnTo(page - 1)],
  ["later", undefined, () => turnTo(page + 1)],
];
for (const [id, , action] of ACTIONS) byId(id).addEventListener("click", action);
for (const id of ["engine", "outcome"]) byId(id).addEventListener("change", () => turnTo(0));
byId("viewer").addEventListener("keydown", (event) => {
  const action = ACTIONS.find(([, key]) => key === event.key)?.[2];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
byId("graph").addEventListener("click", (event) => {
  const { left, width } = byId("graph").getBoundingClientRect();
  goTo(Math.round(((event.clientX - left) / width) * shown.plies.length));
});
addEventListener("hashchange", followAddress);
showGame(0);
followAddress();

export {};
