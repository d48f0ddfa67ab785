// What waits for the GM, in the order of its coming: a new card goes last, so that it moves no other.

import { $, capital, el, get, oneAtATime } from "./dom.js";

/**
 * Gives `show(wanted)`, for one sort of card. `wanted` maps each card's place to `{ key, make }`.
 * A card is kept while its key holds, with whatever was typed or ticked in it, and is otherwise made anew in its place.
 */
export function cardsOfASort() {
  const shown = new Map();
  return (wanted) => {
    for (const [place, { node }] of shown) {
      if (wanted.has(place)) continue;
      node.remove();
      shown.delete(place);
    }
    for (const [place, { key, make }] of wanted) {
      const old = shown.get(place);
      if (old?.key === key) continue;
      shown.set(place, { key, node: make() });
      if (old) old.node.replaceWith(shown.get(place).node);
      else $("cards").append(shown.get(place).node);
    }
  };
}

const submitted = (act) => (event) => {
  event.preventDefault();
  act();
};

/** Shows the facts that stories offer, and the commands that were not understood. */
export function watchWaiting(live, order, post) {
  const [showOffers, showUnheard] = [cardsOfASort(), cardsOfASort()];

  function offerCard({ source, title, facts }) {
    const ticks = facts.map((fact) => el("input", { type: "checkbox", value: fact, checked: true }));
    const take = () => {
      const ticked = ticks.filter((tick) => tick.checked).map((tick) => tick.value);
      order("TakeFacts", ticked.length ? { source, ticked } : { source, declined: true });
    };
    return el(
      "form.waiting.offer",
      { onsubmit: submitted(take) },
      el("h3", `From ${title}`),
      ticks.map((tick) => el("label.tick", tick, capital(tick.value))),
      el(
        "div.buttons",
        el("button", { type: "button", onclick: () => order("TakeFacts", { source, declined: true }) }, "Leave out"),
        el("button.main", "Add to the lore"),
      ),
    );
  }

  function unheardCard({ n, heard, guess }) {
    const line = el("textarea", { rows: 2, required: true, "aria-label": "The command that was meant" }, guess || heard);
    const refusal = el("p.refusal", { role: "status" });
    const dismiss = () => post("/dismiss", { n }).then(refresh);
    const send = async () => {
      const reply = (await post("/type", { text: line.value }))?.at(-1);
      if (reply?.tone === "refused") refusal.textContent = reply.text;
      else if (reply) await dismiss();
    };
    const form = el(
      "form.waiting.unheard",
      { onsubmit: submitted(send) },
      el("h3", "Not understood"),
      guess && el("q", heard),
      line,
      refusal,
      el("div.buttons", el("button", { type: "button", onclick: dismiss }, "Dismiss"), el("button.main", "Play it")),
    );
    line.onkeydown = (event) => event.key === "Enter" && !event.isComposing && submitted(send)(event);
    return form;
  }

  const refresh = oneAtATime(async () => {
    const { offers, unheard } = await (await get("/names")).json();
    const wanted = (items, place, card) =>
      new Map(items.map((item) => [place(item), { key: JSON.stringify(item), make: () => card(item) }]));
    showOffers(wanted(offers, ({ source }) => source.join(), offerCard));
    showUnheard(wanted(unheard, ({ n }) => n, unheardCard));
  });

  live.on("entry talk", refresh);
}
