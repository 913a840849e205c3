// What the script adds to the server's HTML, whether that came with the page or in a live update.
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

export function enhance(root) {
  if (root.id === "line") unmarkLine();
  root.querySelectorAll("[data-marks-line]").forEach(markLine);
  root.querySelectorAll("[data-replay]").forEach(setUpReplay);
  root.querySelectorAll("[data-paints]").forEach(setUpPainter);
  root.querySelectorAll("[data-copy]").forEach(setUpCopy);
  root.querySelectorAll("time").forEach(addOwnTime);
}
