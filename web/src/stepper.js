// The buttons, the slider and the keys that step through a game.
/** @import { Game } from "./types.js" */
import { find, html, keyOf, render } from "./markup.js";

const STEPS = [
  { key: "Home", label: "First position", icon: "M4 3v10M12 3L7 8l5 5", plies: -Infinity },
  { key: "ArrowLeft", label: "Back", icon: "M10.5 3l-5 5l5 5", plies: -1 },
  { key: "ArrowRight", label: "Forward", icon: "M5.5 3l5 5l-5 5", plies: 1 },
  { key: "End", label: "Last position", icon: "M12 3v10M4 3l5 5l-5 5", plies: Infinity },
];

export class Stepper {
  #slider;
  #count;
  #onSeek;

  /** @param {HTMLElement} root @param {(ply: number) => void} onSeek */
  constructor(root, onSeek) {
    const buttons = STEPS.map(
      ({ key, label, icon }) => html`<button data-key="${key}" aria-label="${label}" title="${label}">
      <svg class="icon" viewBox="0 0 16 16"><path d="${icon}"/></svg></button>`,
    );
    root.classList.add("stepper");
    render(root, html`${buttons}<input type="range" aria-label="Move"><span class="count"></span>`);
    this.#slider = find("input", HTMLInputElement, root);
    this.#count = find(".count", HTMLElement, root);
    this.#onSeek = onSeek;
    this.#slider.oninput = () => onSeek(this.#slider.valueAsNumber);
    root.onclick = (event) => this.#step(keyOf(event));
  }

  /** @param {Game} game @param {number} ply */
  show(game, ply) {
    Object.assign(this.#slider, { min: game.placed, max: game.stones.length, value: ply });
    this.#count.textContent = `${ply} / ${game.stones.length}`;
  }

  /** Steps by the arrows, Home and End, unless a control has its own use for them. @param {KeyboardEvent} event */
  obey(event) {
    const { target, key, altKey, metaKey, defaultPrevented } = event;
    const isTaken = defaultPrevented || (target instanceof Element && target.matches("input, select, textarea"));
    if (!isTaken && !altKey && !metaKey && this.#step(key)) event.preventDefault();
  }

  /** @param {string | null} key */
  #step(key) {
    const step = STEPS.find((step) => step.key === key);
    const { min, max, valueAsNumber } = this.#slider;
    if (step) this.#onSeek(Math.max(Number(min), Math.min(Number(max), valueAsNumber + step.plies)));
    return Boolean(step);
  }
}
