const profits = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).slice(1).map(Number);
let best = -Infinity;
let endingHere = 0;
for (const profit of profits) {
  endingHere = profit + Math.max(endingHere, 0);
  best = Math.max(best, endingHere);
}
console.log(best);
