// The dialog in which one field is corrected. Whatever happens to that field meanwhile, what was typed stays.

import { $, el, fill, get, oneAtATime } from "./dom.js";

const rename = ({ what, id }, name) => ["Rename", { what, id, name }];
const reason = "the GM corrected it";
// The rows of the box, or none for a number, and the order that saves it.
const FIELDS = {
  passage: [12, ({ id }, text) => ["Reword", { passage: id, text }]],
  goal: [4, ({ id, side }, text) => ["StateGoals", { roll: id, [`${side}_goal`]: text }]],
  chronicle: [14, ({ id }, text) => ["EditChronicle", { era: id, text }]],
  price: [0, ({ id }, text) => ["CorrectPrice", { thing: id, price: Number(text), reason }]],
  award: [0, ({ grant }, text) => ["GiveAwards", { grants: [{ ...grant, points: Number(text) }] }]],
  die: [0, ({ id, side }, text) => ["CorrectDie", { roll: id, side, face: Number(text) }]],
};
const field = ({ what }) => FIELDS[what] ?? [1, rename];

const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** What was typed, without any word of the text that it began as. */
function typedAlone(typed, original) {
  const old = new Set(wordsOf(original));
  return typed
    .split(/\s+/)
    .filter((word) => wordsOf(word).some((part) => !old.has(part)))
    .join(" ");
}

/** Returns `edit({what, id, side})`. */
export function watchEditor(live, order) {
  const box = $("editor-text");
  let editing = null; // the item, with the text that the typing began from
  let gone = false;
  let forgetsSeen = 0;

  const look = async ({ what, id, side }) =>
    (await get("/item", { what, id, side: side ?? "god" })).json();

  function begin(item) {
    [editing, gone] = [item, false];
    $("editor-title").textContent = item.what in FIELDS ? item.about : `Rename ${item.text}`;
    box.value = item.text;
    box.rows = field(item)[0] || 1;
    box.inputMode = field(item)[0] ? "text" : "numeric";
    fill($("editor-news"));
    if (!$("editor").open) $("editor").showModal();
  }

  const follow = oneAtATime(async () => {
    const asked = editing;
    const now = asked && (await look(asked));
    if (!asked || asked !== editing) return;
    const forgets = live.view.talk.replies.findLast((reply) => reply.forgets)?.n ?? 0;
    const forgotten = forgets > forgetsSeen;
    [gone, forgetsSeen] = [!now, forgets];
    if (now?.text === editing.text) return fill($("editor-news"));
    if (box.value === editing.text) return now ? begin(now) : $("editor").close();
    if (forgotten) {
      box.value = typedAlone(box.value, editing.text);
      editing = { ...editing, text: "" };
    }
    const news = now
      ? "This has changed while you typed. Save puts your text in place of:"
      : "This is gone from the game.";
    fill($("editor-news"), el("p", news, !now && " Your typing is kept here to copy."), now && el("q", now.text));
  });

  $("editor-form").onsubmit = async (event) => {
    event.preventDefault();
    const [item, text] = [editing, box.value.trim()];
    let reply = { tone: "done" };
    if (gone) reply = { tone: "refused", text: "There is nothing to save it in. Redo what was undone, or cancel." };
    else if (!field(item)[0] && !/^\d{1,12}$/.test(text)) reply = { tone: "refused", text: "Give a whole number." };
    else if (text !== item.text || $("editor-news").firstChild) reply = await order(...field(item)[1](item, text));
    if (reply && reply.tone !== "refused") $("editor").close();
    else if (editing) $("editor-refusal").textContent = reply?.text ?? "No answer from the game yet.";
  };
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || editing.what === "chronicle") return;
    event.preventDefault();
    $("editor-form").requestSubmit();
  };
  $("editor-cancel").onclick = () => $("editor").close();
  $("editor").onclose = () => {
    if ($("editor").open) return;
    editing = null;
    $("editor-title").textContent = $("editor-refusal").textContent = $("editor-news").textContent = box.value = "";
  };
  live.on("entry talk", follow);

  return async (which) => {
    const item = which.text ? which : await look(which);
    forgetsSeen = live.view.talk.replies.at(-1)?.n ?? 0;
    if (item) begin(item);
  };
}
