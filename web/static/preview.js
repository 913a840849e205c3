// Keeps a form's preview up to date while it is typed in, by sending the form as its Preview button does.
const pauseMillis = 300;

export function setUpPreview(form) {
  const shown = document.getElementById(form.dataset.previews);
  let timer;
  let pending;
  async function refresh() {
    pending?.abort();
    pending = new AbortController();
    const body = new URLSearchParams(new FormData(form));
    body.set("preview", "1");
    try {
      const response = await fetch(form.getAttribute("action"), { method: "POST", body, signal: pending.signal });
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(shown.id);
      if (!fresh) throw new Error("The answer has no preview.");
      shown.replaceChildren(...fresh.childNodes);
      shown.classList.remove("outdated");
    } catch (error) {
      // The button is back, so that pressing it shows what is wrong, such as having been signed out.
      if (error.name !== "AbortError") form.elements.preview.hidden = false;
    }
  }
  form.elements.preview.hidden = true;
  form.addEventListener("input", () => {
    shown.classList.add("outdated");
    clearTimeout(timer);
    timer = setTimeout(refresh, pauseMillis);
  });
}
