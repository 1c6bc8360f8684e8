"use strict";
const rows = [...document.querySelectorAll("tr[data-index]")].sort((a, b) => a.dataset.index - b.dataset.index);
const whole = document.getElementById("whole");
const say = (message) => { document.getElementById("status").textContent = message; };
const sourceOf = (row) => row.querySelector(".source").textContent;
const textOf = (row) => row.querySelector("textarea")?.value ?? row.querySelector(".result").textContent;
const original = new Map(rows.map((row) => [row, textOf(row)]));
let unsaved = false;

function refresh() {
  whole.textContent = rows.map((row) => textOf(row) + row.dataset.tail).join("");
}

function changed() {
  unsaved = true;
  refresh();
}

function toggle(edit) {
  const undone = edit.getAttribute("aria-pressed") !== "true";
  edit.setAttribute("aria-pressed", undone);
  edit.textContent = undone ? edit.dataset.old : edit.dataset.new;
  changed();
}

function correct(button) {
  const row = button.closest("tr");
  const box = document.createElement("textarea");
  box.value = textOf(row);
  box.rows = 3;
  box.setAttribute("aria-label", button.getAttribute("aria-label"));
  box.addEventListener("input", changed);
  row.querySelector(".result").hidden = button.hidden = true;
  row.querySelector(".result").after(box);
  box.focus();
}

// A leading apostrophe keeps a spreadsheet from running a cell as a formula; jtsimp takes it off again.
const cell = (text) => '"' + text.replace(/^(?=[-=+@#])/, "'").replaceAll('"', '""') + '"';

// A word that the clerk put back is kept everywhere, and every changed sentence is replaced whole.
function dictionary() {
  const entries = new Map();
  for (const row of rows.filter((row) => textOf(row) !== original.get(row))) {
    for (const edit of row.querySelectorAll('.edit[aria-pressed="true"][data-cause="言葉"]')) {
      entries.set(edit.dataset.old, ["keep", ""]);
    }
    const source = sourceOf(row).trim(), text = textOf(row).trim();
    entries.set(source, text === source ? ["keep", ""] : ["replace", text]);
  }
  return [["word", ["action", "text"]], ...entries].map(([word, rest]) => [word, ...rest].map(cell).join(",") + "\r\n");
}

function download(name, text, type) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  unsaved = false;
  say(name + " を保存しました。");
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".edit")) toggle(target);
  if (target.matches(".correct")) correct(target);
});
document.addEventListener("keydown", (event) => {
  if (event.target.matches(".edit") && (event.key === "Enter" || event.key === " ")) {
    event.preventDefault();
    toggle(event.target);
  }
});
document.getElementById("copy").addEventListener("click", () => {
  getSelection().selectAllChildren(whole);
  say(document.execCommand("copy") ? "コピーしました。" : "文章を選びました。Ctrl+C でコピーしてください。");
});
document.getElementById("save").addEventListener("click", () => download("yasashii.txt", whole.textContent, "text/plain"));
document.getElementById("export").addEventListener("click", () => {
  const lines = dictionary();
  if (lines.length > 1) download("user-dict.csv", "\ufeff" + lines.join(""), "text/csv");
  else say("まだ修正がありません。");
});
addEventListener("beforeunload", (event) => { if (unsaved) event.preventDefault(); });
refresh();
