const FRAME_MILLIS = 900;

// setUpReplay turns a finished board and its list of turns into one that steps and plays.
export function setUpReplay(root) {
  const frames = [...root.querySelectorAll(".frames li")];
  const controls = root.querySelector(".controls");
  if (!controls) return;
  const slider = controls.querySelector("input");
  const play = controls.querySelector("[data-play]");
  const playLabel = play.textContent;
  const last = frames.length - 1;
  let current = 0;
  let timer = null;

  function show(frame) {
    current = Math.max(0, Math.min(last, frame));
    root.dataset.replay = slider.value = current;
    frames.forEach((caption, i) => (caption.hidden = i !== current));
    for (const tile of root.querySelectorAll("[data-frame]")) {
      tile.classList.toggle("later", Number(tile.dataset.frame) > current);
      tile.classList.toggle("fresh", Number(tile.dataset.frame) === current);
    }
    // A disabled button would lose the keyboard's focus.
    controls.querySelector("[data-step='-1']").ariaDisabled = current === 0;
    controls.querySelector("[data-step='1']").ariaDisabled = current === last;
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    play.textContent = playLabel;
  }

  function goTo(frame) {
    pause();
    show(frame);
  }

  function togglePlay() {
    if (timer) return pause();
    show(current === last ? 0 : current + 1);
    if (current === last) return;
    play.textContent = play.dataset.play;
    timer = setInterval(() => {
      show(current + 1);
      if (current === last) pause();
    }, FRAME_MILLIS);
  }

  for (const button of controls.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => goTo(current + Number(button.dataset.step)));
  }
  play.addEventListener("click", togglePlay);
  slider.addEventListener("input", () => goTo(Number(slider.value)));
  root.addEventListener("keydown", (event) => {
    const frame = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: last }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (frame !== undefined) goTo(frame);
    else if (event.key === " " && event.target === root) togglePlay();
    else return;
    event.preventDefault();
  });
  controls.hidden = false;
  show(Number(root.dataset.replay));
}
