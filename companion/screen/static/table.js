// The table's screen.

import { $, capital, counted, el, fill, fit, listed, remembered, toneSign, whenLine } from "./dom.js";
import { watchEar } from "./ear.js";
import { Live } from "./live.js";
import { watchLore } from "./lore.js";
import { watchStage } from "./stage.js";
import { watchWorld } from "./world.js";

const STANDINGS = { "to act": "●", "has acted": "✓", rests: "☾", "must rest": "☾", winner: "★", away: "○", left: "○" };

/** The key comes after the "#", and is taken out of an address bar that the whole room can see. */
function takeKey() {
  const given = new URLSearchParams(location.hash.slice(1)).get("key");
  history.replaceState(null, "", "/");
  return remembered("key", given ?? undefined, "sessionStorage") ?? "";
}

function drawGame({ game }) {
  document.title = game.world || "Table Companion";
  $("title").textContent = game.world || "The World";
  $("when").textContent = whenLine(game);
  let now = "";
  if (game.over) {
    const winners = `${listed(game.winners)} ${game.winners.length > 1 ? "share the win" : "wins"}`;
    now = game.winners.length ? `The game is over: ${winners}` : "The game is over";
  } else if (game.phase !== "play") now = "The era is ending";
  else if (game.yet_to_act.length > 3) now = `${game.yet_to_act.length} gods have yet to act`;
  else if (game.yet_to_act.length) now = `Yet to act: ${listed(game.yet_to_act)}`;
  else if (game.has_points) now = "Every god has acted";
  $("now").textContent = now;
}

function godCard(god, game) {
  const notes = [
    god.speaking && "speaking",
    god.rests_owed > 0 && `${counted(god.rests_owed, "rest")} owed`,
    god.penalty > 0 && `penalty ${god.penalty}`,
    god.reward > 0 && counted(god.reward, "reward"),
  ].filter(Boolean);
  const about = [god.portfolio && `god of ${god.portfolio}`, god.player].filter(Boolean).join(" · ");
  const shows = JSON.stringify([god, game.has_points, game.has_shadows]); // an unchanged card is left alone
  return el(
    "li.card",
    { "--god": god.colour, "data-standing": god.standing, "data-god": god.id, "data-shows": shows },
    el("h2", el("span.medal", { "aria-hidden": "true" }, god.mark), el("span.name", { title: god.name }, god.name)),
    about && el("p.about", about),
    game.has_points &&
      el(
        "p.purse",
        el("b.points", { "--digits": String(god.points).length }, String(god.points)),
        el("span.unseen", " points "),
        god.coming > 0 && el("span.coming", el("b", `+${god.coming}`), " coming"),
      ),
    el(
      "p.standing",
      god.standing && el("b", `${STANDINGS[god.standing]} ${god.standing}`),
      notes.length > 0 && el("span", notes.join(", ")),
    ),
    game.has_shadows &&
      el(
        "p.meddlers",
        el("b", { title: "Meddlers" }, `◆ ${god.meddlers.length}`, el("span.unseen", " Meddlers:")),
        ` ${god.meddlers.join(", ") || "no Meddlers"}`,
      ),
  );
}

function drawGods({ gods, game }) {
  const seated = gods.filter((god) => god.standing !== "left");
  $("gods").dataset.size = seated.length <= 4 ? "few" : seated.length <= 8 ? "many" : "crowd";
  seated.forEach((god, n) => {
    const [card, old] = [godCard(god, game), $("gods").children[n]];
    if (!old) $("gods").append(card);
    else if (old.dataset.shows !== card.dataset.shows) old.replaceWith(card);
  });
  while ($("gods").children.length > seated.length) $("gods").lastChild.remove();
}

function drawTalk({ talk, game }) {
  const last = talk.replies.at(-1);
  const answer = talk.replies.findLast((reply) => reply.tone !== "notice") ?? last;
  const lines = [answer, last !== answer && last].filter(Boolean);
  if (talk.question && !lines.some((line) => line.text.includes(talk.question))) {
    lines.push({ tone: "question", text: talk.question });
  }
  $("heard").textContent = answer?.heard ? `“${answer.heard}”` : "";
  const waiting = el("p.reply.none", `Begin a command with “${game.wake_word}”. Other talk is not kept.`);
  const replies = lines.map(({ tone, text }) => el("p.reply", { "data-tone": tone }, toneSign(tone), el("span", text)));
  if ($("replies").textContent !== replies.map((reply) => reply.textContent).join("") || !lines.length) {
    fill($("replies"), lines.length ? replies : waiting);
  }
  $("talk").classList.toggle("long", lines.reduce((length, line) => length + line.text.length, 0) > 260);
  fill(
    $("hints"),
    talk.hints.map((hint) => el("li", hint)),
  );
}

/** Once, after all the parts of an update are drawn, as each measurement lays the page out. */
function refit() {
  for (const name of $("gods").querySelectorAll(".name")) fit(name, 0.65);
  fit($("replies"), 0.6);
  fit($("hints"), 0.7);
  fit($("aside"), 0.7);
}

function drawAside({ suggestions, vote, outcomes, game, stage }) {
  const rolling = stage?.what === "roll" && !stage.settled; // a roll needs the whole width
  const tally = (word, names) => names.length > 0 && el("p", el("b", `${word}: `), listed(names));
  const suggestion = ({ name, award, points, quote }) =>
    el("li", el("b", `${name}: ${points} for ${award}`), quote && el("q", quote));
  const outcome = ({ name, goal }) => el("li", el("b", capital(name)), el("q", goal));
  fill(
    $("aside"),
    vote && [
      el("h2", "A vote"),
      el("p.motion", vote.motion),
      [tally("Yes", vote.ayes), tally("No", vote.noes), tally("Yet to vote", vote.waiting)],
    ],
    outcomes.length > 0 && [el("h2", `How era ${game.era} ends`), el("ul", outcomes.map(outcome))],
    suggestions.length > 0 && !rolling && [el("h2", "Suggested awards"), el("ul", suggestions.map(suggestion))],
  );
  $("aside").hidden = !$("aside").firstChild;
}

/** Nobody touches this screen all evening, so it asks not to be put to sleep. */
function stayAwake() {
  if (!document.hidden) navigator.wakeLock?.request("screen").catch(() => {});
}

const live = new Live(takeKey());
const lookUp = watchLore(live, $("lore"));
const openLore = (name) => {
  $("lore-dialog").showModal();
  lookUp(name);
  if (!name) $("lore-search").focus();
};
$("open-lore").onclick = () => openLore("");
$("enlarge").onclick = () => ($("enlarge").ariaPressed = document.body.classList.toggle("whole-world"));
$("close-lore").onclick = () => $("lore-dialog").close();
live.on("game", drawGame);
live.on("gods game", drawGods);
live.on("talk", drawTalk);
live.on("suggestions vote outcomes stage", drawAside);
live.on("connection", () => ($("lost").hidden = live.connected));
watchStage(live);
live.on("game gods talk suggestions vote outcomes stage", refit);
watchWorld(live, openLore);
watchEar(live);
addEventListener("resize", refit);
addEventListener("hashchange", () => location.reload()); // a new key, opened in this tab
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
