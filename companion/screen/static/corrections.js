// Correcting a name, a goal, a myth or a chronicle.

import { $, el, fill, get, oneAtATime } from "./dom.js";

const rename = ({ what, id }, name) => ["Rename", { what, id, name }];
const GROUPS = {
  passages: ["Myths and notes", 12, ({ id }, text) => ["Reword", { passage: id, text }]],
  goals: ["Goals", 4, ({ id, side }, text) => ["StateGoals", { roll: id, [`${side}_goal`]: text }]],
  things: ["The Created", 1, rename],
  people: ["Gods and Meddlers", 1, rename],
  chronicles: ["Chronicles", 14, ({ id }, text) => ["EditChronicle", { era: id, text }]],
};

/** Returns a function that refreshes the list. */
export function watchCorrections(live, order) {
  let editing = null;

  function edit(group, item) {
    editing = { group, item };
    $("editor-title").textContent = item.what ? `Rename ${item.text}` : item.about;
    $("editor-text").value = item.text;
    $("editor-text").rows = GROUPS[group][1];
    $("editor").showModal();
  }

  const search = oneAtATime(async () => {
    if ($("tab-correct").hidden) return fill($("correctable"));
    const found = await (await get("/find", { key: live.key, q: $("correct-search").value })).json();
    const row = (group, item) => {
      const label = { "aria-label": `Correct ${item.what ? item.text : item.about}`, onclick: () => edit(group, item) };
      return el(
        "li.row",
        el("span.words", el("span.clipped", item.text), el("small", item.about)),
        el("button", label, "Correct"),
      );
    };
    const panels = Object.entries(GROUPS)
      .filter(([group]) => found[group].length)
      .map(([group, [title]]) =>
        el(
          "section.panel",
          el("h2", title),
          el(
            "ul",
            found[group].map((item) => row(group, item)),
          ),
        ),
      );
    fill($("correctable"), panels.length ? panels : el("p.none", "Nothing holds those words."));
    // What was undone or forgotten meanwhile must neither stay in view nor be saved back.
    const same = (item) => ["id", "side", "what", "text"].every((key) => item[key] === editing.item[key]);
    if (editing && !editing.item.what && !found[editing.group].some(same)) $("editor").close();
  });

  $("editor-form").onsubmit = async (event) => {
    event.preventDefault();
    const { group, item } = editing;
    const text = $("editor-text").value.trim();
    const reply = text === item.text ? { tone: "done" } : await order(...GROUPS[group][2](item, text));
    if (reply && reply.tone !== "refused") $("editor").close();
    else $("editor-refusal").textContent = reply?.text ?? "No answer from the game. Try again.";
  };
  $("editor-text").onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || editing.group === "chronicles") return;
    event.preventDefault();
    $("editor-form").requestSubmit();
  };
  $("editor-cancel").onclick = () => $("editor").close();
  $("editor").onclose = () => {
    if ($("editor").open) return;
    editing = null;
    $("editor-title").textContent = $("editor-refusal").textContent = $("editor-text").value = "";
  };
  $("correct-search").oninput = search;
  live.on("entry world", search);
  return search;
}
