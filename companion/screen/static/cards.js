// The gods' cards on the table's screen.

import { $, el, godNotes } from "./dom.js";
import { fit } from "./fit.js";

const SIGNS = { "has acted": "✓", "has rolled": "✓", rests: "☾", "must rest": "☾", winner: "★", away: "○" };

function card(god, game) {
  const about = [god.portfolio && `${god.title} of ${god.portfolio}`, god.player].filter(Boolean).join(" · ");
  const { gains, burdens } = godNotes(god);
  return el(
    `li.card.${god.up ? "up" : ""}`,
    { "--god": god.colour, "data-standing": god.standing, "data-god": god.id },
    el("h2", el("span.medal", { "aria-hidden": "true" }, god.mark), el("span.name", god.name)),
    game.has_points && el("p.purse", el("b.points", String(god.points)), el("span.unseen", " points")),
    about && el("p.about", about),
    el(
      "p.standing",
      god.standing && el("b", `${god.up ? "▶" : (SIGNS[god.standing] ?? "●")} ${god.standing.replace(/^is (?!up)/, "")}`),
      gains.map((gain) => el("span.coming", gain)),
      burdens.length > 0 && el("span.burdens", burdens.join(", ")),
    ),
    game.has_shadows &&
      el(
        "p.meddlers",
        el("b", { title: "Meddlers" }, `◆ ${god.meddlers.length}`, el("span.unseen", " Meddlers:")),
        el("span", ` ${god.meddlers.join(", ") || "no Meddlers"}`),
      ),
  );
}

export function watchCards(live) {
  let drawn = [];
  let turn;
  live.on("gods game", ({ gods, game }) => {
    const seated = gods.filter((god) => god.standing !== "left");
    const shows = seated.map((god) => JSON.stringify([god, game.has_points, game.has_shadows]));
    const size = seated.length <= 4 ? "few" : seated.length <= 8 ? "many" : "crowd";
    if ($("gods").dataset.size !== size) $("gods").dataset.size = size;
    seated.forEach((god, n) => {
      if (n >= drawn.length) $("gods").append(card(god, game));
      else if (drawn[n] !== shows[n]) $("gods").children[n].replaceWith(card(god, game));
    });
    while ($("gods").children.length > seated.length) $("gods").lastChild.remove();
    // Within a turn the cards only ever shrink, so that they neither jump about nor cost a search for their size.
    fit($("gods"), 0.6, turn !== (turn = `${game.era} ${game.turn} ${game.phase} ${seated.length}`));
    drawn = shows;
  });
}
