// The advisor's suggestions, each to accept, change or dismiss.

import { $, capital, counted, el, fill } from "./dom.js";

export function watchSuggestions(live, order) {
  let cards = new Map(); // kept between updates, so that an amount being changed is not lost

  function card({ passage, god, award, points, quote, deity }) {
    const { least, most, span, guidance } = live.view.prices.awards.find((priced) => priced.name === award);
    const amount = el("input", { type: "number", min: least, max: most, value: points, required: true });
    amount.ariaLabel = `Points for ${award}`;
    const step = (sign, word, by) => {
      const onclick = () => (amount.value = Math.min(most, Math.max(least, Number(amount.value) + by)));
      return el("button", { type: "button", "aria-label": `${word} points for ${award}`, onclick }, sign);
    };
    const onsubmit = (event) => {
      event.preventDefault();
      order("Accept", { passage, god, award, points: Number(amount.value) });
    };
    return el(
      "form.suggestion",
      { onsubmit, "data-award": award },
      el("h4", capital(award), deity && ` called ${deity}`, el("small", `${span} points`)),
      quote && el("q", quote),
      el("p.note", guidance),
      el(
        "div.top",
        el("div.stepper", step("−", "Fewer", -1), amount, step("+", "More", 1)),
        el(
          "div.buttons",
          el("button", { type: "button", onclick: () => order("Dismiss", { passage, god, award }) }, "Dismiss"),
          el("button.main", "Accept"),
        ),
      ),
    );
  }

  live.on("suggestions", ({ suggestions, gods }) => {
    const kept = cards;
    const myths = new Map();
    cards = new Map();
    for (const suggestion of suggestions) {
      const key = JSON.stringify(suggestion);
      cards.set(key, kept.get(key) ?? card(suggestion));
      if (!myths.has(suggestion.passage)) {
        const { name, god, turn, source } = suggestion;
        const about = el("small", `turn ${turn} · ${source === "llm" ? "by the LLM" : "without an LLM"}`);
        myths.set(suggestion.passage, [el("h3", { "--god": gods[god].colour }, `${name}’s myth`, about)]);
      }
      myths.get(suggestion.passage).push(cards.get(key));
    }
    fill($("suggestions"), myths.size ? [...myths.values()] : el("p.none", "They appear here when a myth is done."));
  });
  live.on("shown game", ({ shown, game }) => {
    $("show").ariaPressed = shown;
    $("show").hidden = !game.has_gm;
  });
  live.on("tokens", ({ tokens }) => ($("tokens").textContent = tokens ? `${counted(tokens, "LLM token")} used` : ""));
  $("show").onclick = () => order("ShowSuggestions", { shown: !live.view.shown });
}
