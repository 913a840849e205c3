// The page for marking works without this script. It adds the keys, the running score, choosing lines with the mouse, and
// sending a comment without leaving the page, so that a mark that is not saved yet stays as it is.
import { setUpCommentForm, chooseLines, chooseSelectedLines } from "./commentform.js";
import { enhance } from "./enhance.js";
import { isUnsaved } from "./unsaved.js";

const mark = document.getElementById("mark");
const code = document.getElementById("code");
// Set while a form is being sent in place, and to a form that is to be sent in the ordinary way.
let busy = false;
let withPage = null;

function showScore() {
  mark.classList.toggle("unsaved", isUnsaved(mark));
  const { score, adjustment, "new-points": newPoints } = mark.elements;
  if (!score) return;
  const ticked = [...mark.querySelectorAll("[data-points]:checked")].map((box) => box.dataset.points);
  const sum = [mark.dataset.start, adjustment.value, newPoints?.value ?? 0, ...ticked].map(Number).reduce((a, b) => a + b);
  score.value = Math.round(Math.max(0, Math.min(Number(mark.dataset.possible), sum)) * 100) / 100;
}

function setUpCode() {
  document.querySelectorAll(".with-script").forEach((part) => (part.hidden = false));
  setUpCommentForm();
}

function tell(text) {
  const toast = document.getElementById("toast");
  toast.textContent = text;
  setTimeout(() => toast.textContent === text && (toast.textContent = ""), 4000);
}

// showComments takes the code and its comments from a new page. What is being typed in the other forms stays.
function showComments(page, sent) {
  const typed = [...code.querySelectorAll("textarea")].filter((field) => field.form !== sent && field.value !== field.defaultValue);
  const draft = document.getElementById("comment");
  code.replaceChildren(...page.getElementById("code").childNodes);
  enhance(code);
  setUpCode();
  for (const old of typed) {
    const field = code.querySelector(`textarea[name="${old.name}"]`);
    if (!field) {
      // Its comment has been deleted meanwhile.
      document.getElementById("comment").elements.comment.value += old.value;
      continue;
    }
    field.value = old.value;
    // The text was written against the old state, and must still be refused if that has changed.
    if (old.form.elements._basis) field.form.elements._basis.value = old.form.elements._basis.value;
    field.closest("details")?.setAttribute("open", "");
    if (old.form === draft) for (const name of ["file", "first", "last"]) field.form.elements[name].value = draft.elements[name].value;
  }
  document.querySelector(".top nav").replaceWith(page.querySelector(".top nav"));
  if (sent.hasAttribute("data-refused")) document.querySelector("main > .alert[role=alert]")?.remove();
  tell(page.querySelector("main > .alert.good")?.textContent ?? "");
}

// sendInPlace reports whether the judge acted on the form.
async function sendInPlace(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const response = await fetch(form.getAttribute("action"), { method: "POST", body }).catch(() => null);
  const page = response && new DOMParser().parseFromString(await response.text(), "text/html");
  if (response?.ok && page.getElementById("code")) {
    showComments(page, form);
    return true;
  }
  const refusal = response?.status === 422 && page.querySelector("main > .alert.bad");
  if (refusal) {
    form.querySelector(".alert")?.remove();
    form.prepend(refusal);
    refusal.focus();
  } else {
    // Anything else, such as an ended session, needs the whole page. A form acts only once, however often it is sent.
    sendWithPage(form, button);
  }
  return false;
}

function sendWithPage(form, button) {
  withPage = form;
  form.requestSubmit(button);
  withPage = null;
}

const unsentComment = () => [...code.querySelectorAll("form[data-guard]")].find(isUnsaved);

// Saving the mark first sends whatever comments are typed, and answering a request for a regrade also saves a changed mark.
async function send(form, button) {
  if (form !== mark) {
    const savesMark = form.hasAttribute("data-saves-mark") && mark && isUnsaved(mark);
    if (!(await sendInPlace(form, button)) || !savesMark) return;
    button = mark.elements.stay;
  }
  for (let typed = unsentComment(); typed; typed = unsentComment()) {
    if (!(await sendInPlace(typed, null))) return;
  }
  sendWithPage(mark, button);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form === withPage || !(code.contains(form) || (form === mark && (busy || unsentComment())))) return;
  event.preventDefault();
  if (busy) return;
  busy = true;
  send(form, event.submitter).finally(() => (busy = false));
});

code.addEventListener("click", ({ target, shiftKey }) => {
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
  else if (!control) return;
  else if (control.matches("textarea, [type=number]")) control.focus();
  else control.click();
  event.preventDefault();
});

if (mark) {
  mark.addEventListener("input", showScore);
  showScore();
}
setUpCode();
