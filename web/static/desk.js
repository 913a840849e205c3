// The page for marking works without this script. It adds the keys, the running score, and choosing lines with the mouse.
import { setUpCommentForm, chooseLines, chooseSelectedLines } from "./commentform.js";
import { afterComments, markForm } from "./inplace.js";
import { isUnsaved } from "./unsaved.js";

function showScore() {
  const mark = markForm();
  mark?.classList.toggle("unsaved", isUnsaved(mark));
  const { score, adjustment, "new-points": newPoints } = mark?.elements ?? {};
  if (!score) return;
  const ticked = [...mark.querySelectorAll("[data-points]:checked")].map((box) => box.dataset.points);
  const sum = [mark.dataset.start, adjustment.value, newPoints?.value ?? 0, ...ticked].map(Number).reduce((a, b) => a + b);
  score.value = Math.round(Math.max(0, Math.min(Number(mark.dataset.possible), sum)) * 100) / 100;
}

function setUp() {
  setUpCommentForm();
  showScore();
}

document.getElementById("code").addEventListener("click", ({ target, shiftKey }) => {
  if (target.matches(".ln")) chooseLines(target.parentElement, shiftKey);
});

// keyOf gives the Latin letter or digit of a key, also while the keyboard is set to another script.
function keyOf({ key, code }) {
  return /^[a-z0-9]$/i.test(key) ? key.toLowerCase() : /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase();
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.isComposing || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "Enter" && target.form) target.form.requestSubmit();
    return;
  }
  if (target.matches("textarea, select, input:not([type=checkbox])")) {
    if (event.key === "Escape") target.blur();
    return;
  }
  const key = event.repeat || event.shiftKey ? undefined : keyOf(event);
  const control = key && document.querySelector(`[data-key="${key}"]:not(:disabled)`);
  if (key === "c") chooseSelectedLines();
  // With no mark to save, S still sends the comments and goes on.
  else if (key === "s" && !control) afterComments(() => (document.querySelector("a[rel=next]") ?? document.getElementById("to-requests"))?.click());
  else if (!control) return;
  else if (control.matches("textarea, [type=number]")) control.focus();
  else control.click();
  event.preventDefault();
});

document.addEventListener("input", showScore);
document.addEventListener("replaced", setUp);
// A page that is come back to gets its ticks again from the browser, after this script has run.
addEventListener("pageshow", () => setTimeout(showScore));
setUp();
