// Going back and forth in a game, by buttons and by keys.

/** @import { Session } from "./session.js" */
import { iconButton } from "../icons.js";

export class Stepping {
  #session;

  /**
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  constructor(session, signal) {
    this.#session = session;
    /** @type {Record<string, () => void>} */
    const keys = {
      Home: () => session.seek(session.tree.root),
      ArrowLeft: () => session.step(-1),
      ArrowRight: () => session.step(1),
      End: () => session.seek(session.tree.last(session.node)),
      ArrowUp: () => this.#switchLine(-1),
      ArrowDown: () => this.#switchLine(1),
    };
    this.buttons = [
      iconButton("first", "First position", keys.Home),
      iconButton("previous", "Previous position", keys.ArrowLeft),
      iconButton("next", "Next position", keys.ArrowRight),
      iconButton("last", "Last position", keys.End),
    ];
    const onKey = (/** @type {KeyboardEvent} */ event) => {
      const isTyping =
        event.target instanceof Element && event.target.closest("input:not([type=checkbox]), textarea, select, dialog");
      if (!Object.hasOwn(keys, event.key) || isTyping || event.defaultPrevented || event.altKey || event.metaKey)
        return;
      event.preventDefault();
      keys[event.key]();
    };
    addEventListener("keydown", onKey, { signal });
  }

  /**
   * Goes to another move from the same position or, from the end of a game, to the moves that were tried after it.
   * @param {number} by
   */
  #switchLine(by) {
    const { node, tree } = this.#session;
    const siblings = node.parent?.children ?? [];
    this.#session.seek(
      siblings[siblings.indexOf(node) + by] ?? (by > 0 && node === tree.end ? node.children[0] : undefined),
    );
  }

  show() {
    const { node, tree, preview } = this.#session;
    const isLine = preview?.isPinned;
    const enabled = [
      node.parent,
      node.parent || isLine,
      isLine ? preview.count < preview.moves.length : tree.next(node),
      tree.next(node),
    ];
    this.buttons.forEach((control, nth) => (control.disabled = !enabled[nth]));
  }
}
