// HTML from templates in which every value is escaped, so that names and comments stay text.

/** HTML that is safe to put in the page. */
export class Markup {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/** @typedef {Markup | string | number | false | null | undefined} Part */

/** @param {Part | Part[]} part @returns {string} */
function textOf(part) {
  if (Array.isArray(part)) return part.map(textOf).join("");
  if (part instanceof Markup) return part.text;
  if (part === false || part === null || part === undefined) return "";
  return String(part).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** @param {TemplateStringsArray} strings @param {(Part | Part[])[]} parts */
export function html(strings, ...parts) {
  return new Markup(strings.map((string, index) => string + textOf(parts[index])).join(""));
}

/** @type {WeakMap<Element, string>} */
const rendered = new WeakMap();

/**
 * Replaces the contents of `root`. A control with a `data-key` keeps the focus.
 * @param {Element} root @param {Part | Part[]} contents
 */
export function render(root, contents) {
  const text = textOf(contents);
  if (rendered.get(root) === text) return;
  const key = root.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  rendered.set(root, text);
  root.innerHTML = text;
  const successor = key && root.querySelector(`[data-key="${key}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/**
 * The element that `selector` names, which must be there and be a `kind`.
 * @template {Element} T
 * @param {string} selector @param {new () => T} kind @param {ParentNode} root
 */
export function find(selector, kind, root = document) {
  const element = root.querySelector(selector);
  if (element instanceof kind) return element;
  throw new Error(`the page lacks ${selector}`);
}

/** The `data-key` of the control in which `event` happened. @param {Event} event */
export function keyOf({ target }) {
  return (target instanceof Element && target.closest("[data-key]")?.getAttribute("data-key")) || null;
}

/** The JSON that rowsmith put in `root`. @param {ParentNode} root @returns {any} */
export function dataIn(root) {
  return JSON.parse(find('script[type="application/json"]', HTMLScriptElement, root).text);
}

/** A share of one, as `73%`. @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}
