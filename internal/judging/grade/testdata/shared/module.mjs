import { readFileSync } from "node:fs";
import { stdout } from "node:process";

const word = await Promise.resolve(readFileSync(0, "utf8").trim());
stdout.write(word);
if (word === "crash") null.length;
if (word === "exit") process.exit(3);
