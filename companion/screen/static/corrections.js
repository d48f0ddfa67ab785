// The Correct tab: every secret, name, goal, myth and chronicle, and a chronicle's facts and other versions.

import { $, counted, el, fill, get, oneAtATime } from "./dom.js";

const GROUPS = {
  secrets: "Secrets",
  chronicles: "Chronicles",
  passages: "Myths and notes",
  goals: "Goals",
  things: "The Created and their history",
  people: "Gods and Meddlers",
};
const WRITERS = { llm: "by the LLM", plain: "without an LLM", you: "edited by you" };

/** Returns a function that refreshes the list. */
export function watchCorrections(live, order, edit) {
  const unfolded = new Set();

  /** It stays as the GM left it when the list is drawn again. */
  function fold(key, label, content) {
    const ontoggle = ({ target }) => (target.open ? unfolded.add(key) : unfolded.delete(key));
    return el("details", { open: unfolded.has(key), ontoggle }, el("summary", el("span.words", label)), content);
  }

  function versions({ id: era, stale, versions, paragraphs, doubts }) {
    const version = ({ version, title, text, by }) => {
      const onclick = () => order("RewriteChronicle", { era, restore: true, version });
      return el(
        "li.row",
        el("span.words", el("span.clipped", text), el("small", `Version ${version}, ${WRITERS[by]}: ${title}`)),
        el("button", { "aria-label": `Restore version ${version} of era ${era}`, onclick }, "Restore"),
      );
    };
    const grounds = ({ text, facts }) => {
      const items = facts.map((fact) => el("li", fact));
      return el("li.grounds", el("p", text), el("ul.note", items));
    };
    return el(
      "li.versions",
      el(
        "div.top",
        el(`p.words.${stale ? "refusal" : "note"}`, stale ? `Stale: era ${era} has changed since.` : `Era ${era}`),
        el("button", { onclick: () => order("RewriteChronicle", { era }) }, "Write again"),
      ),
      doubts.length > 0 &&
        el("div.doubts", el("p.refusal", "Check these against what happened:"), el("ul", doubts.map((s) => el("li", s)))),
      paragraphs.length > 0 && fold(`facts ${era}`, "The facts behind each paragraph", el("ol", paragraphs.map(grounds))),
      versions.length > 0 && fold(era, counted(versions.length, "other version"), el("ul", versions.map(version))),
    );
  }

  function row(group, item) {
    if (group === "secrets") {
      const reveal = { "aria-label": `Reveal: ${item.text}`, onclick: () => order("Conceal", item.order) };
      return el("li.row", el("span.words", item.text), el("button", reveal, "Reveal"));
    }
    const label = `Correct ${group === "things" || group === "people" ? item.text : item.about}`;
    return [
      el(
        "li.row",
        el("span.words", el("span.clipped", item.text), el("small", item.about)),
        el("button", { "aria-label": label, onclick: () => edit(item) }, "Correct"),
      ),
      item.versions && versions(item),
    ];
  }

  const search = oneAtATime(async () => {
    if ($("tab-correct").hidden) return fill($("correctable"));
    const found = await (await get("/find", { q: $("correct-search").value })).json();
    const panel = ([group, title]) => {
      const rows = found[group].map((item) => row(group, item));
      return rows.length > 0 && el("section.panel", el("h2", title), el("ul", rows));
    };
    const panels = Object.entries(GROUPS).map(panel).filter(Boolean);
    fill($("correctable"), panels.length ? panels : el("p.none", "Nothing holds those words."));
  });

  $("correct-search").oninput = search;
  live.on("entry talk", search);
  return search;
}
