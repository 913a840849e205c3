// The editor's files and their tabs. A program is passed around as plain data, shaped like editedCode in workspaceform.go.
// Each file has its own text area, and so keeps its caret, its scrolling and its undo history while another is shown.
import { CodeBox } from "./codebox.js";
import { element } from "./element.js";
import { note, text } from "./notes.js";

const DATA_FILE = /\.(?:txt|csv|tsv|md|in|out|ans|dat)$/i;

export const emptyFile = (path = "") => ({ path, text: "", original: "", binary: false });

export const sameCode = (a, b) =>
  a.files.length === b.files.length && a.files.every((file, i) => ["path", "text"].every((key) => file[key] === b.files[i][key]) && (!file.binary || file.original === b.files[i].original));

export class FileTabs {
  #list = document.querySelector("#editor .files");
  #tabs = document.querySelector("#editor .file-tabs");
  #form = this.#list.closest("form");
  #blank = this.#list.firstElementChild.cloneNode(true);
  #files = [];
  #current;
  #language;
  #onChange;

  // The editor starts with the files that the server wrote into the page, and with whatever has been typed there already.
  constructor(language, onChange) {
    [this.#language, this.#onChange] = [language, onChange];
    this.#files = [...this.#list.children].map((root) => this.#adopt(root));
    this.#select(this.#files[0]);
    const menu = document.querySelector(".file-menu");
    document.addEventListener("click", ({ target }) => (menu.open &&= Boolean(target.closest(".file-menu summary"))));
    menu.addEventListener("keydown", ({ key }) => key === "Escape" && ((menu.open = false), menu.firstElementChild.focus()));
    const actions = { add: () => this.#add(), rename: () => this.#rename(), remove: () => this.#remove(), promote: () => this.#promote() };
    for (const [name, act] of Object.entries(actions)) {
      document.querySelectorAll(`[data-does=${name}]`).forEach((button) => button.addEventListener("click", act));
    }
  }

  read() {
    const files = this.#files.map(({ root, path, original, box }) => ({ path: path.value, text: box.area.value, original: original.value, binary: "binary" in root.dataset }));
    return { language: this.#language.id, files, encoding: this.#form.elements["read-as"].value };
  }

  // show replaces all of the files. It is not a change of the student's.
  show(code, language = this.#language, selected = this.#current.path.value) {
    this.#language = language;
    this.#form.elements["read-as"].value = code.encoding;
    this.#list.replaceChildren();
    this.#files = code.files.map((file) => this.#create(file));
    this.#select(this.#files.find((file) => file.path.value === selected) ?? this.#files[0]);
  }

  // markLine marks a line of a program as it was judged, and opens its file. With no arguments it only removes the mark.
  markLine(judged, path, line, { select = false, focus = false } = {}) {
    this.#files.forEach((file) => file.box.mark(null));
    // The judge gives a lone file a name of its own.
    const source = judged?.files.length === 1 ? judged.files[0] : judged?.files.find((file) => file.path === path);
    const file = source && judged.language === this.#language.id && this.#files.find((file) => this.#nameOf(file) === (source.path || this.#language.file_name));
    if (!file) return;
    file.box.mark({ line, text: source.text });
    if (!select) return;
    this.#select(file);
    file.box.showMark(focus);
  }

  #nameOf(file) {
    return file.path.value || this.#language.file_name;
  }

  #create({ path, text, original, binary }) {
    const root = this.#list.appendChild(this.#blank.cloneNode(true));
    root.toggleAttribute("data-binary", binary);
    for (const [name, value] of Object.entries({ path, original, source: text })) root.querySelector(`[name=${name}]`).value = value;
    root.querySelector("textarea").setSelectionRange(0, 0);
    return this.#adopt(root);
  }

  #adopt(root) {
    const file = { root, path: root.querySelector("[name=path]"), original: root.querySelector("[name=original]") };
    file.box = new CodeBox(root.querySelector(".code-box"), () => (DATA_FILE.test(file.path.value) ? "" : this.#language.id));
    file.box.area.addEventListener("input", this.#onChange);
    return file;
  }

  #select(current, focus = false) {
    this.#current = current;
    for (const file of this.#files) {
      file.root.classList.toggle("current", file === current);
      file.box.area.ariaLabel = this.#nameOf(file);
    }
    this.#tabs.replaceChildren(...this.#files.map((file, i) => {
      const tab = element("button", { type: "button", ariaPressed: file === current }, this.#nameOf(file));
      if (i === 0 && this.#files.length > 1) Object.assign(tab, { title: text("runs-first"), className: "first" });
      tab.addEventListener("click", () => (file === current ? file.box.area.focus() : this.#select(file, true)));
      tab.addEventListener("dblclick", () => this.#rename());
      return tab;
    }));
    const tab = this.#tabs.querySelector("[aria-pressed=true]");
    this.#tabs.scrollLeft = tab.offsetLeft - (this.#tabs.clientWidth - tab.offsetWidth) / 2;
    document.querySelector("[data-does=remove]").hidden = this.#files.length === 1;
    document.querySelector("[data-does=promote]").hidden = current === this.#files[0] || "binary" in current.root.dataset;
    if (focus) ("binary" in current.root.dataset ? tab : current.box.area).focus({ preventScroll: true });
    current.box.paint();
  }

  #changed(current) {
    this.#select(current, true);
    this.#onChange();
  }

  // askName calls back with a path that no other file has, unless the student cancels.
  #askName(file, chosen) {
    const dialog = document.getElementById("file-name");
    const field = dialog.querySelector("input");
    const others = this.#files.filter((other) => other !== file).map((other) => this.#nameOf(other));
    field.oninput = () => {
      const name = field.value.trim();
      const bad = name.includes("\\") || name.split("/").some((part) => ["", ".", ".."].includes(part));
      const taken = others.some((other) => `${other}/`.startsWith(`${name}/`) || name.startsWith(`${other}/`));
      field.setCustomValidity((field.value && bad && text("bad-name", name)) || (taken && text("name-taken", name)) || "");
    };
    dialog.onclose = () => dialog.returnValue === "ok" && chosen(field.value.trim());
    [dialog.returnValue, field.value] = ["", file ? this.#nameOf(file) : ""];
    field.oninput();
    dialog.showModal();
    field.select();
  }

  #add() {
    this.#askName(null, (path) => {
      this.#files[0].path.value = this.#nameOf(this.#files[0]);
      this.#files.push(this.#create(emptyFile(path)));
      this.#changed(this.#files.at(-1));
    });
  }

  #rename() {
    const file = this.#current;
    this.#askName(file, (path) => {
      file.path.value = path;
      this.#changed(file);
    });
  }

  #remove() {
    const at = this.#files.indexOf(this.#current);
    const removed = this.read().files[at];
    this.#files.splice(at, 1)[0].root.remove();
    this.#changed(this.#files[Math.max(0, at - 1)]);
    const undo = () => {
      const file = this.#create(removed);
      this.#files[at]?.root.before(file.root);
      this.#files.splice(at, 0, file);
      this.#changed(file);
    };
    note("change", text("removed", removed.path), { choices: [[text("undo"), undo]] });
  }

  #promote() {
    this.#files = [this.#current, ...this.#files.filter((file) => file !== this.#current)];
    this.#list.prepend(this.#current.root);
    this.#changed(this.#current);
  }
}
