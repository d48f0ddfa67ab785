// The middle of the screen: a roll, a fight, a myth or a long text, and the world when there is none.

import { $, counted, el, fill, paragraphs, readingTime } from "./dom.js";
import { fitAll } from "./fit.js";
import { fightScene, rollScene } from "./roll.js";

const LINGER = 10_000; // the least time for which what has ended stays up

function outcomeList(outcomes, gods) {
  const outcome = ({ god, side, name, goal }) =>
    el(`li.${side}`, { "--god": gods[god].colour }, el("b", name), el("q", goal));
  return el("ul.outcomes", { "data-fit": 0.5, tabindex: 0, "aria-label": "The results" }, outcomes.map(outcome));
}

function passageScene({ title, parts, open, paused, outcomes, left_out }, { game: { wake_word }, gods }) {
  const words = parts.map((part, n) => el(`span.${open && n === parts.length - 1 ? "latest" : ""}`, `${part} `));
  const hint = paused ? `Paused. Say “${wake_word}, go on”` : `Writing it down until “${wake_word}, done”`;
  const scroll = { "data-fit": 0.62, "data-end": true, tabindex: 0, role: "region", "aria-label": "The words" };
  return [
    el("h2", title),
    outcomes?.length > 0 && outcomeList(outcomes, gods),
    el("div.told", scroll, el(`p.${open && !paused ? "quill" : ""}`, words)),
    el(
      "p.meddle",
      open ? hint : "Written down",
      left_out > 0 && el("span.left-out", ` · ${counted(left_out, "line")} in another voice left out`),
    ),
  ];
}

const textScene = (heading, text) => [
  el("h2", heading),
  el("div.prose", { "data-fit": 0.66, tabindex: 0, role: "region", "aria-label": "The text" }, paragraphs(text)),
];

/** Whether it cannot wait while a settled roll is read. The next of an era's rolls can, until it has a goal. */
const presses = (stage) =>
  stage?.what === "roll" ? stage.sides.some((side) => side.goal) : stage?.open || stage?.what === "fight";

/** `tell(reply)` is called with the number of the reply that the stage stands for, or with nothing. */
export function watchStage(live, tell) {
  const scene = $("scene");
  let shown = null;
  let drawn = "null";
  let dismissed = "";
  let settled = -1; // the id of the last roll known to be settled
  let held = false; // that roll is being kept up
  let timer;

  function dismiss() {
    if (held) held = false;
    else dismissed = drawn;
    draw();
  }

  /** A text too long for the screen moves on as it is read, until somebody takes hold of it. */
  function unroll(box, text) {
    const begun = Date.now();
    timer = setInterval(() => {
      const read = (Date.now() - begun) / readingTime(text);
      box.scrollTo({ top: read * box.scrollHeight - box.clientHeight / 2, behavior: "smooth" });
    }, 4000);
    for (const touch of ["wheel", "pointerdown", "keydown"]) box.addEventListener(touch, () => clearTimeout(timer));
  }

  function draw() {
    const { stage, gods, game } = live.view;
    if (JSON.stringify(stage) !== dismissed) dismissed = "";
    const next = held ? live.view.settled : dismissed ? null : stage;
    if (drawn === (drawn = JSON.stringify(next))) return;
    const before = shown?.what === next?.what && shown?.id === next?.id ? shown : null;
    shown = next;
    clearTimeout(timer);
    tell(shown?.reply);
    scene.hidden = !shown;
    $("stage").classList.toggle("taken", Boolean(shown));
    if (!shown) return fill(scene);
    scene.className = `scene ${shown.what}-scene`;
    scene.style.setProperty("--god", gods[shown.god]?.colour ?? "var(--gold)");
    const close = (label) => el("button.close", { onclick: dismiss }, label);
    const back = close("Back to the world");
    const stale = shown.stale && el("p.meddle", "The era has been corrected since this was written.");
    const scenes = {
      roll: () => [rollScene(shown, before, gods), held && close("Go on")],
      fight: () => fightScene(shown),
      passage: () => passageScene(shown, live.view),
      outcomes: () => [el("h2", `How era ${game.era} ends`), outcomeList(shown.outcomes, gods)],
      answer: () => [textScene(shown.title, shown.text), back],
      chronicle: () => [
        textScene([el("small", `The chronicle of era ${shown.id}`), shown.title], shown.text),
        [stale, back],
      ],
    };
    fill(scene, scenes[shown.what]());
    fitAll(scene);
    if (held) timer = setTimeout(dismiss, LINGER + readingTime(shown.sides.map((side) => side.goal).join()));
    else if (shown.passing) timer = setTimeout(dismiss, LINGER);
    else if (shown.text) unroll(scene.querySelector(".prose"), shown.text);
  }

  live.on("stage settled", ({ stage, settled: roll }, first) => {
    const id = roll?.id ?? -1;
    if (first && stage?.passing) dismissed = JSON.stringify(stage);
    if (id !== settled) held = !first && id > settled;
    if (presses(stage) || stage?.reply) held = false;
    settled = id;
    draw();
  });
  new ResizeObserver(() => fitAll(scene)).observe($("stage"));
}
