// The board's sounds, which are made on the spot from a few tones.

/** @import { MoveDescription as Move } from "./messages.js" */
import { recall } from "./storage.js";

/** Each tone's hertz, and its start and length in seconds. @satisfies {Record<string, number[][]>} */
// prettier-ignore
const SOUNDS = {
  move: [[520, 0, 0.05], [260, 0, 0.08]],
  push: [[520, 0, 0.05], [260, 0, 0.08], [660, 0.07, 0.05]],
  eject: [[660, 0, 0.05], [330, 0.12, 0.1], [165, 0.24, 0.25]],
  notice: [[880, 0, 0.12], [1175, 0.1, 0.2]],
  lowTime: [[988, 0, 0.1], [988, 0.16, 0.1], [988, 0.32, 0.1]],
  win: [[523, 0.3, 0.25], [659, 0.45, 0.25], [784, 0.6, 0.25], [1047, 0.75, 0.6]],
  loss: [[392, 0.3, 0.3], [311, 0.55, 0.3], [262, 0.8, 0.6]],
  draw: [[440, 0.3, 0.3], [440, 0.6, 0.5]],
};

/** The move is drawn first, since the first sound has to open the sound device. */
const MOVE_DELAY_MILLISECONDS = 40;

/** @type {AudioContext | undefined} */
let context;

/** @param {keyof typeof SOUNDS} name */
export function play(name) {
  // A browser keeps a page silent until it has been touched, and would then play all that had piled up.
  if (recall("sound", "on") === "off" || navigator.userActivation?.hasBeenActive === false) return;
  context ??= new AudioContext();
  if (context.state === "suspended") context.resume().catch(() => {});
  for (const [frequency, delay, length] of SOUNDS[name]) {
    const start = context.currentTime + delay;
    const [tone, volume] = [new OscillatorNode(context, { type: "triangle", frequency }), new GainNode(context)];
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + length);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + length);
  }
}

/** @param {Move} move */
export function playMoveSound({ ejected, pushed }) {
  setTimeout(play, MOVE_DELAY_MILLISECONDS, ejected ? "eject" : pushed.length ? "push" : "move");
}
