// Steps through the sample games.
const replay = document.getElementById("replay");
if (replay) {
  const games = JSON.parse(replay.dataset.games);
  const [width, height] = replay.dataset.size.split("x").map(Number);
  const [board, choice, back, slider, forward, status] = replay.querySelectorAll("svg, select, button, input, output");
  const lines = (length, line) => Array.from({ length }, (_, at) => line(at)).join("");
  const grid = lines(height, (y) => `M0 ${y}h${width - 1}`) + lines(width, (x) => `M${x} 0v${height - 1}`);
  board.setAttribute("viewBox", `-.7 -.7 ${width + 0.4} ${height + 0.4}`);

  const stone = ([x, y], index) =>
    `<g class="${index % 2 ? "white" : "black"}"><circle cx="${x}" cy="${y}" r=".47"/>` +
    `<text x="${x}" y="${y + 0.18}">${index + 1}</text></g>`;

  function show(stones) {
    const { cells, scores, end } = games[choice.selectedIndex];
    slider.min = 0;
    slider.max = cells.length;
    slider.value = Math.min(stones, cells.length);
    const played = cells.slice(0, slider.valueAsNumber);
    const last = played.at(-1);
    const ring = last ? `<circle class="last" cx="${last[0]}" cy="${last[1]}" r=".5"/>` : "";
    board.innerHTML = `<path class="grid" d="${grid}"/>${played.map(stone).join("")}${ring}`;
    const score = scores[played.length - 1 - (cells.length - scores.length)];
    const move = last ? `${played.length}. ${last[2]}, ${score ?? "random opening"}` : "Empty board";
    status.textContent = played.length === cells.length ? `${move}; ${end}` : move;
  }

  for (const game of games) choice.add(new Option(`Game ${game.number}`));
  choice.onchange = () => show(Infinity);
  slider.oninput = () => show(slider.valueAsNumber);
  back.onclick = () => show(slider.valueAsNumber - 1);
  forward.onclick = () => show(slider.valueAsNumber + 1);
  show(Infinity);
}
