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

/** @type {(className: string, ...children: Child[]) => HTMLDivElement} */
export const div = (className, ...children) => html("div", { className }, ...children);

/** @type {(className: string, ...children: Child[]) => HTMLSpanElement} */
export const span = (className, ...children) => html("span", { className }, ...children);

/**
 * A button whose action may fail, and then says why.
 * @param {Child} label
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
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} onChange
 */
export function toggle(label, checked, onChange) {
  const input = html("input", { type: "checkbox", role: "switch", checked, onchange: () => onChange(input.checked) });
  return html("label", { className: "toggle" }, input, label);
}

/**
 * Makes a test of whether its arguments differ from those of its last call. Redrawing only what has changed keeps the
 * focus, a selection and a click that is under way, and keeps a screen reader from repeating itself.
 */
export function changeDetector() {
  let last = "";
  return (/** @type {unknown[]} */ ...values) => last !== (last = JSON.stringify(values));
}

/**
 * @param {HTMLElement} element
 * @param {string} words
 */
export function say(element, words) {
  if (element.textContent !== words) element.textContent = words;
}

/**
 * Gives a function that scrolls a list, and nothing around it, to its `.current` item, or with none to its top. That
 * happens once the page is next laid out, so that it forces no layout, and again whenever the list's size changes.
 * @param {HTMLElement} list
 */
export function revealer(list) {
  const sizes = new ResizeObserver(() => {
    const item = list.querySelector(".current");
    if (!item) return void (list.scrollTop = 0);
    const [outer, inner] = [list.getBoundingClientRect(), item.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom)
      list.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  });
  // Observing the list anew makes the observer report it once, even if its size is the same.
  return () => {
    sizes.disconnect();
    sizes.observe(list);
  };
}

/** @type {ReturnType<typeof setTimeout> | undefined} */
let toastTimer;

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
