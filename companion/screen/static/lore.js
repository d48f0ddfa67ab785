// The lore browser: a search, and the eras as a timeline.

import { $, capital, counted, el, fill, get, oneAtATime, paragraphs } from "./dom.js";

const EVENTS_SHOWN = 40;

const result = ({ name, kind, facts, passages }) =>
  el(
    "article.entry",
    el("h4", name, kind && el("small", kind)),
    facts.length > 0 &&
      el(
        "ul",
        facts.map((fact) => el("li", capital(fact))),
      ),
    passages.map(({ title, text }) => el("blockquote", title && el("b", title), paragraphs(text))),
  );

const era = ({ era, title, text, events }) =>
  el(
    "li.era",
    el("h4", era > 0 && !title.startsWith(`Era ${era}`) && el("small", `Era ${era}`), title),
    paragraphs(text ?? ""),
    events.length > 0 && happenings(events),
  );

/** A long era shows its latest events, and the rest on request. */
function happenings(events) {
  const items = (some) => some.map((event) => el("li", event));
  const onclick = () => fill(list, items(events));
  const earlier = events.length - EVENTS_SHOWN;
  const more = earlier > 0 && el("li", el("button", { onclick }, `Show ${counted(earlier, "earlier event")}`));
  const list = el("ul", more, items(events.slice(-EVENTS_SHOWN)));
  return list;
}

/** Fills `host` with the browser, and returns a function that looks a name up, or refreshes with none. */
export function watchLore(live, host) {
  const search = el("input", { id: "lore-search", type: "search", maxlength: 200, autocomplete: "off" });
  const column = (name, list) => el("section", { tabindex: 0, "aria-label": name }, el("h3", name), list);
  fill(
    host,
    el("label.search", "Search the lore, or ask “who rules …”", search),
    el(
      "div.lore-columns",
      column("What is known", el("div", { id: "lore-results" })),
      column("The eras", el("ol.timeline", { id: "lore-eras" })),
    ),
  );

  const draw = oneAtATime(async () => {
    if (!host.offsetParent) return;
    const { results, eras } = await (await get("/lore", { q: search.value })).json();
    const nothing = search.value.trim() ? "Nothing is known by that name." : "Nothing is known yet.";
    fill($("lore-results"), results.length ? results.map(result) : el("p.none", nothing));
    fill($("lore-eras"), eras.map(era));
  });

  search.oninput = draw;
  live.on("entry world", () => {
    // Out of sight it is emptied, so that it holds no words that have since been forgotten.
    if (host.offsetParent) draw();
    else for (const id of ["lore-results", "lore-eras"]) fill($(id));
  });
  return (name) => {
    search.value = name ?? search.value;
    draw();
  };
}
