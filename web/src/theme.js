// The switch between light and dark. Until it is used, the page follows the system.
import { find } from "./markup.js";

export function offerThemes() {
  const { style } = document.documentElement;
  find("#theme", HTMLButtonElement).onclick = () => {
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
    localStorage.setItem("rowsmith-theme", style.colorScheme);
  };
  try {
    style.colorScheme = localStorage.getItem("rowsmith-theme") ?? "";
  } catch {
    // A browser that blocks storage throws here, and the page works without it.
  }
}
