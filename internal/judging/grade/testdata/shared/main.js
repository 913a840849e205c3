runs = (globalThis.runs ?? 0) + 1;
console.log(runs, require.main === module, process.argv[1]);
const lines = require("readline").createInterface({ input: process.stdin });
lines.on("line", (word) => {
  if (word === "close") lines.close();
  if (word === "crash") null.length;
  if (word === "thread") setTimeout(() => console.log("late"), 20), process.on("exit", () => console.log("last"));
  if (word === "descriptor") require("fs").writeSync(1, require("fs").readFileSync("/dev/stdin"));
  if (word === "exit") {
    setImmediate(() => console.log("too late"));
    try {
      process.exit(3);
    } finally {
      console.log("never");
    }
  }
  if (word === "signal") process.abort();
  if (word === "file") require("fs").writeFileSync("note", "");
  if (word === "leak") console.log([].seen), (Array.prototype.seen = true);
});
