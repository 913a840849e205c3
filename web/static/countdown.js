// Counts down in the bar of an exam. The server's clock decides: this only shows it, and never reads the computer's own.
const SOON_MILLIS = 5 * 60 * 1000;

const bar = document.getElementById("exam-bar");
const [countdown, warning] = [document.getElementById("countdown"), document.getElementById("time-warning")];
let deadline;

// set takes the server's times. Without an end, the exam is no longer running.
function set({ now, ends }) {
  deadline = performance.now() + ((ends ?? now) - now);
  show();
}

function show() {
  const left = deadline - performance.now();
  const seconds = Math.ceil(left / 1000);
  const twoDigits = (part) => String(Math.floor(part) % 60).padStart(2, "0");
  const time = `${Math.floor(seconds / 3600)}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}`;
  const state = left <= 0 ? "up" : left <= SOON_MILLIS ? "soon" : "left";
  countdown.textContent = state === "up" ? "" : bar.dataset.left.replace("TIME", time);
  // A screen reader speaks the warning, so it changes only with the state.
  if (bar.dataset.state !== state) warning.textContent = state === "left" ? "" : bar.dataset[state];
  bar.dataset.state = state;
}

set({ now: Number(bar.dataset.now), ends: Number(bar.dataset.ends) });
setInterval(show, 250);
// The poll for announcements brings the time again, with any extra that has been given since.
document.addEventListener("exam-clock", ({ detail }) => set(detail));
