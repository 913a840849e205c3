// The workspace's texts, and the notes above its editor.
import { element } from "./element.js";

// text gives one of the page's texts, with a name in place of its %s.
export function text(id, name = "") {
  return document.getElementById("workspace-texts").content.getElementById(id).textContent.replace("%s", () => name);
}

const shown = new Map();

// note shows a message in place of the last one on its subject. Each choice is a label and what choosing it does, or an
// element. A note that needs no answer can be closed.
export function note(subject, message, { choices = [], lasting = false } = {}) {
  if (lasting && shown.get(subject)?.firstChild.textContent === message) return;
  dropNote(subject);
  const button = (label, act, more) => element("button", { type: "button", className: "small", onclick: () => (dropNote(subject), act()), ...more }, label);
  const controls = choices.map((choice) => (Array.isArray(choice) ? button(...choice) : choice));
  if (!lasting) controls.push(button("✕", () => {}, { className: "close", ariaLabel: text("dismiss") }));
  shown.set(subject, element("div", { className: lasting ? "note lasting" : "note", id: `note-${subject}` }, element("span", {}, message), ...controls));
  document.querySelector(".editor-notes").append(shown.get(subject));
}

export function dropNote(...subjects) {
  for (const subject of subjects) {
    shown.get(subject)?.remove();
    shown.delete(subject);
  }
}
