// The choice of rules and board, among those that the page has weights for.
/** @import { Catalogue, Variant } from "./types.js" */
import { find, html, render } from "./markup.js";

/** @type {("width" | "height" | "length")[]} */
const DIMENSIONS = ["width", "height", "length"];

/** @param {Catalogue["families"]} families @param {(rules: string) => void} onChoose */
export function rulesChooser(families, onChoose) {
  const kind = find("#family", HTMLSelectElement);
  const selects = DIMENSIONS.map((dimension) => find(`#${dimension}`, HTMLSelectElement));

  kind.onchange = () => onChoose(families[kind.selectedIndex].usual);
  selects.forEach((select, changed) => {
    select.onchange = () => {
      // A square board stays square when its width changes.
      const wanted = selects.map(({ value }) => Number(value));
      if (changed === 0 && shown?.width === shown?.height) wanted[1] = wanted[0];
      const distance = (/** @type {Variant} */ variant) =>
        DIMENSIONS.reduce(
          (sum, key, index) => sum + Math.abs(variant[key] - wanted[index]) * (index === changed ? 100 : 1),
          0,
        );
      onChoose(
        families[kind.selectedIndex].variants.reduce((best, next) => (distance(next) < distance(best) ? next : best))
          .rules,
      );
    };
  });
  /** @type {Variant | undefined} */
  let shown;

  /** Shows `rules` as chosen. @param {string} rules */
  return function show(rules) {
    if (rules === shown?.rules) return;
    const family = families.find(({ variants }) => variants.some((variant) => variant.rules === rules));
    shown = family?.variants.find((variant) => variant.rules === rules);
    render(
      kind,
      html`${families.map(({ title }) => html`<option>${title}</option>`)}${!family && html`<option disabled>${rules}</option>`}`,
    );
    kind.selectedIndex = family ? families.indexOf(family) : families.length;
    find("#about", HTMLElement).textContent = family?.about ?? "This page has no weights for these rules.";
    DIMENSIONS.forEach((dimension, index) => {
      const values = [...new Set(family?.variants.map((variant) => variant[dimension]))].sort(
        (one, other) => one - other,
      );
      render(
        selects[index],
        values.map((value) => html`<option>${value}</option>`),
      );
      selects[index].value = `${shown?.[dimension]}`;
      selects[index].labels[0].hidden = values.length < 2 || (dimension === "height" && Boolean(family?.isSquare));
    });
    find("#width-name", HTMLElement).textContent = family?.isSquare ? "Size" : "Width";
  };
}
