// Reads standard input by name, as most JavaScript solutions do.
const [size, speedLine, ...rows] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split("\n");
const width = Number(size.split(" ")[1]) + 1;
const cells = Buffer.from(rows.join("#"));
const players = speedLine.split(" ").map((s) => ({ speed: Number(s), frontier: [], total: 0 }));
cells.forEach((cell, at) => { if (cell > 48) players[cell - 49].frontier.push(at); });
while (players.some((player) => player.frontier.length)) {
  for (const player of players) {
    for (let step = 0; step < player.speed && player.frontier.length; step++) {
      const layer = [];
      for (const at of player.frontier) {
        for (const to of [at - width, at - 1, at + 1, at + width]) {
          if (cells[to] === 46) { cells[to] = 35; layer.push(to); }
        }
      }
      player.total += player.frontier.length;
      player.frontier = layer;
    }
  }
}
console.log(players.map((player) => player.total).join(" "));
