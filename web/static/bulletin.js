// Keeps the announcements at the top of a student's page up to date, and hides those that they have read. It never moves
// the focus by itself. See bulletin.go for the other side.
import { enhance } from "./enhance.js";
import { refresh } from "./live.js";

const SITTING_MILLIS = 3000;
// Outside an exam, the page only watches for one that is started in another tab, or for more time.
const IDLE_MILLIS = 20000;
const TIMEOUT_MILLIS = 10000;
const REMEMBERED = 200;

const bulletin = document.getElementById("bulletin");
const spoken = document.getElementById("bulletin-news");
const storageKey = `read-announcements:${bulletin.dataset.reader}`;
const items = () => [...bulletin.querySelectorAll("[data-key]")];

// A browser may refuse its storage. What was read is then remembered only on this page.
let read = [];
function showUnread() {
  try {
    read = [...new Set([...read, ...JSON.parse(localStorage.getItem(storageKey) ?? "[]")])];
  } catch {
    // As above.
  }
  for (const item of items()) item.hidden = read.includes(item.dataset.key);
  const unread = items().some((item) => !item.hidden);
  bulletin.classList.toggle("unread", unread);
  for (const part of bulletin.querySelectorAll("ul, button")) part.hidden = !unread;
}

function dismiss(cameFrom) {
  read = [...new Set([...read, ...items().map((item) => item.dataset.key)])].slice(-REMEMBERED);
  try {
    localStorage.setItem(storageKey, JSON.stringify(read));
  } catch {
    // As above.
  }
  showUnread();
  (cameFrom?.isConnected ? cameFrom : bulletin.querySelector("a")).focus({ preventScroll: true });
}

function replace(html) {
  const known = new Set(items().map((item) => item.dataset.key));
  const hadFocus = bulletin.contains(document.activeElement);
  bulletin.innerHTML = html;
  enhance(bulletin);
  showUnread();
  if (hadFocus) bulletin.querySelector("a")?.focus({ preventScroll: true });
  const added = items().filter((item) => !item.hidden && !known.has(item.dataset.key));
  spoken.replaceChildren(...added.map((item) => `${spoken.dataset.lead} ${item.querySelector(".announced").textContent} `));
  if (document.getElementById("all-announcements")) refresh(location.href);
}

let pause = "sitting" in bulletin.dataset ? SITTING_MILLIS : IDLE_MILLIS;
let timer;
let asking = false;

async function poll() {
  clearTimeout(timer);
  if (asking || document.hidden) return;
  asking = true;
  try {
    const address = new URL(bulletin.dataset.poll, location.href);
    address.searchParams.set("version", bulletin.dataset.version);
    if (document.body.dataset.course) address.searchParams.set("course", document.body.dataset.course);
    // With this type, a refusal comes as a short answer, and not as a page.
    const response = await fetch(address, { headers: { Accept: "application/vnd.judge.workspace+json" }, signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
    if (!response.ok) return;
    const { now, ends, version, html } = await response.json();
    if (html !== undefined) replace(html);
    bulletin.dataset.version = version;
    pause = ends ? SITTING_MILLIS : IDLE_MILLIS;
    document.dispatchEvent(new CustomEvent("exam-clock", { detail: { now, ends } }));
  } catch {
    // The judge may be restarting, and the next poll will tell.
  } finally {
    asking = false;
    timer = setTimeout(poll, pause);
  }
}

// Dismissing gives the focus back to where the student was working.
let working;
document.addEventListener("focusin", ({ target }) => {
  if (!bulletin.contains(target)) working = target;
});
bulletin.addEventListener("click", ({ target }) => target.closest("button") && dismiss(working));
addEventListener("storage", showUnread);
showUnread();
if (bulletin.dataset.poll) {
  document.addEventListener("visibilitychange", poll);
  timer = setTimeout(poll, pause);
}
