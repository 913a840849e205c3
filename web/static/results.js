// Runs and submits the editor's code, and shows what comes of it in the panes beside the editor.
import { explain } from "./drafts.js";
import { follow, refresh } from "./live.js";
import { text } from "./notes.js";
import { codeFields, post } from "./requests.js";

// The same request within this time of the last is a double click, and gets the same form id.
const DOUBLE_CLICK_MILLIS = 2000;

const workspace = document.querySelector(".workspace");
const form = document.getElementById("submit");
const refusal = document.getElementById("refused");

// openPane shows a pane beside the editor. On a narrow screen all are shown, one below the other, so it may scroll there.
function openPane(name, { reveal = false } = {}) {
  workspace.dataset.pane = name;
  for (const tab of workspace.querySelectorAll("[data-opens]")) tab.ariaPressed = tab.dataset.opens === name;
  const pane = workspace.querySelector(`[data-pane-name=${name}]`);
  if (!reveal) return;
  pane.scrollTop = 0;
  if (getComputedStyle(pane).overflowY === "visible") pane.scrollIntoView();
}

export function refuse({ status, json }) {
  if (status === 401) explain(status);
  refusal.textContent = { 0: text("unreachable"), 401: text("sign-in-first") }[status] ?? json.error;
  refusal.hidden = false;
}

export function clearRefusal() {
  refusal.hidden = true;
}

export class Results {
  #files;
  #pageAddress;
  #stops = new Map();
  // judged is the code whose verdict is shown, if the page knows it.
  #judged = null;
  #sending = false;
  #formID;
  #formIDEnds = 0;

  // pageAddress gives that of the problem's page. beforeSending is awaited when the student runs or submits, and
  // tells whether to go on.
  constructor(files, pageAddress, beforeSending) {
    [this.#files, this.#pageAddress] = [files, pageAddress];
    for (const tab of workspace.querySelectorAll("[data-opens]")) tab.addEventListener("click", () => openPane(tab.dataset.opens));
    openPane(workspace.querySelector(`[data-pane-name=${workspace.dataset.pane}]`) ? workspace.dataset.pane : "statement");
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if ((await beforeSending()) && event.submitter && !event.submitter.formAction.endsWith("/draft")) this.#send(event.submitter);
    });
    const [latest, latestRun] = [document.getElementById("latest"), document.getElementById("latest-run")];
    latest.addEventListener("click", (event) => {
      if (!event.target.closest("a[href='#marked-line']")) return;
      event.preventDefault();
      this.markLine({ select: true, focus: true });
    });
    if (latest.dataset.address) this.#showVerdict(latest.dataset.address, "inEditor" in latest.dataset ? files.read() : null, false);
    if (latestRun && "pending" in latestRun.dataset) this.#follow(latestRun, location.pathname);
  }

  // markLine marks the verdict's line in the editor, if it has one.
  markLine(options) {
    const { file, failingLine } = document.querySelector("#latest [data-failing-line]")?.dataset ?? {};
    this.#files.markLine(failingLine ? this.#judged : null, file, Number(failingLine), options);
    const link = document.querySelector("#latest a[href='#marked-line']");
    if (link) link.hidden = !this.#judged;
  }

  async #send(button) {
    if (this.#sending) return;
    const isRun = button.hasAttribute("formaction");
    const [code, { input, assignment }] = [this.#files.read(), form.elements];
    // A request that got no answer keeps its id, so that sending it again cannot cost a second attempt.
    if (Date.now() > this.#formIDEnds) this.#formID = `${document.body.dataset.form}-${Date.now()}`;
    const fields = [...codeFields(code), ["_form", this.#formID], ["assignment", assignment?.value ?? ""]];
    if (button.name) fields.push([button.name, button.value]);
    else if (isRun) fields.push(["input", input.value]);
    clearRefusal();
    // The last run's result is not that of the code which is being sent.
    if (isRun) this.#clear(document.getElementById("latest-run"));
    button.ariaDisabled = this.#sending = true;
    const reply = await post(isRun ? button.formAction : form.getAttribute("action"), fields);
    button.ariaDisabled = this.#sending = false;
    this.#formIDEnds = reply.status ? Date.now() + DOUBLE_CLICK_MILLIS : Infinity;
    if (reply.status !== 200) refuse(reply);
    else if (isRun) this.#showRun(reply.json, button.name === "samples");
    else this.#showVerdict(reply.json.address, code, true);
  }

  #showRun({ address, input }, onSamples) {
    const box = document.getElementById("own-input");
    if (box) box.open = !onSamples;
    if (input !== undefined) {
      form.elements.input.value = input;
      form.elements.input.dispatchEvent(new Event("input"));
    }
    this.#follow(document.getElementById("latest-run"), address);
    openPane("run", { reveal: true });
  }

  #showVerdict(address, judged, isNew) {
    const container = document.getElementById("latest");
    this.#clear(container);
    this.#judged = judged;
    container.toggleAttribute("data-in-editor", Boolean(judged));
    this.markLine();
    let [status, hadLine] = [isNew ? "" : null, false];
    this.#follow(container, address, () => {
      const [hasLine, now] = [Boolean(container.querySelector("[data-failing-line]")), container.querySelector("#verdict").dataset.status];
      // The editor does not move while the student is typing in it.
      this.markLine({ select: isNew && hasLine && !hadLine && !document.activeElement.matches("[name=source]") });
      if (status !== null && now !== status && now !== "running") refresh(this.#pageAddress());
      [status, hadLine] = [now, hasLine];
    });
    if (isNew) openPane("verdict", { reveal: true });
  }

  #clear(container) {
    this.#stops.get(container)?.();
    container.replaceChildren();
  }

  #follow(container, address, onUpdate) {
    this.#stops.set(container, follow(container, address, { onUpdate }));
  }
}
