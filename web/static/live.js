// Keeps parts of a page up to date. See live.go for the other side.
import { enhance } from "./enhance.js";

const RETRY_MILLIS = 5000;
const REFRESH_MILLIS = 3000;

// inOwnCourse gives an address in this page's course, whichever course another tab has switched to since.
function inOwnCourse(address) {
  const own = new URL(address, location.href);
  own.searchParams.set("course", document.body.dataset.course);
  return own;
}

// follow shows the live part of the page at an address in a container, until nothing more will change. It returns a
// function that stops it. Only the sections that changed are refilled, so that a replay or an open table elsewhere is
// left alone.
export function follow(container, pageAddress, { onUpdate = () => {}, mayReload = () => false }) {
  const shown = new Map([...container.children].map((section) => [section.id, section.outerHTML]));
  const address = inOwnCourse(pageAddress);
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
      const target = container.querySelector(`:scope > #${section.id}`) ?? container.appendChild(section.cloneNode());
      target.replaceChildren(...section.childNodes);
      Object.assign(target.dataset, section.dataset);
      enhance(target);
    }
    if (last) stop();
    onUpdate(last);
  }
  // A browser has few connections to one site, so a tab that nobody is looking at holds none.
  function listen() {
    events?.close();
    if (ended || document.hidden) return;
    const opened = (events = new EventSource(address));
    opened.addEventListener("message", refill);
    opened.addEventListener("error", () => {
      // The browser gives up after a refusal, as from a proxy while the judge restarts. Reloading would lose what is being typed.
      if (opened.readyState === EventSource.CLOSED) setTimeout(() => (mayReload() ? location.reload() : listen()), RETRY_MILLIS);
    });
  }
  function stop() {
    ended = true;
    events?.close();
    document.removeEventListener("visibilitychange", listen);
  }
  document.addEventListener("visibilitychange", listen);
  listen();
  return stop;
}

let latestRefresh = 0;
const refreshedHTML = new Map();

// refresh refills the elements marked data-refreshed from a new copy of the page. If there is none to be had, they stay.
export async function refresh(address) {
  const mine = ++latestRefresh;
  const html = await fetch(inOwnCourse(address)).then((response) => response.text()).catch(() => "");
  if (mine !== latestRefresh) return;
  for (const part of new DOMParser().parseFromString(html, "text/html").querySelectorAll("[data-refreshed]")) {
    const target = document.getElementById(part.id);
    if (!target || refreshedHTML.get(part.id) === part.innerHTML) continue;
    refreshedHTML.set(part.id, part.innerHTML);
    target.replaceChildren(...part.childNodes);
    enhance(target);
  }
}

// refreshUntilJudged keeps a list of submissions up to date while one of them has no verdict.
export async function refreshUntilJudged() {
  while (document.querySelector("[data-until-judged] .verdict.waiting")) {
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MILLIS));
    if (!document.hidden) await refresh(location.href);
  }
}
