// Asks before the page is left with unsent text in a form that has data-guard.

// The form that is on its way. Leaving the page loses nothing of that one.
let sending = null;
// The language switch carries the form that was last typed in.
let lastEdited = document.querySelector("form[data-refused]");

function isChanged(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  return ["textarea", "text", "number"].includes(field.type) && field.value !== field.defaultValue;
}

// isUnsaved looks only at text areas if data-guard is "text". A form that was refused shows what was typed as if it were
// stored, and so has data-refused.
export function isUnsaved(form) {
  const fields = [...form.elements].filter((field) => form.dataset.guard !== "text" || field.type === "textarea");
  return form.hasAttribute("data-refused") || fields.some(isChanged);
}

export function guardUnsaved() {
  document.querySelector("main").addEventListener("input", ({ target }) => (lastEdited = target.form));
  addEventListener("submit", (event) => (sending = event.defaultPrevented ? null : event.target));
  addEventListener("beforeunload", (event) => {
    const safe = sending?.id === "language" ? lastEdited : sending;
    if ([...document.querySelectorAll("form[data-guard]")].some((form) => form !== safe && isUnsaved(form))) event.preventDefault();
    sending = null;
  });
}
