// The board component: a picture in which a cell can be picked by mouse, finger or keyboard.
/** @import { Cell, Diagram, Look } from "./types.js" */
import { STEP, cellAt, centreOf, drawBoard, drawPiece, frameOf, placeOf } from "./drawing.js";
import { find, html, render } from "./markup.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** On a phone, a control may be far below the board that it changes. */
export function revealBoard() {
  find(".board", SVGSVGElement).scrollIntoView({ block: "nearest", behavior: "smooth" });
}

export class Board {
  /** @type {Diagram} */
  #diagram = { width: 1, height: 1, pieces: [] };
  /** What a pick would put down. @type {Look | null} */
  #inHand = null;
  /** The cell under the pointer or the keyboard's cursor. @type {Cell | null} */
  #aim = null;
  #svg;
  #position;
  #cursor;
  #speech;

  /** @param {HTMLElement} root @param {(cell: Cell) => void} [onPick] Without it the board is only looked at. */
  constructor(root, onPick) {
    render(
      root,
      html`<svg class="board" role="img" aria-label="The board"><g class="position"></g><g class="cursor"></g></svg>
      <span class="unseen" aria-live="polite"></span>`,
    );
    this.#svg = find("svg", SVGSVGElement, root);
    this.#position = find(".position", SVGGElement, root);
    this.#cursor = find(".cursor", SVGGElement, root);
    this.#speech = find("span", HTMLElement, root);
    if (onPick) {
      this.#followPointer(onPick);
      this.#followKeys(onPick);
    }
  }

  /** @param {Diagram} diagram @param {Look | null} inHand */
  show(diagram, inHand = null) {
    if (diagram.width !== this.#diagram.width || diagram.height !== this.#diagram.height) this.#aim = null;
    this.#diagram = diagram;
    this.#inHand = inHand;
    this.#svg.setAttribute("viewBox", frameOf(diagram));
    this.#svg.classList.toggle("squares", Boolean(diagram.hasSquares));
    render(this.#position, drawBoard(diagram));
    this.#aimAt(this.#aim);
  }

  /** A finger covers several cells, so the pick comes when it lifts, and it may slide until then. @param {(cell: Cell) => void} onPick */
  #followPointer(onPick) {
    const svg = this.#svg;
    let isPressed = false;
    svg.classList.add("live");
    // A click leaves the focus to the page, where the arrows step through the game.
    svg.onmousedown = (event) => event.preventDefault();
    svg.onpointerdown = (event) => {
      isPressed = event.button === 0;
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      svg.setPointerCapture(event.pointerId);
      svg.classList.toggle("touched", event.pointerType === "touch");
      this.#aimAt(this.#cellUnder(event));
    };
    svg.onpointermove = (event) => this.#aimAt(this.#cellUnder(event));
    svg.onpointerleave = svg.onpointercancel = () => this.#aimAt(null);
    svg.onpointerup = (event) => {
      const cell = this.#cellUnder(event);
      if (cell && isPressed) onPick(cell);
      isPressed = false;
    };
  }

  /** @param {(cell: Cell) => void} onPick */
  #followKeys(onPick) {
    const svg = this.#svg;
    const start = () => {
      const { width, height, pieces } = this.#diagram;
      return this.#aim ?? pieces.at(-1)?.cell ?? cellAt(width >> 1, height >> 1);
    };
    svg.tabIndex = 0;
    svg.role = "application";
    svg.ariaLabel = "The board. The arrows choose a cell, and Enter plays there.";
    svg.addEventListener("keyup", ({ key }) => key === "Tab" && this.#aimAt(start()));
    svg.addEventListener("focusout", () => this.#aimAt(null));
    svg.onkeydown = (event) => {
      const arrow = ARROWS[event.key];
      if (event.altKey || event.metaKey || !(arrow || event.key === "Enter" || event.key === " ")) return;
      event.preventDefault();
      if (!arrow) return onPick(start());
      const [x, y] = placeOf(start());
      const cell = this.#cellOnBoard(x + arrow[0], y + arrow[1]) ?? start();
      this.#aimAt(cell);
      this.#speech.textContent = `${cell}, ${this.#pieceOn(cell)?.look ?? "empty"}`;
    };
  }

  /** @param {Cell} cell */
  #pieceOn(cell) {
    return this.#diagram.pieces.find((piece) => piece.cell === cell);
  }

  /** @param {number} x @param {number} y */
  #cellOnBoard(x, y) {
    return x >= 0 && x < this.#diagram.width && y >= 0 && y < this.#diagram.height ? cellAt(x, y) : null;
  }

  /** @param {PointerEvent} event */
  #cellUnder({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#svg.getScreenCTM()?.inverse());
    return this.#cellOnBoard(Math.round(x / STEP), Math.round(y / STEP));
  }

  /** @param {Cell | null} cell */
  #aimAt(cell) {
    this.#aim = cell;
    if (!cell) return render(this.#cursor, null);
    const [x, y] = centreOf(cell);
    const { width, height } = this.#diagram;
    const look = !this.#pieceOn(cell) && this.#inHand;
    render(
      this.#cursor,
      html`<path class="guides" d="M0 ${y}H${(width - 1) * STEP}M${x} 0V${(height - 1) * STEP}"/>
      ${look && drawPiece({ cell, look }, "in-hand")}<rect x="${x - 20}" y="${y - 20}" width="40" height="40" rx="8"/>`,
    );
  }
}
