// The GM's page. Every button posts the same order that speech would make.

import { watchCorrections } from "./corrections.js";
import { $, capital, counted, el, fill, listed, toneSign, whenLine } from "./dom.js";
import { Live } from "./live.js";
import { watchLore } from "./lore.js";
import { watchSuggestions } from "./suggestions.js";
import { watchTicking } from "./ticking.js";

const live = new Live(new URLSearchParams(location.search).get("key") ?? "");
const unanswered = new Set();

const replyLine = ({ tone, text }) => el("p.reply", { "data-tone": tone }, toneSign(tone), el("span", text));

/** Gives the replies, or nothing if it did not get through. A second tap before the answer is not sent. */
async function post(path, content) {
  const body = JSON.stringify(content);
  if (unanswered.has(body)) return null;
  unanswered.add(body);
  try {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };
    const signal = AbortSignal.timeout(35_000);
    const response = await fetch(`${path}?${new URLSearchParams({ key: live.key })}`, { ...request, signal });
    if (response.ok) return (await response.json()).replies;
    fill($("replies"), replyLine({ tone: "refused", text: await response.text() }));
  } catch {
    fill(
      $("replies"),
      replyLine({ tone: "refused", text: "No answer from the game. See the history, then try again." }),
    );
  } finally {
    unanswered.delete(body);
  }
  return null;
}

const order = async (type, fields = {}) => (await post("/order", { type, ...fields }))?.[0];
const button = (label, type, fields) => el("button", { onclick: () => order(type, fields) }, label);

function drawGame({ game, ear }) {
  $("title").textContent = game.world || "The GM’s page";
  $("when").textContent = whenLine(game) + (game.over ? " · The game is over" : "");
  $("listen").hidden = ear !== "open" && ear !== "stopped";
  $("listen").textContent = ear === "open" ? "Stop listening" : "Start listening";
  $("advice").hidden = !game.has_points;
  const playing = !game.over && game.phase === "play";
  fill(
    $("moves"),
    playing && game.has_points && button("End the turn", "EndTurn"),
    !game.over && game.phase === "era telling" && button("Begin the next era", "BeginEra"),
  );
}

function drawGods({ gods, game }) {
  const row = (god) => {
    const notes = [
      god.standing,
      god.rests_owed > 0 && `${counted(god.rests_owed, "rest")} owed`,
      god.penalty > 0 && `penalty ${god.penalty}`,
      game.has_shadows && counted(god.meddlers.length, "Meddler"),
    ];
    return el(
      "li.row",
      { "--god": god.colour },
      el("span.medal", { "aria-hidden": "true" }, god.mark),
      el("span.words", el("b", god.name), el("small", notes.filter(Boolean).join(" · "))),
      game.has_points && el("span.amount", god.coming > 0 && el("small", `+${god.coming} coming `), String(god.points)),
    );
  };
  fill($("gods"), gods.map(row));
}

function drawTalk({ talk }) {
  const last = talk.replies.at(-1);
  const asked = talk.question && !last?.text.includes(talk.question) && { tone: "question", text: talk.question };
  fill($("replies"), [last, asked].filter(Boolean).map(replyLine));
}

function drawVote({ vote, gods }) {
  $("vote").hidden = !vote;
  if (!vote) return fill($("vote"));
  const voter = ({ id, name }) =>
    el(
      "li.row",
      el("span.words", name),
      el("div.buttons", button("Yes", "CastVotes", { ayes: [id] }), button("No", "CastVotes", { noes: [id] })),
    );
  fill(
    $("vote"),
    el("div.top", el("h2", "A vote"), button("Close the vote", "CloseVote")),
    el("p", vote.motion),
    el("p.note", `Yes: ${listed(vote.ayes) || "nobody"}. No: ${listed(vote.noes) || "nobody"}.`),
    el("ul", gods.filter((god) => vote.waiting.includes(god.name)).map(voter)),
  );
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

function drawHistory({ history, game }) {
  $("undo").disabled = !history.lines.length;
  $("redo").disabled = !history.can_redo;
  const line = ({ text, era, turn }, n) => {
    const when = `Era ${era}${game.has_points ? `, turn ${turn}` : ""}`;
    return el("li.row", el("span.words", text, el("small", n ? when : `${when} · Undo takes this back`)));
  };
  fill(
    $("history"),
    history.lines.length ? history.lines.map(line) : el("li.none", "Nothing has been played yet."),
    history.earlier > 0 && el("li.note", `and ${counted(history.earlier, "earlier step")}`),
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

const refresh = {
  now: watchTicking(live, order),
  correct: watchCorrections(live, order),
  lore: watchLore(live, $("tab-lore")),
};
watchSuggestions(live, order);
live.on("game ear", drawGame);
live.on("gods", drawGods);
live.on("talk", drawTalk);
live.on("vote", drawVote);
live.on("untouched", drawUntouched);
live.on("history", drawHistory);
live.on("prices", drawPrices);
live.on("connection", () => {
  if (live.connected || !$("lost").textContent) {
    $("lost").textContent = live.connected ? "" : "The game is out of reach. This page will catch up when it is back.";
  }
});
live.on("refusal", () => ($("lost").textContent = "This key is not this game’s. Open the address that it printed."));

for (const tab of document.querySelectorAll("[data-tab]")) {
  tab.onclick = () => {
    for (const other of document.querySelectorAll("[data-tab]")) {
      other.ariaCurrent = other === tab ? "page" : null;
      $(`tab-${other.dataset.tab}`).hidden = other !== tab;
    }
    document.querySelector("main").scrollTop = 0;
    refresh[tab.dataset.tab]?.();
  };
}
$("undo").onclick = () => order("Undo");
$("redo").onclick = () => order("Redo");
$("listen").onclick = () => order("Listen", { on: live.view.ear !== "open" });
$("command").onsubmit = async (event) => {
  event.preventDefault();
  const text = $("line").value;
  const replies = text.trim() && (await post("/type", { text }));
  // A refused line stays, to be mended.
  if (replies && replies.at(-1)?.tone !== "refused" && $("line").value === text) $("line").value = "";
};
