// The form for a new comment: it moves to the lines that are chosen, and suggests earlier comments while one is typed.
import { element } from "./element.js";

const MAX_SUGGESTIONS = 5;

const commentForm = () => document.getElementById("comment");
const numberOf = (line) => Number(line.querySelector(".ln").textContent);
const fileOf = (line) => line.closest("[data-file]").dataset.file;

// tintChosen shows the lines that the form names, and gives the last of them.
function tintChosen(form) {
  const { file, first, last } = form.elements;
  const chosen = (line) => fileOf(line) === file.value && first.value && numberOf(line) >= first.value && numberOf(line) <= (last.value || first.value);
  return [...document.querySelectorAll("#code .line")].filter((line) => line.classList.toggle("chosen", Boolean(chosen(line)))).at(-1);
}

function choose(file, from, to) {
  const form = commentForm();
  form.elements.file.value = file;
  form.elements.first.value = Math.min(from, to);
  form.elements.last.value = from === to ? "" : Math.max(from, to);
  tintChosen(form).after(form);
  form.elements.comment.focus();
}

// chooseLines chooses one line or, if extending, those from the first that is chosen to this one.
export function chooseLines(line, extending) {
  if (!commentForm()) return;
  const { file, first } = commentForm().elements;
  getSelection().removeAllRanges();
  choose(fileOf(line), extending && first.value && file.value === fileOf(line) ? Number(first.value) : numberOf(line), numberOf(line));
}

// chooseSelectedLines takes the code that is selected. With none, it goes to the field for the line's number.
export function chooseSelectedLines() {
  if (!commentForm()) return;
  const selection = getSelection();
  const lines = selection.isCollapsed ? [] : [...document.querySelectorAll("#code .line")].filter((line) => selection.containsNode(line.querySelector(".cl"), true));
  if (lines.length === 0) return commentForm().elements.first.focus();
  choose(fileOf(lines[0]), numberOf(lines[0]), numberOf(lines.findLast((line) => fileOf(line) === fileOf(lines[0]))));
}

function suggest(form) {
  const { comment, earlier } = form.elements;
  const words = comment.value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ value }) => words.length > 0 && value !== comment.value && words.every((word) => value.toLowerCase().includes(word));
  const buttons = [...(earlier?.options ?? [])].filter(matches).slice(0, MAX_SUGGESTIONS).map((option) => {
    const onclick = () => {
      comment.value = option.value;
      comment.focus();
      suggest(form);
    };
    return element("button", { type: "button", className: "small", onclick }, option.text);
  });
  form.querySelector(".suggestions").replaceChildren(...buttons);
}

const setUpAlready = new WeakSet();

export function setUpCommentForm() {
  const form = commentForm();
  if (!form || setUpAlready.has(form)) return;
  setUpAlready.add(form);
  const { comment, earlier } = form.elements;
  // The text of an earlier comment goes into the box, where it can be changed. Choosing another replaces it. The list
  // itself is then not sent, or the judge would add the text a second time.
  earlier?.removeAttribute("name");
  let taken = "";
  earlier?.addEventListener("change", () => {
    comment.value = comment.value === taken ? earlier.value : `${comment.value}\n\n${earlier.value}`.trim();
    taken = earlier.value;
  });
  form.addEventListener("input", ({ target }) => (target === comment ? suggest(form) : tintChosen(form)));
  form.addEventListener("reset", () => {
    document.getElementById("comment-home").append(form);
    form.querySelector(".suggestions").replaceChildren();
    form.querySelector(".alert")?.remove();
    setTimeout(() => tintChosen(form));
  });
  // Enter in a line's number leads on to the text.
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.target.type !== "number" || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    tintChosen(form)?.after(form);
    comment.focus();
  });
}
