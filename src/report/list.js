// Steps through the games of a rating list.
const viewer = document.getElementById("games");
if (viewer) {
  const matches = JSON.parse(viewer.dataset.matches);
  const [width, height] = viewer.dataset.size.split("x").map(Number);
  const [match, game, board, back, slider, forward, status] = viewer.querySelectorAll("svg, select, button, input, output");
  const scores = document.querySelectorAll("[data-match]");
  const lines = (length, line) => Array.from({ length }, (_, at) => line(at)).join("");
  const grid = lines(height, (y) => `M0 ${y}h${width - 1}`) + lines(width, (x) => `M${x} 0v${height - 1}`);
  board.setAttribute("viewBox", `-.7 -.7 ${width + 0.4} ${height + 0.4}`);

  function show(count) {
    const { sides, end, moves } = matches[match.selectedIndex].games[game.selectedIndex];
    const all = moves ? moves.split("|").map((move) => move.split(":")) : [];
    slider.max = all.length;
    slider.value = Math.min(count, all.length);
    const played = all.slice(0, slider.valueAsNumber);
    const stones = played.map(([cell], index) => {
      const [x, y] = [cell.charCodeAt(0) - 97, cell.slice(1) - 1];
      const ring = index === played.length - 1 ? `<circle class="last" cx="${x}" cy="${y}" r=".5"/>` : "";
      return `<g class="${index % 2 ? "white" : "black"}"><circle cx="${x}" cy="${y}" r=".47"/>` +
        `<text x="${x}" y="${y + 0.16}">${index + 1}</text></g>${ring}`;
    });
    board.innerHTML = `<path class="grid" d="${grid}"/>${stones.join("")}`;
    const [cell, note] = played.at(-1) ?? [];
    const move = cell ? `${played.length}. ${cell}, ${note || "opening"}` : "Empty board";
    status.textContent = `${sides}\n${move}\n${played.length === all.length ? end : ""}`;
  }

  function choose(index) {
    match.selectedIndex = index;
    game.replaceChildren(...matches[index].games.map(({ title }) => new Option(title)));
    for (const score of scores) score.classList.toggle("chosen", score.dataset.match === matches[index].key);
    show(Infinity);
  }

  for (const { title } of matches) match.add(new Option(title));
  for (const score of scores) {
    score.onclick = () => {
      const index = matches.findIndex(({ key }) => key === score.dataset.match);
      if (index >= 0) choose(index);
    };
  }
  match.onchange = () => choose(match.selectedIndex);
  game.onchange = () => show(Infinity);
  slider.oninput = () => show(slider.valueAsNumber);
  back.onclick = () => show(slider.valueAsNumber - 1);
  forward.onclick = () => show(slider.valueAsNumber + 1);
  choose(0);
}
