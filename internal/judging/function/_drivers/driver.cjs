// Calls a student's code as the input says, and writes the results as JSON. The judge adds a call of run at the end.
"use strict";
const fs = require("fs");
const Module = require("module");
const { writeSync } = fs;
const { stringify } = JSON;

// JSON.parse would round a whole number of more than 53 bits, so such a number is read as text.
function parse(text) {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token)));
}

function argument([kind, ...parts], value) {
  if (value === null) return null;
  switch (kind) {
    case "optional": return argument(parts[0], value);
    case "tuple": return value.map((item, i) => argument(parts[i], item));
    case "list": case "row": return value.map((item) => argument(parts[0], item));
    case "bigint": return BigInt(value);
    case "long": return Number.isSafeInteger(Number(value)) ? Number(value) : BigInt(value);
    case "float": return Number(value);
    default: return value;
  }
}

// Anything that JSON cannot hold is foreign, and is shown as Node writes it.
function result([kind, ...parts], value) {
  if (kind === "optional") return value === undefined ? "null" : result(parts[0], value);
  if (typeof value === "bigint") return String(value);
  // JSON.stringify would round a large whole number to its first digits, and write a large real one as if it were whole.
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) return kind === "float" ? value.toExponential() : String(BigInt(value));
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return stringify(value);
  if (parts.length > 0 && (Array.isArray(value) || ArrayBuffer.isView(value))) {
    return `[${Array.from(value, (item, i) => result(parts[Math.min(i, parts.length - 1)], item)).join(",")}]`;
  }
  return stringify({ foreign: require("util").inspect(value, { breakLength: Infinity }).slice(0, 2000) });
}

// A function need not be exported, so the file gets a last line that looks names up within it.
async function load(path, names) {
  const lookUp = `{${names.map((name) => `${name}: typeof ${name} === "function" ? ${name} : undefined`).join(", ")}}`;
  const text = fs.readFileSync(path, "utf8");
  if (path.endsWith(".mjs") || !path.endsWith(".cjs") && require("./package.json").type === "module") {
    const url = require("url").pathToFileURL(path).href;
    const exported = await import(url);
    if (names.every((name) => exported[name])) return exported;
    if (names.every((name) => exported.default?.[name])) return exported.default;
    if (names.length === 1 && exported.default?.name === names[0]) return { [names[0]]: exported.default };
    const copy = `${text}\n;export const judgeNames = ${lookUp};`;
    return { ...(await import(`data:text/javascript,${encodeURIComponent(`${copy}\n//# sourceURL=${url}`)}`)).judgeNames };
  }
  const loaded = new Module(path, module);
  loaded.filename = path;
  require.cache[path] = loaded;
  const found = loaded._compile(`${text}\n;return ${lookUp};`, path) ?? {};
  const { exports } = loaded;
  for (const name of names) found[name] ??= exports?.[name] ?? (names.length === 1 && typeof exports === "function" ? exports : undefined);
  return found;
}

function write(descriptor, text) {
  for (let bytes = Buffer.from(text); bytes.length > 0;) {
    try {
      bytes = bytes.subarray(writeSync(descriptor, bytes));
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

// Node cannot move a descriptor, so each way of printing is sent to standard error on its own.
function divertPrints() {
  Object.defineProperty(process, "stdout", { configurable: true, get: () => process.stderr });
  for (const name of ["write", "writeSync", "writeFileSync", "appendFileSync"]) {
    const original = fs[name];
    fs[name] = (to, ...rest) => original(to === 1 || to === "/dev/stdout" ? 2 : to, ...rest);
  }
}

async function run(plan) {
  let calls = parse(fs.readFileSync(0, "utf8"));
  divertPrints();
  const standing = plan.functions[0].constructs ? plan.functions.slice(0, 1) : plan.functions;
  let owner = await load(`/program/${plan.file}`, standing.map((f) => f.written));
  if (!plan.sequence) calls = [[plan.functions[0].name, ...calls]];
  for (const [index, [name, ...values]] of calls.entries()) {
    const f = plan.functions.find((f) => f.name === name);
    if (typeof owner[f.written] !== "function") return write(1, `${owner[f.written] === undefined ? "missing" : "uncallable"} ${name}\n`);
    const given = values.map((value, i) => argument(f.parameters[i], value));
    const value = f.constructs ? (owner = new owner[f.written](...given)) : owner[f.written](...given);
    write(1, `${plan.sequence ? (index ? "," : "[") : ""}${f.result ? result(f.result, f.changed < 0 ? value : given[f.changed]) : "null"}\n`);
  }
  if (plan.sequence) write(1, "]\n");
}
