// Keeps undo and redo to the text area that has the focus.
//
// The browser's own undo is used for as long as that is what it would do. But Chromium and Safari have one history for
// the whole page, so once another field has been edited it would undo that field, perhaps in a tab that is not shown.
// From then on the text area steps through its own record of its earlier texts.

const MAX_STATES = 200;
// Typing with no longer pause than this, and no change of kind, is undone as one.
const PAUSE_MILLIS = 1500;
const STEPS = { historyUndo: -1, historyRedo: 1 };

let lastEdited = null;
const histories = new WeakMap();

function stepFor({ ctrlKey, metaKey, altKey, shiftKey, key, code }) {
  // A Korean keyboard names other letters than the shortcuts have.
  const letter = /^[a-z]$/i.test(key) ? key.toLowerCase() : code.replace("Key", "").toLowerCase();
  if (!(ctrlKey || metaKey) || altKey) return 0;
  return (letter === "z" && (shiftKey ? 1 : -1)) || (letter === "y" && ctrlKey && 1) || 0;
}

class History {
  // isShared means that another field has been edited since this one first was.
  isShared = false;
  #area;
  #states;
  #at = 0;

  constructor(area) {
    [this.#area, this.#states] = [area, [{ text: area.value }]];
  }

  record({ inputType, data }) {
    const [text, step, present] = [this.#area.value, STEPS[inputType], this.#states[this.#at]];
    if (text === present.text) return;
    if (step) return this.#followBrowser(text, step);
    const isTyping = inputType === "insertCompositionText" || (inputType === "insertText" && data?.length === 1);
    const state = { text, kind: isTyping ? "typing" : inputType, time: Date.now() };
    const continues = ["typing", "deleteContentBackward"].includes(state.kind) && state.kind === present.kind && state.time - present.time < PAUSE_MILLIS;
    this.#states = [...this.#states.slice(0, continues ? this.#at : this.#at + 1), state].slice(-MAX_STATES);
    this.#at = this.#states.length - 1;
  }

  // The browser's steps may be longer or shorter than the record's.
  #followBrowser(text, step) {
    let at = this.#at;
    while (this.#states[at] && this.#states[at].text !== text) at += step;
    if (!this.#states[at]) this.#states.splice((at = this.#at + Math.max(0, step)), 0, { text });
    this.#at = at;
  }

  // take makes a step and cancels the event, unless the browser can be left to make it.
  take(step, event) {
    const next = this.#states[this.#at + step];
    if (next && !this.isShared) return;
    event.preventDefault();
    if (!next) return;
    const [from, to] = [this.#area.value, next.text];
    let [start, tail] = [0, 0];
    while (start < from.length && from[start] === to[start]) start++;
    while (tail < Math.min(from.length, to.length) - start && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
    this.#at += step;
    next.kind = null;
    this.#area.setRangeText(to.slice(start, to.length - tail), start, from.length - tail, "end");
    this.#area.dispatchEvent(new Event("input", { bubbles: true }));
    // A text area scrolls to its caret when it gets the focus.
    this.#area.blur();
    this.#area.focus();
  }
}

document.addEventListener("input", (event) => {
  const earlier = histories.get(lastEdited);
  if (earlier && event.target !== lastEdited) earlier.isShared = true;
  lastEdited = event.target;
  histories.get(event.target)?.record(event);
});
document.addEventListener("keydown", (event) => {
  if (histories.has(event.target) && !event.isComposing && stepFor(event)) histories.get(event.target).take(stepFor(event), event);
});
// A menu or a gesture asks for undo with no key.
document.addEventListener("beforeinput", (event) => {
  const [step, focused] = [STEPS[event.inputType], histories.get(document.activeElement)];
  if (step && focused) focused.take(step, event);
  else if (step && histories.has(event.target)) event.preventDefault();
});

export function keepUndoWithin(area) {
  histories.set(area, new History(area));
}
