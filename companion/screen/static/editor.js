// The dialog in which one field is corrected. Whatever happens to that field meanwhile, what was typed stays.

import { $, capital, el, fill, get, oneAtATime } from "./dom.js";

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
  const [box, list] = [$("editor-text"), $("editor-choice")];
  let editing = null; // the item, with the text that the typing began from
  let gone = false;
  let forgetsSeen = 0;

  const look = async ({ what, id, side }) =>
    (await get("/item", { what, id, side: side ?? "god" })).json();

  function begin(item) {
    [editing, gone] = [item, false];
    $("editor-title").textContent = item.title ?? item.about;
    box.value = item.text;
    box.rows = item.rows || 1;
    box.inputMode = item.rows ? "text" : "numeric";
    box.hidden = box.disabled = Boolean(item.choices);
    list.hidden = list.disabled = !item.choices;
    const option = ({ label }, n) => el("option", { value: String(n), selected: label === item.text }, capital(label));
    fill(list, !item.text && el("option", { value: "" }, "Choose…"), item.choices?.map(option));
    fill($("editor-news"));
    if (!$("editor").open) $("editor").showModal();
  }

  const follow = oneAtATime(async () => {
    const asked = editing;
    // Read before asking, so that an answer from before a "forget" is not taken for the text after it.
    const forgets = live.view.talk.replies.findLast((reply) => reply.forgets)?.n ?? 0;
    const now = asked && (await look(asked));
    if (!asked || asked !== editing || !$("editor").open) return; // the "close" event comes a frame after closing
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
    const [item, chosen] = [editing, editing.choices?.[list.value]];
    const text = chosen?.label ?? box.value.trim();
    const value = chosen ? chosen.value : item.rows ? text : Number(text);
    const save = () => order(item.order.type, { ...item.order, [item.field]: value });
    let reply = { tone: "done" };
    if (gone) reply = { tone: "refused", text: "There is nothing to save it in. Redo what was undone, or cancel." };
    else if (item.rows === 0 && !/^\d{1,12}$/.test(text)) reply = { tone: "refused", text: "Give a whole number." };
    else if (text !== item.text || $("editor-news").firstChild) reply = await save();
    if (reply && reply.tone !== "refused") $("editor").close();
    else if (editing) $("editor-refusal").textContent = reply?.text ?? "No answer from the game yet.";
  };
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || editing.what === "chronicle") return;
    event.preventDefault();
    $("editor-save").click();
  };
  $("editor-cancel").onclick = () => $("editor").close();
  $("editor").onclose = () => {
    if ($("editor").open) return;
    editing = null;
    fill(list);
    $("editor-title").textContent = $("editor-refusal").textContent = $("editor-news").textContent = box.value = "";
  };
  live.on("entry talk", follow);

  return async (which) => {
    const item = which.text ? which : await look(which);
    forgetsSeen = live.view.talk.replies.at(-1)?.n ?? 0;
    if (item) begin(item);
  };
}
