import { element } from "./element.js";

const MAX_SIDE = 30;
const OPEN_KEY = "painter-open";
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

// parse is lenient, since the server does the judging. It returns null for text that cannot be painted.
function parse(text) {
  const [size = "", speeds = "", ...rows] = text.split("\n").map((line) => line.trim()).filter(Boolean);
  const cells = rows.map((row) => [...row.replace(/\s/g, "")]);
  const regular = cells.every((row) => row.length === cells[0].length && /^[.#1-9]+$/.test(row.join("")));
  if (size.split(/\s+/).length !== 3 || !cells.length || !regular || Math.max(cells.length, cells[0].length) > MAX_SIDE) return null;
  return { speeds: speeds.split(/\s+/), cells };
}

function playerCount(board) {
  return Math.max(1, ...board.cells.flat().map((cell) => Number(cell) || 0));
}

function speedsOf(board) {
  return Array.from({ length: playerCount(board) }, (_, i) => board.speeds[i] || "1");
}

function format(board) {
  const head = [board.cells.length, board.cells[0].length, playerCount(board)];
  return [head.join(" "), speedsOf(board).join(" "), ...board.cells.map((row) => row.join(""))].join("\n") + "\n";
}

// setUpPainter keeps a grid of buttons and a form's text in step, whichever is changed.
export function setUpPainter(root) {
  const text = root.closest("form").elements[root.dataset.paints];
  const canvas = root.querySelector(".canvas");
  const speeds = root.querySelector("[data-speeds]");
  const rowsField = root.querySelector("[data-size=rows]");
  const colsField = root.querySelector("[data-size=cols]");
  const brushes = [...root.querySelectorAll("[data-brush]")];
  let board;
  let brush;

  function chooseBrush(chosen) {
    brush = chosen;
    brushes.forEach((button) => (button.ariaPressed = button.dataset.brush === brush));
  }

  function drawSpeeds() {
    speeds.replaceChildren(...speedsOf(board).map((value, i) => {
      const field = element("input", { type: "number", value });
      field.addEventListener("input", () => {
        board.speeds[i] = field.value;
        text.value = format(board);
      });
      return element("label", {}, `S${i + 1}`, field);
    }));
  }

  function drawCell(button, r, c) {
    const cell = board.cells[r][c];
    button.textContent = cell === "." ? "" : cell;
    button.className = { ".": "", "#": "wall" }[cell] ?? `p${cell}`;
    button.ariaLabel = `${canvas.dataset.cellLabel.replace("%r", r + 1).replace("%c", c + 1)}: ${cell}`;
  }

  function publish() {
    text.value = format(board);
    root.querySelector("[data-unreadable]").hidden = true;
    if (speeds.children.length !== playerCount(board)) drawSpeeds();
  }

  function cellButton(r, c) {
    const button = element("button", { type: "button", tabIndex: r + c ? -1 : 0 });
    const paint = (cell) => {
      board.cells[r][c] = cell;
      drawCell(button, r, c);
      publish();
    };
    button.addEventListener("click", () => paint(brush));
    for (const type of ["pointerdown", "pointerenter"]) {
      button.addEventListener(type, (event) => event.buttons === 1 && paint(brush));
    }
    // A finger stays with the cell that it first touched, unless that lets it go.
    button.addEventListener("pointerdown", (event) => button.releasePointerCapture(event.pointerId));
    button.addEventListener("keydown", (event) => {
      const move = MOVES[event.key];
      if (move) canvas.children[r + move[0]]?.children[c + move[1]]?.focus();
      else if (/^[.#1-9]$/.test(event.key)) paint(event.key);
      else return;
      event.preventDefault();
    });
    drawCell(button, r, c);
    return button;
  }

  function draw() {
    canvas.replaceChildren(...board.cells.map((row, r) => element("div", {}, ...row.map((_, c) => cellButton(r, c)))));
    rowsField.value = board.cells.length;
    colsField.value = board.cells[0].length;
    drawSpeeds();
  }

  function read() {
    const parsed = parse(text.value);
    root.querySelector("[data-unreadable]").hidden = Boolean(parsed) || !text.value.trim();
    board = parsed ?? { speeds: [], cells: Array.from({ length: 4 }, () => Array(5).fill(".")) };
    draw();
  }

  function resize() {
    const side = (field) => ({ length: Math.max(1, Math.min(MAX_SIDE, Math.trunc(field.value) || 1)) });
    board.cells = Array.from(side(rowsField), (_, r) => Array.from(side(colsField), (_, c) => board.cells[r]?.[c] ?? "."));
    draw();
    publish();
  }

  brushes.forEach((button) => button.addEventListener("click", () => chooseBrush(button.dataset.brush)));
  rowsField.addEventListener("change", resize);
  colsField.addEventListener("change", resize);
  // Enter in a field would send the form that the painter is in.
  root.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    event.preventDefault();
    if (event.target.dataset.size) resize();
  });
  // The painter stays open when its form is sent and the page comes back.
  root.open ||= sessionStorage.getItem(OPEN_KEY) === "true";
  root.addEventListener("toggle", () => sessionStorage.setItem(OPEN_KEY, root.open));
  text.addEventListener("input", read);
  root.hidden = false;
  chooseBrush("1");
  read();
}
