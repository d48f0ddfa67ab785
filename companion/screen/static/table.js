// The table's screen.

import { watchCards } from "./cards.js";
import { $, counted, el, fill, listed, whenLine } from "./dom.js";
import { watchEar } from "./ear.js";
import { fit } from "./fit.js";
import { Live } from "./live.js";
import { watchLore } from "./lore.js";
import { watchMenu } from "./menu.js";
import { watchStage } from "./stage.js";
import { watchTalk } from "./talk.js";
import { watchWorld } from "./world.js";

const LONGEST_NAMES = 40; // characters; beyond this the header counts the gods, and their cards say which

function nowLine(game, gods) {
  const named = (standings) => {
    const names = gods.filter((god) => standings.includes(god.standing)).map((god) => god.name);
    return listed(names).length > LONGEST_NAMES ? counted(names.length, "god") : listed(names);
  };
  if (game.over) return named(["winner"]) ? `The game is over, won by ${named(["winner"])}` : "The game is over";
  if (game.phase !== "play") return "The era is ending";
  const up = gods.find((god) => god.up && god.name.length <= LONGEST_NAMES);
  if (up) return `${up.name} ${up.standing}`;
  if (named(["to act", "is up"])) return `Yet to act: ${named(["to act", "is up"])}`;
  return game.has_points && !gods.some((god) => god.up) ? "Every god has acted" : "";
}

function drawHeader({ game, gods }) {
  const lines = { title: game.world || "The World", when: whenLine(game), now: nowLine(game, gods) };
  for (const [id, text] of Object.entries(lines)) {
    if ($(id).textContent === text) continue;
    $(id).textContent = text;
    fit($(id === "title" ? "title" : "time"), 0.3);
  }
  if (game.world && document.title !== game.world) document.title = game.world;
}

function drawAside({ suggestions, vote, stage }) {
  const busy = stage && !stage.passing; // what is being played needs the room
  const tally = (word, names) => names.length > 0 && el("li", el("b", word), el("p", listed(names)));
  const latest = suggestions.filter(({ passage }) => passage === suggestions[0].passage);
  const earlier = suggestions.length - latest.length;
  const suggestion = ({ award, points, quote }) => el("li", el("b", `${points} for ${award}`), quote && el("q", quote));
  if (vote) {
    const tallies = [tally("Yes: ", vote.ayes), tally("No: ", vote.noes), tally("Yet to vote: ", vote.waiting)];
    fill($("aside"), el("h2", "A vote: ", el("span.motion", vote.motion)), el("ul.tallies", tallies));
  } else if (latest.length && !busy) {
    const more = earlier > 0 && el("small", ` and ${earlier} for earlier myths`);
    fill($("aside"), el("h2", `Suggested for ${latest[0].name}`, more), el("ul", latest.map(suggestion)));
  } else if ($("aside").hidden) return;
  else fill($("aside"));
  $("aside").hidden = !$("aside").firstChild;
  fit($("aside"), 0.6);
}

const live = new Live();
const lookUp = watchLore(live, $("lore"));
const openLore = (name) => {
  $("lore-dialog").showModal();
  lookUp(name);
  if (!name) $("lore-search").focus();
};
$("open-lore").onclick = () => openLore("");
$("close-lore").onclick = () => $("lore-dialog").close();
live.on("game gods", drawHeader);
live.on("suggestions vote stage", drawAside);
live.on("connection", () => ($("lost").hidden = live.connected));
live.on("refusal", () => ($("lost").textContent = "Another game is played here now. Open the address that it printed."));
watchCards(live);
watchStage(live, watchTalk(live));
watchWorld(live, openLore);
watchEar(live);
watchMenu();
