// Saves the student's code in one language as they type.
//
// A save names the revision that it continues, and the judge refuses it if another tab or device has saved since. The
// student then chooses. Until the judge has a change, the browser's storage holds it, so that nothing typed while
// offline or signed out is lost.
import { element } from "./element.js";
import { sameCode } from "./files.js";
import { dropNote, note, text } from "./notes.js";
import { codeFields, course, owner, post, problemPath } from "./requests.js";

const SAVE_MILLIS = 2000;
const RETRY_MILLIS = 5000;
// Browsers let a request outlive its page only if it is below 64 KiB.
const MAX_KEEPALIVE_BYTES = 50000;

// writer tells this page's saves from those of every other.
const writer = crypto.getRandomValues(new Uint32Array(4)).join("-");

// An exam has backups of its own, so that none from before it turns up in the editor.
const examID = document.getElementById("exam-bar")?.dataset.exam ?? "";

// withStorage returns nothing if the storage is full or forbidden.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export class Draft {
  // code is null while the student has written nothing in this language.
  code;
  revision;
  unsaved = false;
  // backedUp means that the browser's storage holds what is unsaved.
  backedUp = false;
  // newer is the draft from elsewhere that keeps this one from being saved.
  newer = null;
  failed = false;
  #saving = false;
  #timer = null;
  #prefix;
  #onStatus;

  constructor(language, onStatus) {
    this.language = language;
    [this.code, this.revision, this.#onStatus] = [language.draft, language.draft?.revision ?? 0, onStatus];
    // Two courses can share a problem. The first course's keys name none, as browsers may hold them from an older judge.
    this.#prefix = `${examID}draft ${owner} ${problemPath}${course === "1" ? "" : `@${course}`} ${language.id} `;
  }

  change(code) {
    [this.code, this.unsaved] = [code, true];
    this.#backUp();
    this.#saveIn(SAVE_MILLIS);
    this.#onStatus();
  }

  // recover takes over the latest change that an earlier page could not save.
  recover() {
    const stored = this.language.draft;
    const backups = withStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(this.#prefix)).map((key) => ({ key, ...JSON.parse(storage[key]) }))) ?? [];
    for (const backup of backups.sort((a, b) => b.at - a.at)) {
      const isSaved = stored && sameCode(stored, backup.code);
      if (!isSaved && this.unsaved) continue;
      localStorage.removeItem(backup.key);
      if (isSaved) continue;
      if (stored && stored.writer !== backup.writer) this.revision = backup.revision;
      this.change(backup.code);
    }
  }

  // take replaces the code with a draft that the judge has.
  take(stored) {
    [this.code, this.revision, this.unsaved, this.newer, this.failed] = [stored, stored.revision, false, null, false];
    this.#backUp();
    this.#onStatus();
  }

  // overwrite saves this code in place of the newer draft.
  overwrite() {
    [this.revision, this.newer] = [this.newer.revision, null];
    this.change(this.code);
    this.save();
  }

  async save() {
    clearTimeout(this.#timer);
    this.#timer = null;
    if (!this.unsaved || this.newer || this.#saving) return;
    const sent = this.code;
    const keepalive = new Blob([JSON.stringify(sent)]).size + 500 * sent.files.length < MAX_KEEPALIVE_BYTES;
    this.#saving = true;
    const { status, json } = await post(`${problemPath}/draft`, [...codeFields(sent), ["revision", this.revision], ["writer", writer]], { keepalive });
    [this.#saving, this.failed] = [false, status !== 200];
    if (status === 200) [this.revision, this.unsaved] = [json.revision, this.code !== sent];
    if (status === 409) this.newer = json;
    explain(status, json.error);
    this.#backUp();
    // Code that is refused as it stands is sent again only when it has changed.
    if (this.unsaved && !this.newer && (status !== 422 || this.code !== sent)) this.#saveIn(this.failed ? RETRY_MILLIS : SAVE_MILLIS);
    this.#onStatus();
  }

  #saveIn(millis) {
    this.#timer ??= setTimeout(() => this.save(), millis);
  }

  #backUp() {
    this.backedUp = Boolean(withStorage((storage) => {
      if (this.unsaved) storage.setItem(this.#prefix + writer, JSON.stringify({ code: this.code, revision: this.revision, writer, at: Date.now() }));
      else storage.removeItem(this.#prefix + writer);
      return true;
    }));
  }
}

// explain says why a request did not get through, until one does.
export function explain(status, error) {
  if (status === 200 || status === 409) {
    dropNote("saving");
  } else if (status === 401) {
    const href = `/signin?next=${encodeURIComponent(location.pathname + location.search)}`;
    note("saving", text("signed-out"), { lasting: true, choices: [element("a", { className: "button small", href }, text("sign-in"))] });
  } else {
    note("saving", error ?? text("offline"), { lasting: true });
  }
}
