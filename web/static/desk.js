// The page for marking works without this script. It adds the keys, the running score, choosing lines with the mouse, and
// sending a comment without leaving the page, so that a mark that is not saved yet stays as it is.
import { setUpCommentForm, chooseLines, chooseSelectedLines } from "./commentform.js";
import { enhance } from "./enhance.js";

const mark = document.getElementById("mark");
const code = document.getElementById("code");
// The form that is on its way. Leaving the page loses nothing of that one.
let sending = null;
// The language switch carries the form that was last typed in.
let lastEdited = null;
document.querySelector("main").addEventListener("input", ({ target }) => (lastEdited = target.form));

function showScore() {
  const ticked = [...mark.querySelectorAll("[data-points]:checked")].map((box) => Number(box.dataset.points));
  const sum = ticked.reduce((a, b) => a + b, Number(mark.dataset.start) + Number(mark.elements.adjustment.value));
  mark.elements.score.value = Math.round(Math.max(0, Math.min(Number(mark.dataset.possible), sum)) * 100) / 100;
}

function isChanged(field) {
  // A form that was refused shows what was typed as if it were stored.
  if (field.form?.hasAttribute("data-unsaved")) return true;
  if (field.type === "checkbox") return field.form === mark && field.checked !== field.defaultChecked;
  return (field.type === "textarea" || field.name === "adjustment") && field.value !== field.defaultValue;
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
  const typed = [...code.querySelectorAll("textarea")].filter((field) => field.form !== sent && isChanged(field));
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
  tell(page.querySelector("main > .alert.good")?.textContent ?? "");
}

async function sendInPlace(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const response = await fetch(form.getAttribute("action"), { method: "POST", body }).catch(() => null);
  const page = response && new DOMParser().parseFromString(await response.text(), "text/html");
  if (response?.ok && page.getElementById("code")) return showComments(page, form);
  const refusal = response?.status === 422 && page.querySelector("main > .alert.bad");
  if (refusal) {
    form.querySelector(".alert")?.remove();
    return form.prepend(refusal);
  }
  // Anything else, such as an ended session, needs the whole page. A form acts only once, however often it is sent.
  form.dataset.wholePage = "1";
  form.requestSubmit(button);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!code.contains(form) || form.dataset.wholePage) {
    sending = form;
    return;
  }
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  sendInPlace(form, event.submitter).finally(() => (form.ariaBusy = null));
});

addEventListener("beforeunload", (event) => {
  const safe = sending?.id === "language" ? lastEdited : sending;
  if ([...document.querySelectorAll("main input, main textarea")].some((field) => field.form !== safe && isChanged(field))) event.preventDefault();
  sending = null;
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

if (mark?.elements.score) {
  mark.addEventListener("input", showScore);
  showScore();
}
setUpCode();
