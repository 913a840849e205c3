// Every page works without this script. It adds live updates and previews, replays, painting, copying and local times.
import { CodeBox } from "./codebox.js";
import { enhance } from "./enhance.js";
import { follow, refreshUntilJudged } from "./live.js";
import { setUpPreview } from "./preview.js";
import { guardUnsaved } from "./unsaved.js";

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

for (const container of document.querySelectorAll("[data-live]")) {
  follow(container, location.pathname + location.search, { mayReload: () => !editedForm });
}
if (document.querySelector("[data-until-judged]")) refreshUntilJudged();
for (const box of document.querySelectorAll("[data-code-box]")) {
  const { language } = box.querySelector("textarea").form.elements;
  language.addEventListener("change", new CodeBox(box, () => language.value).paint);
}
document.querySelectorAll("[data-previews]").forEach(setUpPreview);
enhance(document);
guardUnsaved();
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
// The list of courses closes as a menu does.
for (const switcher of document.querySelectorAll(".switcher")) {
  addEventListener("click", ({ target }) => (switcher.open &&= switcher.contains(target)));
  switcher.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    switcher.open = false;
    switcher.querySelector("summary").focus();
  });
}
