// Commenting on the move on show, and promoting or deleting its variation.

/** @import { Session } from "./session.js" */
/** @import { Node } from "./tree.js" */
import { dialog, isConfirmed } from "../dialogs.js";
import { attempt, button, div, html, messageOf, say } from "../dom.js";
import { counted } from "../words.js";
import { numbered } from "./tree.js";

const DOUBLE_CLICK_MILLISECONDS = 500;

/** @param {Node} node */
function movesFrom(node) {
  const found = [node];
  for (const { children } of found) found.push(...children);
  return found.length;
}

export class Editing {
  #comment = button("Comment", () => this.#openComment());
  #promote = html("button", {
    textContent: "Promote",
    onclick: (click) => this.#onPromote(click),
    title: "Put this variation in place of the line that it leaves",
  });
  #delete = button("Delete", () => this.#confirmDeletion(), { title: "Delete this move and all that follows it" });
  element = div("row tight editing", this.#comment, this.#promote, this.#delete);
  #lastPromoteClick = -Infinity;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  show() {
    const { canEdit, isConnected, node, tree, game, shown } = this.#session;
    this.element.hidden = !canEdit;
    const isReady = isConnected && shown.isOfNode;
    // The moves of a game that was played here stay as they were played.
    const isFixed = (/** @type {Node | undefined} */ other) =>
      !other || (game.mode !== "analysis" && tree.isMain(other));
    say(this.#comment, node.comment ? "Edit comment" : "Comment");
    this.#comment.disabled = !isReady;
    this.#promote.disabled = !isReady || isFixed(tree.branch(node).parent);
    this.#delete.disabled = !isReady || !node.parent || isFixed(node);
  }

  /**
   * The second click of a double click would promote the variation another level. Not every browser counts the clicks.
   * @param {MouseEvent} click
   */
  #onPromote({ detail, timeStamp }) {
    const isRepeat = detail > 1 || timeStamp - this.#lastPromoteClick < DOUBLE_CLICK_MILLISECONDS;
    this.#lastPromoteClick = timeStamp;
    if (!isRepeat) attempt(() => this.#session.act({ type: "promote", at: this.#session.node.key }));
  }

  async #confirmDeletion() {
    const { node } = this.#session;
    const question = `Delete ${counted(movesFrom(node), "move")}, from ${numbered(node)} on?`;
    if (await isConfirmed(question, "Delete")) await this.#session.act({ type: "delete", at: node.key });
  }

  #openComment() {
    const { node } = this.#session;
    const text = html("textarea", {
      value: node.comment,
      rows: 5,
      maxLength: 2000,
      ariaLabel: "Comment",
      className: "prose",
    });
    const note = html("p", { role: "alert" });
    // The window stays until the server has the comment, so that what was typed is not lost.
    const save = () => {
      [note.textContent, note.className] = [
        this.#session.isConnected ? "" : "It will be sent when the connection is back.",
        "quiet",
      ];
      this.#session.act({ type: "comment", at: node.key, text: text.value }).then(
        () => editor.close(),
        (error) => ([note.textContent, note.className] = [`Not saved. ${messageOf(error)}`, "problem"]),
      );
    };
    const editor = dialog(
      node.parent ? `Comment on ${numbered(node)}` : "Comment on the start",
      text,
      note,
      button("Save", save, { className: "primary" }),
    );
    editor.onpointerdown = null;
    text.focus();
  }
}
