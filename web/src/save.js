// Handing a game to the person as a file.

/** @param {string} name @param {string} sgf */
export function saveSgf(name, sgf) {
  const link = document.createElement("a");
  link.setAttribute("href", URL.createObjectURL(new Blob([sgf], { type: "application/x-go-sgf" })));
  link.download = `${name}.sgf`;
  link.click();
}
