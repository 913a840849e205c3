// Every page works without this script. It adds live updates and previews, replays, painting, copying and local times.
import { setUpPainter } from "./painter.js";
import { setUpPreview } from "./preview.js";
import { setUpReplay } from "./replay.js";

function setUpCopy(button) {
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", async () => {
    const text = button.closest("figure").querySelector("pre");
    try {
      await navigator.clipboard.writeText(text.textContent);
    } catch {
      // Browsers give no clipboard to a page served over plain HTTP.
      getSelection().selectAllChildren(text);
      document.execCommand("copy");
    }
    button.textContent = button.dataset.copy;
    setTimeout(() => (button.textContent = label), 1500);
  });
}

function addOwnTime(time) {
  const when = new Date(time.dateTime);
  const style = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  const format = (more) => when.toLocaleString(document.documentElement.lang, { ...style, ...more });
  if (format({}) !== format({ timeZone: document.body.dataset.zone })) {
    const own = document.createElement("small");
    own.textContent = `(${format({ timeZoneName: "short" })})`;
    time.append(own);
  }
}

// The whole source is not part of a live update, so a line that arrives with one is marked here.
function markLine(card) {
  const line = document.querySelectorAll("figure.source .line")[card.dataset.marksLine - 1];
  if (!line) return;
  line.id = "marked-line";
  line.classList.add("marked");
  line.setAttribute("role", "mark");
}

function unmarkLine() {
  const line = document.getElementById("marked-line");
  line?.classList.remove("marked");
  line?.removeAttribute("role");
  line?.removeAttribute("id");
}

function enhance(root) {
  if (root.id === "line") unmarkLine();
  root.querySelectorAll("[data-marks-line]").forEach(markLine);
  root.querySelectorAll("[data-replay]").forEach(setUpReplay);
  root.querySelectorAll("[data-paints]").forEach(setUpPainter);
  root.querySelectorAll("[data-copy]").forEach(setUpCopy);
  root.querySelectorAll("time").forEach(addOwnTime);
}

// Only the sections that changed are refilled, so that a replay or an open table elsewhere is left alone.
function follow(container) {
  const shown = new Map([...container.children].map((section) => [section.id, section.outerHTML]));
  const address = new URL(location.pathname + location.search, location.href);
  address.searchParams.set("_form", document.body.dataset.form);
  let events;
  let ended = false;
  function refill({ data }) {
    const { html, last } = JSON.parse(data);
    const update = document.createElement("template");
    update.innerHTML = html;
    for (const section of update.content.children) {
      if (shown.get(section.id) === section.outerHTML) continue;
      shown.set(section.id, section.outerHTML);
      const target = document.getElementById(section.id);
      target.replaceChildren(...section.childNodes);
      Object.assign(target.dataset, section.dataset);
      enhance(target);
    }
    ended = last;
    if (ended) events.close();
  }
  // A browser has few connections to one site, so a tab that nobody is looking at holds none.
  function listen() {
    events?.close();
    if (ended || document.hidden) return;
    const opened = (events = new EventSource(address));
    opened.addEventListener("message", refill);
    opened.addEventListener("error", () => {
      // The browser gives up after a refusal, as from a proxy while the judge restarts. Reloading would lose what is being typed.
      if (opened.readyState === EventSource.CLOSED) setTimeout(() => (editedForm ? listen() : location.reload()), 5000);
    });
  }
  document.addEventListener("visibilitychange", listen);
  listen();
}

// Changing the language shows the page anew, so the switch carries the form that is being filled in, or a preview's.
let editedForm = document.querySelector("form#preview, form#draft");
document.querySelector("main").addEventListener("input", ({ target }) => {
  if (target.form?.method === "post") editedForm = target.form;
});
document.getElementById("language")?.addEventListener("submit", ({ target }) => {
  if (!editedForm) return;
  const earlier = JSON.parse(target.elements._kept.value || "{}");
  const kept = { path: new URL(editedForm.getAttribute("action") ?? "", location.href).pathname, fields: {}, lost_files: [] };
  for (const [name, value] of new FormData(editedForm)) {
    if (typeof value !== "string") {
      if (value.name) kept.lost_files.push(value.name);
    } else if (editedForm.elements[name]?.type !== "password") {
      (kept.fields[name] ??= []).push(value);
    }
  }
  if (kept.path === earlier.path) kept.refusal = earlier.refusal;
  target.elements._kept.value = JSON.stringify(kept);
});

document.querySelectorAll("[data-live]").forEach(follow);
document.querySelectorAll("[data-previews]").forEach(setUpPreview);
enhance(document);
// A button whose form takes long says so. A page that is come back to shows its usual label.
for (const button of document.querySelectorAll("[data-busy]")) {
  const label = button.textContent;
  button.form.addEventListener("submit", () => (button.textContent = button.dataset.busy));
  addEventListener("pageshow", () => (button.textContent = label));
}
for (const field of document.querySelectorAll("[data-own-zone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone ?? field.value;
}
// A language chosen for pasted text should not be applied to a file in another.
for (const file of document.querySelectorAll("[data-resets]")) {
  const choice = file.form.elements[file.dataset.resets];
  let chosenByHand = false;
  choice.addEventListener("change", () => (chosenByHand = true));
  file.addEventListener("change", () => {
    if (!chosenByHand) choice.value = "";
  });
}
