// Sends the forms of the page for marking without leaving it, so that what is typed in the others stays.
import { element } from "./element.js";
import { enhance } from "./enhance.js";
import { isUnsaved } from "./unsaved.js";

const code = document.getElementById("code");
export const markForm = () => document.getElementById("mark");
const unsentComment = () => [...code.querySelectorAll("form[data-guard]")].find(isUnsaved);

// Set while forms are being sent in place, and to a form that is to be sent in the ordinary way.
let busy = false;
let withPage = null;

function tell(text) {
  const toast = document.getElementById("toast");
  toast.textContent = text;
  setTimeout(() => toast.textContent === text && (toast.textContent = ""), 4000);
}

function showAlerts(form, ...alerts) {
  tell("");
  form.querySelectorAll(":scope > .alert:not(label)").forEach((old) => old.remove());
  form.prepend(...alerts);
  alerts[0].focus();
}

// carryOver puts the text of a form that has been replaced into the new one.
function carryOver(old) {
  const field = code.querySelector(`textarea[name="${old.name}"]`);
  if (!field) {
    // Its comment has been deleted meanwhile.
    document.getElementById("comment").elements.comment.value += old.value;
    return;
  }
  field.value = old.value;
  field.closest("details")?.setAttribute("open", "");
  // The text was written against the old state, and must still be refused if that has changed.
  for (const name of ["_basis", "file", "first", "last"]) {
    if (old.form.elements[name]) field.form.elements[name].value = old.form.elements[name].value;
  }
}

// replacePart takes the part that has a form from the page that answered it, and gives the form that is then in its place.
function replacePart(page, sent, acted) {
  const part = sent.closest("#code, aside");
  const action = `form[action="${sent.getAttribute("action")}"]`;
  const answered = (field) => field.form === sent && (acted || page.querySelector(action));
  const typed = [...part.querySelectorAll("textarea")].filter((field) => isUnsaved(field.form) && !answered(field));
  part.replaceChildren(...(page.querySelector(part.id ? "#code" : "aside")?.childNodes ?? []));
  enhance(part);
  typed.forEach(carryOver);
  document.querySelector(".top nav").replaceWith(page.querySelector(".top nav"));
  document.querySelectorAll("main > .alert:is([role=alert], #changed)").forEach((old) => old.remove());
  document.dispatchEvent(new Event("replaced"));
  return document.querySelector(action) ?? document.getElementById("comment") ?? code;
}

// sendInPlace reports whether the judge acted on the form.
async function sendInPlace(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const response = await fetch(form.getAttribute("action"), { method: "POST", body }).catch(() => null);
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  const alerts = page.querySelectorAll("main > .alert:is(.bad, #changed)");
  if (!page.getElementById("code")) {
    sendFailed(form, button);
    return false;
  }
  // After signing in again, the page's forms need the new session's proof.
  document.querySelectorAll("[name=_csrf]").forEach((field) => (field.value = page.querySelector("[name=_csrf]").value));
  if (response.ok) {
    replacePart(page, form, true);
    tell(page.querySelector("main > .alert.good")?.textContent ?? "");
  } else {
    showAlerts(response.status === 409 ? replacePart(page, form, false) : form, ...alerts);
  }
  return response.ok;
}

// sendFailed leaves it to a whole page to say what is wrong, as after signing out, unless that would lose another form's
// text. A form acts only once, however often it is sent.
function sendFailed(form, button) {
  if (![...document.querySelectorAll("form[data-guard]")].some((other) => other !== form && isUnsaved(other))) return sendWithPage(form, button);
  showAlerts(form, element("p", { className: "alert bad", role: "alert", tabIndex: -1 }, code.dataset.notSent));
}

function sendWithPage(form, button) {
  withPage = form;
  form.requestSubmit(button);
  withPage = null;
}

// sendComment saves a changed mark before it answers a request for a regrade, so that no answer promises points that were refused.
async function sendComment(form, button) {
  const mark = markForm();
  if (form.hasAttribute("data-saves-mark") && mark && isUnsaved(mark) && !(await sendInPlace(mark, mark.elements.stay))) return false;
  return sendInPlace(form, button);
}

function oneAtATime(work) {
  if (busy) return;
  busy = true;
  work().finally(() => (busy = false));
}

// afterComments sends whatever comments are typed, and calls then unless one is refused.
export function afterComments(then) {
  oneAtATime(async () => {
    for (let typed = unsentComment(); typed; typed = unsentComment()) {
      if (!(await sendComment(typed, null))) return;
    }
    then();
  });
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form === withPage || !(code.contains(form) || (form === markForm() && (busy || unsentComment())))) return;
  event.preventDefault();
  if (code.contains(form)) oneAtATime(() => sendComment(form, submitter));
  // The mark's form may have been replaced by then.
  else afterComments(() => sendWithPage(markForm(), markForm().elements[submitter?.name] ?? null));
});
