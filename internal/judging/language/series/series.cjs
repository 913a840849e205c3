// Runs a program on one input after another, as the sandbox's Series asks. Each input gets the program's modules anew, and
// a new process.stdin. An input is done when Node has nothing left to wait for.
"use strict";
const fs = require("fs");
const Module = require("module");
const { inspect } = require("util");

const [requestFD, replyFD] = [30, 31];
const { readSync, writeSync, fstatSync, ftruncateSync, closeSync } = fs;
const quit = process.reallyExit.bind(process, 1);
process.argv.splice(1, 1);
const main = process.argv[1];
const scriptsAreModules = require("/program/package.json").type === "module";
const isModule = (file) => file.endsWith(".mjs") || (file.endsWith(".js") && scriptsAreModules);
const exited = Symbol("process.exit");
// Only the names are noted. Looking at the values would load libraries such as fetch, which takes longer than a search.
const usualGlobals = new Set(Reflect.ownKeys(globalThis));
const usualConsole = { ...console };
const usualFS = Object.entries(Object.getOwnPropertyDescriptors(fs)).filter(([, property]) => property.writable);
const usualStdout = Object.getOwnPropertyDescriptor(process, "stdout");

let stdin;
// ending is how the program would have ended already, had it been alone.
let ending;
let runs = 0;

Object.defineProperty(process, "stdin", {
  enumerable: true,
  get: () => (stdin ??= new fs.ReadStream(null, { fd: 0, autoClose: false })),
});

function end(code) {
  if (ending) return;
  ending = {};
  process.exitCode = code;
  try {
    process.emit("exit", code ?? 0);
  } catch (error) {
    if (error !== exited) quit();
  }
  ending = { code: Number(process.exitCode ?? 0) & 255, printed: [1, 2].map((fd) => fstatSync(fd).size) };
}

process.exit = (code) => {
  end(code ?? process.exitCode);
  throw exited;
};

function crash(error) {
  if (ending) return;
  writeSync(2, inspect(error) + "\n");
  end(1);
}

function finish() {
  end(process.exitCode);
  // What the program printed after its end does not count.
  ending.printed.forEach((size, index) => ftruncateSync(index + 1, size));
  next(ending.code);
}

function forget() {
  for (const name of Reflect.ownKeys(globalThis)) {
    if (!usualGlobals.has(name)) Reflect.deleteProperty(globalThis, name);
  }
  Object.assign(console, usualConsole);
  // The driver of a function problem diverts these.
  for (const [name, { value }] of usualFS) fs[name] = value;
  Object.defineProperty(process, "stdout", usualStdout);
  for (const file of Object.keys(require.cache)) delete require.cache[file];
  for (const event of ["exit", "beforeExit", "uncaughtException", "unhandledRejection"]) process.removeAllListeners(event);
  // Programs open /dev/stdin and leave it open. Node's own descriptors lead to no file in memory.
  for (const fd of fs.readdirSync("/proc/self/fd").map(Number)) {
    if (fd > 2 && fs.existsSync(`/proc/self/fd/${fd}`) && fstatSync(fd).isFile()) closeSync(fd);
  }
  stdin = ending = process.exitCode = undefined;
}

function next(code) {
  forget();
  writeSync(replyFD, Buffer.of(code));
  if (readSync(requestFD, Buffer.alloc(1)) === 0) quit();
  process.on("uncaughtException", crash).on("beforeExit", finish);
  setImmediate(() => {
    if (!isModule(main)) return Module._load(main, null, true);
    Module.syncBuiltinESMExports();
    import(`${main}?run=${++runs}`).catch(crash);
  });
}

// No ES module but the first can be loaded anew.
const mayHoldModules = (entry) => entry.isDirectory() || (`/program/${entry.name}` !== main && isModule(entry.name));
if (fs.readdirSync("/program", { withFileTypes: true }).some(mayHoldModules)) quit();
next(0);
