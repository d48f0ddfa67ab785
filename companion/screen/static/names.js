// The new names in myths and tellings, each to be made an entry if the GM wants it.

import { $, el, fill, get, oneAtATime } from "./dom.js";

/** Returns a function that refreshes the list. */
export function watchNames(live, order) {
  let rows = new Map(); // kept between updates, so that a kind being chosen is not lost

  function row({ entry, sentence, kinds }) {
    const options = kinds.map((kind) => el("option", { selected: kind === entry.entry }, kind));
    const kind = el("select", { "aria-label": `What ${entry.name} is` }, options);
    const chosen = () => (kind.value === entry.entry ? entry : { ...entry, entry: kind.value, noun: "" });
    const onclick = () => order("Enter", { entries: [chosen()] });
    return el(
      "li.row",
      el("span.words", el("b", entry.name)),
      el("div.buttons", kind, el("button", { "aria-label": `Add ${entry.name}`, onclick }, "Add")),
      el("q.note.clipped", sentence),
    );
  }

  const refresh = oneAtATime(async () => {
    const offers = $("tab-now").hidden ? [] : await (await get("/names")).json();
    const keys = offers.map((offer) => JSON.stringify(offer));
    if (keys.join() === [...rows.keys()].join()) return;
    rows = new Map(keys.map((key, n) => [key, rows.get(key) ?? row(offers[n])]));
    const onclick = () => order("DismissNames", { passages: [...new Set(offers.map((offer) => offer.passage))] });
    $("names").hidden = !rows.size;
    fill(
      $("names"),
      el("div.top", el("h2", "New names"), el("button", { onclick }, "Leave these out")),
      el("ul", [...rows.values()]),
    );
  });

  live.on("entry talk", refresh);
  return refresh;
}
