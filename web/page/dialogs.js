// Windows on top of the page.

/** @import { Child } from "./dom.js" */
import { button, div, fill, html, toast } from "./dom.js";

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function dialog(title, ...children) {
  const element = html("dialog", { ariaLabel: title });
  element.addEventListener("close", () => element.remove());
  // A dialog's children cover all of it, so only a press on the backdrop has it as the target.
  element.onpointerdown = (event) => event.target === element && element.close();
  const close = button("Close", () => element.close());
  document.body.append(fill(element, div("title", html("h2", {}, title), close), div("body stack", ...children)));
  element.showModal();
  return element;
}

/**
 * Asks before something that is hard to undo. Unlike `confirm`, it lets the clocks and the connection carry on.
 * @param {string} question
 * @param {string} verb
 * @returns {Promise<boolean>}
 */
export function isConfirmed(question, verb) {
  const answer = (/** @type {string} */ value) => () => element.close(value);
  const element = dialog(
    question,
    div("row", button(verb, answer("yes"), { className: "primary" }), button("Cancel", answer(""))),
  );
  element.classList.add("question");
  return new Promise((resolve) => element.addEventListener("close", () => resolve(element.returnValue === "yes")));
}

/**
 * @param {string} text
 * @param {string} what
 */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`${what} copied.`);
  } catch {
    // Browsers give the clipboard only to pages on this machine or over HTTPS.
    const field = html("textarea", { value: text, readOnly: true, rows: 4, ariaLabel: what });
    dialog(`${what} to copy`, field);
    field.select();
  }
}
