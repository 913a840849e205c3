// A problem's page, on which a student writes, runs and submits a program. It works without this script; see workspace.go.
//
// This file decides what the editor holds: which language's draft, and what becomes of uploads and of drafts from
// elsewhere. files.js is the editor, drafts.js saves it, and results.js runs it.
import { Draft } from "./drafts.js";
import { emptyFile, FileTabs, sameCode } from "./files.js";
import { dropNote, note, text } from "./notes.js";
import { fetchDrafts, post, problemPath } from "./requests.js";
import { clearRefusal, refuse, Results } from "./results.js";

const form = document.getElementById("submit");
const state = JSON.parse(document.getElementById("workspace-state").textContent);
const drafts = new Map(state.languages.map((language) => [language.id, new Draft(language, showStatus)]));
const blank = { files: [emptyFile()], encoding: "" };
let draft = drafts.get(form.elements.editing.value);
// pristine is the code that the editor was last given, while the student has not touched it.
let pristine;
let files;
let results;
// opening resolves once the upload in progress is in the editor, with true unless it was refused. Otherwise it is null.
let opening = null;

function pageAddress(more = {}) {
  const query = new URLSearchParams(more);
  for (const name of ["assignment", "lang", "course"]) {
    const value = new URLSearchParams(location.search).get(name) ?? (name === "assignment" && state.typed && form.elements.assignment?.value);
    if (value) query.set(name, value);
  }
  return problemPath + (query.size ? `?${query}` : "");
}

function showStatus() {
  form.elements.revision.value = draft.revision;
  const status = document.getElementById("draft-status");
  status.dataset.state = ((draft.failed || draft.newer) && "not-saved") || (draft.unsaved && "saving") || (draft.code && sameCode(draft.code, files.read()) && "saved") || "";
  status.textContent = status.dataset.state && text(status.dataset.state);
  if (!draft.newer) return dropNote("conflict");
  dropNote("change");
  note("conflict", text("conflict"), { lasting: true, choices: [[text("keep-mine"), keepMine], [text("take-theirs"), takeTheirs]] });
}

function changed() {
  // A reload must now show this draft, and not the submission, run or language that the address names.
  if (pristine) history.replaceState(null, "", pageAddress());
  pristine = null;
  dropNote("carry-over");
  draft.change(files.read());
}

function show(code, selected) {
  files.show(code, draft.language, selected);
  pristine = files.read();
  results.markLine();
  showEncoding(code);
  showStatus();
}

function showEncoding({ encoding }) {
  if (encoding) note("encoding", text("read-as", encoding));
  else dropNote("encoding");
}

// replace puts other code into the editor as the student's own change, and offers the way back.
function replace(code, message, selected) {
  const before = files.read();
  show(code, selected);
  changed();
  offerUndo(message, before);
}

// Undoing can be undone in its turn, since it also takes away whatever has been typed since.
function offerUndo(message, earlier) {
  note("change", message, { choices: sameCode(earlier, files.read()) ? [] : [[text("undo"), () => replace(earlier, text("undone"))]] });
}

function keepMine() {
  const theirs = draft.newer;
  draft.overwrite();
  offerUndo(text("replaced"), theirs);
}

function takeTheirs() {
  catchUpWith(draft.newer);
}

function catchUpWith(stored) {
  const mine = files.read();
  draft.take(stored);
  show(stored);
  offerUndo(text("caught-up"), mine);
}

// catchUp takes the drafts that were saved elsewhere while the student was away, unless there are changes here too.
async function catchUp() {
  drafts.forEach((each) => each.save());
  for (const stored of (await fetchDrafts()).json.drafts ?? []) {
    const known = drafts.get(stored.language);
    if (!known || known.unsaved || stored.revision <= known.revision) continue;
    if (known === draft && !sameCode(stored, files.read())) catchUpWith(stored);
    else known.take(stored);
  }
}

function enterLanguage(id) {
  draft.save();
  draft = drafts.get(id);
  form.elements.language.value = form.elements.editing.value = id;
  dropNote("change", "conflict", "upload", "carry-over");
  clearRefusal();
  show(draft.code ?? draft.language.starter ?? blank, null);
  history.replaceState(null, "", pageAddress({ language: id }));
}

// Code is often pasted before its language is chosen, so it can be taken along to a language that has none yet.
function changeLanguage() {
  const [left, code] = [draft, files.read()];
  const isOwn = (some, { starter }) => some.files.some((file) => file.text.trim()) && !sameCode(some, starter ?? blank);
  enterLanguage(form.elements.language.value);
  if (!isOwn(code, left.language) || isOwn(files.read(), draft.language) || code.files.length > 1) return;
  const carried = { ...code, files: [{ ...code.files[0], path: files.read().files[0].path }] };
  const carryOver = [text("carry-over", draft.language.name), () => replace(carried, text("opened", namesIn(carried)))];
  note("carry-over", text("language-kept", left.language.name), { choices: [carryOver] });
}

const namesIn = ({ files }) => files.slice(0, 4).map((file) => file.path || draft.language.file_name).join(", ") + (files.length > 4 ? ", …" : "");

function open(chosen) {
  if (!chosen.length) return;
  const own = (opening = readUpload(chosen).finally(() => opening === own && (opening = null)));
}

// readUpload has the judge read an upload, so that encodings and zips are handled as they are everywhere else.
async function readUpload(chosen) {
  clearRefusal();
  note("upload", text("sending"));
  const { id } = draft.language;
  const reply = await post(`${problemPath}/draft`, [["language", id], ["editing", id], ...chosen.map((file) => ["file", file])]);
  const opened = reply.json;
  dropNote("upload");
  if (reply.status !== 200) return refuse(reply);
  if (!drafts.has(opened.language)) return refuse({ json: { error: text("other-language") } });
  if (opened.language !== draft.language.id) enterLanguage(opened.language);
  // One file of a project replaces only the file of its name.
  const [present, [only, ...others]] = [files.read(), opened.files];
  const namesakes = others.length ? [] : present.files.filter((file) => file.path.split("/").at(-1) === only.path);
  const merged = { encoding: opened.encoding || present.encoding, files: present.files.map((file) => (file === namesakes[0] ? { ...only, path: file.path } : file)) };
  replace(namesakes.length === 1 && present.files.length > 1 ? merged : opened, text("opened", namesIn(opened)), namesakes[0]?.path ?? null);
  if (opened.notices) note("upload", opened.notices.join("\n"));
  return true;
}

function listenForUploads() {
  for (const field of form.querySelectorAll("[type=file]")) {
    const openChosen = () => {
      open([...field.files]);
      field.value = "";
    };
    field.addEventListener("change", openChosen);
    // On a slow connection, a file can be chosen before this script has arrived.
    if (field.files.length) openChosen();
  }
  const editor = document.getElementById("editor");
  editor.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  editor.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    open([...event.dataTransfer.files]);
  });
}

function listenForLeaving() {
  const saveAll = () => drafts.forEach((each) => each.save());
  document.addEventListener("visibilitychange", () => (document.hidden ? saveAll() : catchUp()));
  for (const type of ["focus", "online"]) addEventListener(type, catchUp);
  for (const type of ["blur", "pagehide"]) addEventListener(type, saveAll);
  addEventListener("beforeunload", (event) => [...drafts.values()].some((each) => each.unsaved && !each.backedUp) && event.preventDefault());
  form.addEventListener("keydown", (event) => {
    if (event.code !== "KeyS" || !(event.ctrlKey || event.metaKey) || event.altKey) return;
    event.preventDefault();
    saveAll();
  });
}

// resume settles what the page opened with against the saved draft, and against changes that were never saved.
function resume() {
  const { replaced, typed } = state;
  const typedEarly = [...form.querySelectorAll("[name=source]")].some((area) => area.value !== area.defaultValue);
  pristine = files.read();
  showEncoding(pristine);
  if (typed || typedEarly) changed();
  if (replaced && typed) {
    draft.newer = replaced;
  } else if (replaced) {
    note("change", text("differs"), { choices: [[text("back-to-draft"), () => replace(replaced, text("undone"))]] });
  }
  const showsDraft = !replaced && !typed && !typedEarly;
  for (const each of drafts.values()) {
    if (each !== draft || showsDraft) each.recover();
  }
  const unsaved = [draft, ...drafts.values()].find((each) => each.unsaved);
  if (showsDraft && unsaved) enterLanguage(unsaved.language.id);
  drafts.forEach((each) => each.save());
  showStatus();
}

// There is no draft only if the judge has no language to offer.
if (draft) {
  files = new FileTabs(draft.language, changed);
  results = new Results(files, pageAddress, async () => {
    // The student means the files that they have just chosen, and not the code that those are about to replace.
    if (opening && !(await opening)) return false;
    // Code that came from elsewhere is worked on once it is run. Untouched starter code is not worth keeping.
    if (pristine && !sameCode(pristine, draft.code ?? draft.language.starter ?? blank)) changed();
    draft.save();
    return true;
  });
  form.elements.language.value = draft.language.id;
  form.elements.language.addEventListener("change", changeLanguage);
  document.querySelector("[data-does=restart]").addEventListener("click", () => replace(draft.language.starter ?? blank, text("restarted"), null));
  listenForLeaving();
  resume();
  listenForUploads();
}
