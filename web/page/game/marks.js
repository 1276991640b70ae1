// The review's marks, as they are written.

/** @import { Mark } from "../messages.js" */

/** @type {Record<Mark, string>} */
export const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** Records may give a mark by its number. @type {Record<string, string>} */
const NUMBERED = { $1: "!", $2: "?", $3: "!!", $4: "??", $5: "!?", $6: "?!" };

/** @param {string[]} marks The marks that the game's file has. */
export const glyphsOf = (marks) => marks.map((mark) => NUMBERED[mark] ?? (mark[0] === "$" ? "" : mark)).join("");
