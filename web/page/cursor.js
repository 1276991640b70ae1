// The keyboard's place on a board.

/** @import { Board } from "./board.js" */
import { step } from "./geometry.js";

/** A cell that the arrow keys move, for a board that has the focus. */
export class Cursor {
  cell = "e5";
  isShown = false;

  /**
   * @param {Board} board
   * @param {(cell: string) => void} onChoose
   * @param {() => void} onChange
   */
  constructor(board, onChoose, onChange) {
    this.board = board;
    board.element.addEventListener("keydown", (event) => {
      // Up and down zigzag, so that they keep to one column on the screen.
      const isOddRow = this.cell.charCodeAt(0) % 2 === 1;
      const [up, down] = isOddRow
        ? [
            ["NE", "NW"],
            ["SE", "SW"],
          ]
        : [
            ["NW", "NE"],
            ["SW", "SE"],
          ];
      const ways = board.flipped ? [["E"], ["W"], down, up] : [["W"], ["E"], up, down];
      const tried = ways[["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"].indexOf(event.key)];
      if (tried) this.cell = tried.map((way) => step(this.cell, way)).find(Boolean) ?? this.cell;
      else if (event.key === "Enter" || event.key === " ") onChoose(this.cell);
      else return;
      event.preventDefault();
      this.isShown = true;
      board.element.ariaLabel = `The board, at ${this.cell}`;
      onChange();
    });
    board.element.addEventListener("blur", () => {
      this.isShown = false;
      onChange();
    });
  }

  marks() {
    return this.isShown ? [this.board.circle(this.cell, 50, "cursor")] : [];
  }
}
