// Slides up to S cells in a line and never turns.
const fs = require("fs");
const lines = fs.readFileSync("/dev/stdin", "utf8").trim().split("\n");
const [n, m, p] = lines[0].split(" ").map(Number);
const speed = lines[1].split(" ").map(Number);
const grid = lines.slice(2).map((line) => line.split(""));

const castles = speed.map(() => []);
const count = speed.map(() => 0);
for (let r = 0; r < n; r++) {
  for (let c = 0; c < m; c++) {
    if (grid[r][c] !== "." && grid[r][c] !== "#") castles[grid[r][c] - 1].push([r, c]);
  }
}
while (castles.some((list) => list.length > 0)) {
  for (let i = 0; i < p; i++) {
    const built = [];
    for (const [r, c] of castles[i]) {
      count[i]++;
      for (const [dr, dc] of [[0, 1], [1, 0], [0, -1], [-1, 0]]) {
        for (let step = 1; step <= speed[i]; step++) {
          const nr = r + dr * step, nc = c + dc * step;
          if (nr < 0 || nr >= n || grid[nr][nc] !== ".") break;
          grid[nr][nc] = String(i + 1);
          built.push([nr, nc]);
        }
      }
    }
    castles[i] = built;
  }
}
console.log(count.join(" "));
