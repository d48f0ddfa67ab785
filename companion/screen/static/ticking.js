// The open roll on the GM's page, with the Created to tick for either side.

import { $, el, fill, get, listed, oneAtATime } from "./dom.js";
import { meddled, sum, verdict } from "./roll.js";

/** Returns a function that refreshes the list. */
export function watchTicking(live, order) {
  let created = [];
  const act = (label, type, kind = "") => el(`button.${kind}`, { onclick: () => order(type) }, label);

  function drawList() {
    const { roll } = live.view;
    if (!roll) return fill($("created"));
    const helpers = roll.sides.flatMap(({ side, helpers }) => helpers.map((helper) => ({ ...helper, side })));
    const unlisted = helpers.filter(({ id }) => !created.some((thing) => thing.id === id));
    const row = ({ id, text, about }) => {
      const tick = (side, label) => {
        const ticked = helpers.some((helper) => helper.id === id && helper.side === side);
        const onclick = () => order("Help", { things: [id], side: ticked ? null : side });
        const names = { id: `tick-${id}-${side}`, "aria-label": `${text} helps the ${side}` };
        return el("button", { ...names, "aria-pressed": String(ticked), onclick }, label);
      };
      const ticks = el("div.buttons", tick("god", "God"), tick("shadow", "Shadow"));
      return el("li.row", el("span.words", text, el("small", about)), ticks);
    };
    const things = [...created, ...unlisted.map(({ id, name }) => ({ id, text: name, about: "in this roll" }))];
    const focused = document.activeElement?.id;
    fill($("created"), things.length ? things.map(row) : el("li.none", "Nothing of the kind stands."));
    if (focused?.startsWith("tick-")) $(focused)?.focus({ preventScroll: true });
  }

  const search = oneAtATime(async () => {
    if (!$("ticking").offsetParent) return;
    ({ created } = await (await get("/find", { q: $("created-search").value })).json());
    drawList();
  });

  live.on("roll", ({ roll }) => {
    $("roll").hidden = !roll;
    if (!roll) {
      created = [];
      $("created-search").value = "";
      fill($("roll-top"));
      return drawList();
    }
    const party = ({ side, name, goal, face, helpers, meddlings }) =>
      el(
        "div.row",
        el(
          "div.words",
          el("p.wish", el("strong", `${name} wants `), goal ?? el("span.none", "… not said yet")),
          roll.fallen && helpers.length > 0 && el("small", `Helped by ${listed(helpers.map(({ name }) => name))}`),
          meddlings.map((meddling) => el("small.meddling", `↻ ${meddled(meddling)}`)),
        ),
        el(
          `span.face.${roll.winner === side ? "won" : ""}`,
          { role: "img", "aria-label": `${side} die: ${face ?? "not thrown"}` },
          String(face ?? "?"),
        ),
      );
    const hands = roll.can_meddle.map(({ name, meddlers }) => `${name} (${meddlers.join(", ")})`);
    const stated = roll.sides.every((side) => side.goal);
    $("ticking").hidden = roll.fallen;
    fill(
      $("roll-top"),
      el("h2", roll.title),
      roll.sides.map(party),
      el("p.result", `${sum(roll)}${roll.capped ? " (capped)" : ""}. ${verdict(roll)}.`),
      el(
        "div.buttons",
        act("Cancel the roll", "CancelRoll"),
        roll.winner ? act("Settle", "SettleRoll", "main") : stated && act("Roll", "Throw", "main"),
      ),
      roll.fallen && el("p.note.meddle", hands.length ? `Can still meddle: ${listed(hands)}.` : "Nobody can meddle."),
    );
    drawList();
  });
  live.on("roll world", search);
  $("created-search").oninput = search;
  return search;
}
