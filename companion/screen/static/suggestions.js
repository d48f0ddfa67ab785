// The advisor's suggestions, each to accept, change or dismiss.

import { $, capital, counted, el } from "./dom.js";
import { cardsOfASort } from "./waiting.js";

export function watchSuggestions(live, order) {
  const show = cardsOfASort();

  function card({ passage, god, award, points, quote, deity, name, turn, source }) {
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
      "form.waiting.suggestion",
      { onsubmit, oninput: reckon, "data-award": award },
      el(
        "h3",
        { "--god": live.view.gods[god].colour },
        `${name}’s myth`,
        el("small", `turn ${turn} · ${source === "llm" ? "by the LLM" : "without an LLM"}`),
      ),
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
    return form;
  }

  live.on("suggestions", ({ suggestions }) => {
    const wanted = suggestions.map((suggestion) => [
      `${suggestion.passage} ${suggestion.award}`,
      { key: JSON.stringify({ ...suggestion, replaces: 0, objection: "" }), make: () => card(suggestion) },
    ]);
    show(new Map(wanted));
    for (const form of document.querySelectorAll(".suggestion")) form.dispatchEvent(new Event("input"));
  });
  live.on("shown game", ({ shown, game }) => {
    $("show").ariaPressed = shown;
    $("show").hidden = !game.has_gm || !game.has_points;
  });
  live.on("tokens", ({ tokens }) => ($("tokens").textContent = tokens ? `${counted(tokens, "LLM token")} used` : ""));
  $("show").onclick = () => order("ShowSuggestions", { shown: !live.view.shown });
}
