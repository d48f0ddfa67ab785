// The advisor's suggestions, each to accept, change or dismiss.

import { $, capital, counted, el, fill } from "./dom.js";

export function watchSuggestions(live, order) {
  let cards = new Map(); // kept between updates, so that an amount being changed is not lost

  function card({ passage, god, award, points, quote, deity }) {
    const { least, most, span, guidance, costs } = live.view.prices.awards.find((priced) => priced.name === award);
    const amount = el("input", { type: "number", min: least, max: most, value: points, required: true });
    amount.ariaLabel = `Points for ${award}`;
    const cost = el("p.cost", { role: "status" });
    const reckon = () => {
      const { replaces, objection } = live.view.suggestions.find((s) => s.passage === passage && s.award === award);
      const lines = [costs[amount.value], replaces && `It replaces the ${replaces} already given.`, objection];
      cost.textContent = lines.filter(Boolean).join(" ") || "It costs nothing.";
      cost.classList.toggle("none", !lines.some(Boolean));
    };
    const step = (sign, word, by) => {
      const onclick = () => {
        amount.value = Math.min(most, Math.max(least, Number(amount.value) + by));
        reckon();
      };
      return el("button", { type: "button", "aria-label": `${word} points for ${award}`, onclick }, sign);
    };
    const onsubmit = (event) => {
      event.preventDefault();
      order("Accept", { passage, god, award, points: Number(amount.value) });
    };
    const form = el(
      "form.suggestion",
      { onsubmit, oninput: reckon, "data-award": award },
      el(
        "div.top",
        el("h4.words", capital(award), deity && ` called ${deity}`, el("small", `${span} points`)),
        el("div.stepper", step("−", "Fewer", -1), amount, step("+", "More", 1)),
      ),
      quote && el("q", quote),
      el("p.note", guidance),
      cost,
      el(
        "div.buttons",
        el("button", { type: "button", onclick: () => order("Dismiss", { passage, god, award }) }, "Dismiss"),
        el("button.main", "Accept"),
      ),
    );
    return { form, reckon };
  }

  live.on("suggestions", ({ suggestions, gods }) => {
    const kept = cards;
    const myths = new Map();
    cards = new Map();
    for (const suggestion of suggestions) {
      const key = JSON.stringify({ ...suggestion, name: "", replaces: 0, objection: "" });
      cards.set(key, kept.get(key) ?? card(suggestion));
      if (!myths.has(suggestion.passage)) {
        const { name, god, turn, source } = suggestion;
        const about = el("small", `turn ${turn} · ${source === "llm" ? "by the LLM" : "without an LLM"}`);
        myths.set(suggestion.passage, [el("h3", { "--god": gods[god].colour }, `${name}’s myth`, about)]);
      }
      cards.get(key).reckon();
      myths.get(suggestion.passage).push(cards.get(key).form);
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
