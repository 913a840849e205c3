// A native text area with line numbers, colours and indentation.
//
// The text area's own letters are transparent, and a coloured copy of the lines in view is drawn behind it. So the
// caret, selection, undo, input methods and screen readers are all the browser's.
import { element } from "./element.js";
import { setUpIndentation } from "./indent.js";
import { tokens } from "./syntax.js";
import { keepUndoWithin } from "./undo.js";

// A screenful that is longer than this, as of a minified file, is drawn without colours.
const MAX_COLOURED_LENGTH = 30000;
// Lines beyond the edges are drawn too, since a browser may scroll before it tells the script.
const SPARE_LINES = 20;

function lineStarts(text) {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}

function coloured(text, from, to, language) {
  const parts = [];
  let at = from;
  for (const [start, end, className] of to - from > MAX_COLOURED_LENGTH ? [] : tokens(text, language)) {
    if (start >= to) break;
    if (end <= from) continue;
    parts.push(text.slice(at, Math.max(at, start)), element("span", { className }, text.slice(Math.max(at, start), Math.min(end, to))));
    at = Math.min(end, to);
  }
  return [...parts, text.slice(at, to)];
}

// lineAfterEdits finds a line of an earlier text in the present one. It is 0 if the line itself has been changed.
function lineAfterEdits(line, earlier, present) {
  const [before, now] = [earlier.split("\n"), present.split("\n")];
  if (line > before.length) return 0;
  const twinsAbove = before.slice(0, line - 1).filter((text) => text === before[line - 1]).length;
  const twins = (lines) => lines.flatMap((text, i) => (text === before[line - 1] ? [i + 1] : []));
  if (twins(before).length === twins(now).length) return twins(now)[twinsAbove];
  return before.slice(0, line).every((text, i) => text === now[i]) ? line : 0;
}

export class CodeBox {
  #language;
  #numbers = element("pre", {});
  #letters = element("pre", { className: "chroma" });
  #band = element("div", { className: "marked-band", hidden: true });
  #mark = null;
  #markedLine = 0;

  // language is a function that gives the id of the present one, or "" for plain text.
  constructor(box, language) {
    this.box = box;
    this.area = box.querySelector("textarea");
    this.#language = language;
    box.prepend(
      this.#band,
      element("div", { className: "numbers", ariaHidden: "true" }, this.#numbers),
      element("div", { className: "letters", ariaHidden: "true" }, this.#letters),
    );
    box.classList.add("painted");
    setUpIndentation(this.area, language);
    keepUndoWithin(this.area);
    this.area.addEventListener("input", () => this.#moveMark());
    this.area.addEventListener("scroll", this.paint);
    new ResizeObserver(this.paint).observe(this.area);
    this.paint();
  }

  get #lineHeight() {
    return parseFloat(getComputedStyle(this.area).lineHeight);
  }

  paint = () => {
    const { value, scrollTop, scrollLeft, clientHeight } = this.area;
    const [starts, height] = [lineStarts(value), this.#lineHeight];
    if (!height) return;
    const first = Math.max(0, Math.min(starts.length - 1, Math.floor(scrollTop / height) - SPARE_LINES));
    const end = Math.min(starts.length, Math.ceil((scrollTop + clientHeight) / height) + SPARE_LINES);
    this.#letters.replaceChildren(...coloured(value, starts[first], starts[end] ?? value.length, this.#language()));
    this.#numbers.replaceChildren(...Array.from({ length: end - first }, (_, i) => {
      return element("span", { className: first + i + 1 === this.#markedLine ? "marked" : "" }, `${first + i + 1}`);
    }));
    this.#letters.style.translate = `${-scrollLeft}px ${first * height - scrollTop}px`;
    this.#numbers.style.translate = `0 ${first * height - scrollTop}px`;
    this.#band.style.translate = `0 ${(this.#markedLine - 1) * height - scrollTop}px`;
    this.#band.hidden = !this.#markedLine;
    this.box.style.setProperty("--digits", Math.max(2, `${starts.length}`.length));
  };

  // mark points at a line of the text as it was judged, or with null at none. The mark follows its line through edits.
  mark(judged) {
    this.#mark = judged;
    this.#moveMark();
  }

  #moveMark() {
    this.#markedLine = this.#mark ? lineAfterEdits(this.#mark.line, this.#mark.text, this.area.value) : 0;
    this.box.dataset.markedLine = this.#markedLine || "";
    this.paint();
  }

  // showMark scrolls to the marked line, if there is one, and may put the caret there.
  showMark(focus) {
    if (!this.#markedLine) return;
    if (focus) {
      const start = lineStarts(this.area.value)[this.#markedLine - 1];
      this.area.setSelectionRange(start, start);
      this.area.focus();
    }
    this.area.scrollTo(0, (this.#markedLine - 0.5) * this.#lineHeight - this.area.clientHeight / 2);
  }
}
