// Every page works without this script. It adds live updates, replays, painting, copying and local times.
import { setUpPainter } from "./painter.js";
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

function enhance(root) {
  root.querySelectorAll("[data-replay]").forEach(setUpReplay);
  root.querySelectorAll("[data-paints]").forEach(setUpPainter);
  root.querySelectorAll("[data-copy]").forEach(setUpCopy);
  root.querySelectorAll("time").forEach(addOwnTime);
}

// Only the sections that changed are refilled, so that a replay or an open table elsewhere is left alone.
function follow(container) {
  const shown = new Map([...container.children].map((section) => [section.id, section.outerHTML]));
  const events = new EventSource(location.pathname + location.search);
  events.addEventListener("message", ({ data }) => {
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
    if (last) events.close();
  });
  events.addEventListener("error", () => {
    // The browser gives up after a refusal, as from a proxy while the judge restarts.
    if (events.readyState === EventSource.CLOSED) setTimeout(() => location.reload(), 5000);
  });
}

document.querySelectorAll("[data-live]").forEach(follow);
enhance(document);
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
