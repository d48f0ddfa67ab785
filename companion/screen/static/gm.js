// The GM's page. Every button posts the same order that speech would make.

import { watchCorrections } from "./corrections.js";
import { $, capital, counted, el, fill, godNotes, listed, whenLine } from "./dom.js";
import { watchEditor } from "./editor.js";
import { watchHistory } from "./history.js";
import { Live } from "./live.js";
import { watchLore } from "./lore.js";
import { orders } from "./orders.js";
import { watchReplies, watchStatus } from "./replies.js";
import { watchSuggestions } from "./suggestions.js";
import { watchTicking } from "./ticking.js";
import { watchWaiting } from "./waiting.js";
import { watchWorld } from "./world.js";

const live = new Live();
const { order, post } = orders(live, watchReplies(live));
const button = (label, type, fields) => el("button", { onclick: () => order(type, fields) }, label);

function drawGame({ game, ear }) {
  $("title").textContent = game.world || "The GM’s page";
  $("when").textContent = whenLine(game) + (game.over ? " · The game is over" : "");
  $("listen").hidden = ear !== "open" && ear !== "stopped";
  $("listen").textContent = ear === "open" ? "Stop listening" : "Start listening";
  document.querySelector('[data-tab="prices"]').hidden = !game.has_points;
  const playing = !game.over && game.phase === "play";
  fill(
    $("moves"),
    playing && game.has_points && button("End the turn", "EndTurn"),
    !game.over && game.phase === "era telling" && button("Begin the next era", "BeginEra"),
  );
}

function drawGods({ gods, game }) {
  const row = (god) => {
    const { gains, burdens } = godNotes(god);
    const notes = [god.standing, ...gains, ...burdens, game.has_shadows && counted(god.meddlers.length, "Meddler")];
    return el(
      "li.row",
      { "--god": god.colour },
      el("span.medal", { "aria-hidden": "true" }, god.mark),
      el("span.words", el("b", god.name), el("small", notes.filter(Boolean).join(" · "))),
      game.has_points && el("span.amount", String(god.points)),
    );
  };
  fill($("gods"), gods.map(row));
}

/** Every voter keeps its row, so that none moves under the finger. */
function drawVote({ vote, gods }) {
  $("vote").hidden = !vote;
  if (!vote) return fill($("vote"));
  const voter = ({ id, name }) => {
    const choice = (word, side) => {
      const cast = vote[side].includes(name);
      const onclick = () => cast || order("CastVotes", { [side]: [id] });
      return el(
        "button",
        { "aria-label": `${name} votes ${word}`, "aria-pressed": String(cast), onclick },
        capital(word),
      );
    };
    return el("li.row", el("span.words", name), el("div.buttons", choice("yes", "ayes"), choice("no", "noes")));
  };
  const voters = gods.filter(({ name }) => [vote.ayes, vote.noes, vote.waiting].flat().includes(name));
  fill(
    $("vote"),
    el("div.top", el("h2", "A vote"), button("Close the vote", "CloseVote")),
    el("p.wish", vote.motion),
    el("ul", voters.map(voter)),
    el("p.note", `Yes: ${listed(vote.ayes) || "nobody"}. No: ${listed(vote.noes) || "nobody"}.`),
  );
}

function drawOutcomes({ outcomes }) {
  $("outcomes").hidden = !outcomes.length;
  const row = ({ name, goal }) => el("li.row", el("span.words", el("q.wish", goal), el("small", name)));
  fill($("outcomes"), el("h2", "What your telling must hold"), el("ul", outcomes.map(row)));
}

function drawUntouched({ untouched: { names, count } }) {
  $("untouched").hidden = !count;
  const more = count > names.length ? [`${count - names.length} older things`] : [];
  fill(
    $("untouched"),
    el("h2", "Untouched by the era’s rolls"),
    el("p.note", "Your telling may destroy any of these."),
    el("p", listed([...names, ...more])),
  );
}

function drawPrices({ prices }) {
  const row = ({ name, span, needs, limits, guidance }) =>
    el(
      "details",
      el("summary", el("span.words", capital(name), needs && el("small", `needs a ${needs}`)), el("span.amount", span)),
      el("p", limits),
      guidance && el("p.note", guidance),
    );
  fill(
    $("tab-prices"),
    el("section.panel", el("h2", "Prices"), prices.kinds.map(row)),
    el("section.panel", el("h2", "Awards"), prices.awards.map(row)),
  );
}

/** A refused line stays, to be mended. */
async function sendLine(send) {
  const text = $("line").value;
  const replies = text.trim() && (await send(text));
  if (replies && replies.at(-1)?.tone !== "refused" && $("line").value === text) $("line").value = "";
}

function openTab(name, query) {
  for (const tab of document.querySelectorAll("[data-tab]")) {
    tab.ariaCurrent = tab.dataset.tab === name ? "page" : null;
    $(`tab-${tab.dataset.tab}`).hidden = !tab.ariaCurrent;
  }
  document.querySelector("main").scrollTop = 0;
  refresh[name]?.(query);
}

let opened = {};

/** Shows a vote or roll that has just opened, whichever tab was up. */
function bringIntoView({ vote, roll }, first) {
  const before = opened;
  opened = { vote: vote?.motion, roll: roll?.id };
  const fresh = ["vote", "roll"].find((panel) => opened[panel] !== undefined && opened[panel] !== before[panel]);
  if (!fresh || first) return;
  if ($("tab-now").hidden) openTab("now");
  $(fresh).scrollIntoView({ block: "nearest" });
}

const edit = watchEditor(live, order);
const refresh = {
  now: watchTicking(live, order),
  history: watchHistory(live, order, edit),
  correct: watchCorrections(live, order, edit),
  lore: watchLore(live, $("tab-lore")),
};
watchWorld(live, (name) => openTab("lore", name), order);
watchSuggestions(live, order);
watchWaiting(live, order, post);
watchStatus(live, order);
live.on("game ear", drawGame);
live.on("gods", drawGods);
live.on("passage", ({ passage }) => ($("add-words").hidden = !passage));
live.on("vote", drawVote);
live.on("vote roll", bringIntoView);
live.on("outcomes", drawOutcomes);
live.on("untouched", drawUntouched);
live.on("prices", drawPrices);
live.on("connection", () => {
  if (live.connected || !$("lost").textContent) {
    $("lost").textContent = live.connected ? "" : "The game is out of reach. This page will catch up when it is back.";
  }
});
live.on("refusal", () => ($("lost").textContent = "This key is not this game’s. Open the address that it printed."));

for (const tab of document.querySelectorAll("[data-tab]")) tab.onclick = () => openTab(tab.dataset.tab);
$("listen").onclick = () => order("Listen", { on: live.view.ear !== "open" });
$("add-words").onclick = () => sendLine((text) => post("/order", { type: "Dictate", text }));
$("command").onsubmit = (event) => {
  event.preventDefault();
  sendLine((text) => post("/type", { text }));
};
