// Indentation for a text area of code: Tab, Shift-Tab, Enter, Backspace and closing brackets.
import { tokens, usesColons } from "./syntax.js";

const CLOSERS = { "{": "}", "(": ")", "[": "]" };

// replace edits as typing would. execCommand is deprecated, but every other way empties the browser's undo history.
function replace(area, start, end, text) {
  area.setSelectionRange(start, end);
  if (start === end && !text) return;
  if (document.execCommand(text ? "insertText" : "delete", false, text)) return;
  area.setRangeText(text, start, end, "end");
  area.dispatchEvent(new Event("input", { bubbles: true }));
}

const lineStart = (text, at) => (at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);
const indentOf = (line) => line.match(/^[ \t]*/)[0];

// stepOf is one level of indentation, as the text has it so far.
function stepOf(text, language) {
  const first = text.match(/^(?:\t| {2,})(?=\t*[^\s*])/m)?.[0];
  if (!first) return language === "go" ? "\t" : "    ";
  return first === "\t" || first.length < 4 ? first : "    ";
}

const outdented = (line, step) => line.replace(new RegExp(`^(?:\t| {1,${step === "\t" ? 4 : step.length}})`), "");

function shiftLines(area, change) {
  const { value, selectionStart, selectionEnd, selectionDirection } = area;
  const start = lineStart(value, selectionStart);
  // A selection that ends at the start of a line leaves that line out.
  const last = selectionEnd > selectionStart && value[selectionEnd - 1] === "\n" ? selectionEnd - 1 : selectionEnd;
  const end = (value + "\n").indexOf("\n", last);
  const before = value.slice(start, end).split("\n");
  const after = before.map(change);
  const growth = after.join("\n").length - (end - start);
  if (growth === 0) return;
  replace(area, start, end, after.join("\n"));
  const newStart = selectionStart === start ? start : Math.max(start, selectionStart + after[0].length - before[0].length);
  area.setSelectionRange(newStart, Math.max(newStart, selectionEnd + growth), selectionDirection);
}

function pressTab(area, step, backwards) {
  const { value, selectionStart: start, selectionEnd: end } = area;
  if (backwards) shiftLines(area, (line) => outdented(line, step));
  else if (start !== end) shiftLines(area, (line) => line && step + line);
  else replace(area, start, end, step.slice((start - lineStart(value, start)) % step.length));
}

// codeIn is a line without its comment.
function codeIn(line, language) {
  const comment = [...tokens(line, language)].find(([, end, kind]) => kind === "c" && end === line.length);
  return line.slice(0, comment?.[0]).trim();
}

function breakLine(area, step, language) {
  const { value, selectionStart: start, selectionEnd: end } = area;
  const line = value.slice(lineStart(value, start), start);
  const [indent, code] = [indentOf(line), codeIn(line, language)];
  const closer = CLOSERS[code.at(-1)];
  let next = indent;
  if (closer || (usesColons(language) && code.endsWith(":"))) next += step;
  else if (usesColons(language) && /^(?:return|raise|pass|break|continue)\b/.test(code) && !/[,\\]$/.test(code)) next = outdented(indent, step);
  // Between two brackets, the second gets a line of its own.
  const tail = closer && value[end] === closer ? "\n" + indent : "";
  replace(area, start, end, "\n" + next + tail);
  if (tail) area.setSelectionRange(start + 1 + next.length, start + 1 + next.length);
}

// indentForInput makes the edit that an input stands for, and reports whether there was one to make.
function indentForInput(area, { inputType, data }, language) {
  const { value, selectionStart: start, selectionEnd: end } = area;
  const step = stepOf(value, language);
  if (inputType === "insertLineBreak") {
    breakLine(area, step, language);
    return true;
  }
  const line = value.slice(lineStart(value, start), start);
  if (start !== end || !line || line.trim()) return false;
  if (inputType === "deleteContentBackward" && /^ +$/.test(line) && step !== "\t") {
    replace(area, start - (line.length % step.length || step.length), start, "");
    return true;
  }
  if (inputType === "insertText" && data === "}") {
    replace(area, start - line.length, start, (openerIndent(value, start, language) ?? line) + data);
    return true;
  }
  return false;
}

// openerIndent is that of the line with the brace that is still open at a place, if there is one.
function openerIndent(text, at, language) {
  const code = text.slice(0, at).split("");
  for (const [start, end] of tokens(text.slice(0, at), language)) code.fill(" ", start, end);
  for (let i = at - 1, depth = 0; i >= 0; i--) {
    depth += (code[i] === "}") - (code[i] === "{");
    if (depth < 0) return indentOf(text.slice(lineStart(text, i), i));
  }
  return undefined;
}

// setUpIndentation takes a function that gives the present language. After Escape, Tab moves the focus as it does elsewhere.
export function setUpIndentation(area, language) {
  let leaving = false;
  area.addEventListener("keydown", (event) => {
    // While a syllable is being composed, as in Korean, the keys belong to the input method.
    if (event.isComposing || event.key === "Process" || event.key === "Shift") return;
    if (event.key === "Tab" && !leaving && !event.ctrlKey && !event.altKey && !event.metaKey) {
      event.preventDefault();
      pressTab(area, stepOf(area.value, language()), event.shiftKey);
    }
    leaving = event.key === "Escape";
  });
  for (const type of ["blur", "pointerdown"]) area.addEventListener(type, () => (leaving = false));
  // A phone's keyboard names no keys, but it does announce its edits.
  area.addEventListener("beforeinput", (event) => {
    if (event.cancelable && !event.isComposing && indentForInput(area, event, language())) event.preventDefault();
  });
}
