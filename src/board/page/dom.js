// Building elements. Text is only ever added as text, never parsed as markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<HTMLElementTagNameMap[T]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function html(tag, properties = {}, ...children) {
  return Object.assign(fill(document.createElement(tag), ...children), properties);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, ...children);
}

/**
 * @param {string} className
 * @param {Child[]} children
 */
export function div(className, ...children) {
  return html("div", { className }, ...children);
}

/**
 * A button whose action may fail, and then says why.
 * @param {string} label
 * @param {() => unknown} action
 * @param {Partial<HTMLButtonElement>} properties
 */
export function button(label, action, properties = {}) {
  return html("button", { type: "button", onclick: () => attempt(action), ...properties }, label);
}

/** @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(messageOf(error));
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {string} label
 * @param {Node} control
 */
export function labelled(label, control) {
  return html("label", { className: "field" }, html("span", {}, label), control);
}

/**
 * @param {[value: string, label: string][]} choices
 * @param {string} chosen
 */
export function select(choices, chosen = choices[0][0]) {
  return html(
    "select",
    {},
    ...choices.map(([value, label]) => html("option", { value, selected: value === chosen }, label)),
  );
}

/**
 * Radio buttons that look like a row of buttons.
 * @param {string} title
 * @param {[value: string, ...label: Child[]][]} choices
 * @param {string} chosen
 */
export function choice(title, choices, chosen, className = "choices") {
  const inputs = choices.map(([value]) =>
    html("input", { type: "radio", name: title, value, checked: value === chosen }),
  );
  const labels = choices.map(([, ...label], nth) => html("label", {}, inputs[nth], html("span", {}, ...label)));
  return {
    element: html("fieldset", {}, html("legend", {}, title), div(className, ...labels)),
    get value() {
      return inputs.find((input) => input.checked)?.value ?? chosen;
    },
    set value(value) {
      for (const input of inputs) input.checked = input.value === value;
    },
  };
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function dialog(title, ...children) {
  const element = html("dialog", { ariaLabel: title, onclose: () => element.remove() });
  const close = button("Close", () => element.close());
  document.body.append(fill(element, div("title", html("h2", {}, title), close), ...children));
  element.showModal();
  return element;
}

let toastTimer = 0;

/** @param {string} words */
export function toast(words) {
  const element = /** @type {HTMLElement} */ (document.getElementById("toast"));
  // As a popover it shows above a dialog too.
  element.popover = "manual";
  element.textContent = words;
  element.togglePopover?.(false);
  element.togglePopover?.(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element).togglePopover?.(false), 5000);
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
