// The middle of the screen: a roll, a fight, a myth or a chronicle, and the world when there is none.

import { $, el, fill, fit, paragraphs } from "./dom.js";
import { fightScene, rollScene } from "./roll.js";

const LINGER = 10_000; // how long what has ended stays up
const READING_PACE = 13; // characters a second, read aloud

function passageScene({ title, parts, open, paused }, wakeWord) {
  const words = parts.map((part, n) => el(`span.${open && n === parts.length - 1 ? "latest" : ""}`, `${part} `));
  const hint = paused ? `Paused. Say “${wakeWord}, go on”` : `Writing it down until “${wakeWord}, done”`;
  const scroll = { "data-fit": 0.62, "data-end": true, tabindex: 0, role: "region", "aria-label": "The words" };
  return [
    el("h2", title),
    el("div.told", scroll, el(`p.${open && !paused ? "quill" : ""}`, words)),
    el("p.meddle", open ? hint : "Written down"),
  ];
}

const chronicleScene = ({ id, title, text }) => [
  el("h2", el("small", `The chronicle of era ${id}`), title),
  el(
    "div.chronicle",
    { "data-fit": 0.66, tabindex: 0, role: "region", "aria-label": "The chronicle" },
    paragraphs(text),
  ),
];

export function watchStage(live) {
  const scene = $("scene");
  let shown = null;
  let dismissed = "";
  let timer;

  function dismiss() {
    dismissed = JSON.stringify(live.view.stage);
    draw(live.view, false);
  }

  function refit() {
    for (const box of scene.querySelectorAll("[data-fit]")) {
      fit(box, Number(box.dataset.fit));
      if (box.dataset.end !== undefined) box.scrollTop = box.scrollHeight;
    }
  }

  /** A chronicle too long for the screen moves on as it is read, until somebody takes hold of it. */
  function unroll(box, text) {
    const begun = Date.now();
    timer = setInterval(() => {
      const read = (((Date.now() - begun) / 1000) * READING_PACE) / text.length;
      box.scrollTo({ top: read * box.scrollHeight - box.clientHeight / 2, behavior: "smooth" });
    }, 4000);
    for (const touch of ["wheel", "pointerdown", "keydown"]) box.addEventListener(touch, () => clearTimeout(timer));
  }

  function draw({ stage, gods, game }, first) {
    const key = JSON.stringify(stage);
    if (first && stage?.passing) dismissed = key;
    if (key !== dismissed) dismissed = "";
    const before = shown?.what === stage?.what && shown?.id === stage?.id ? shown : null;
    shown = dismissed ? null : stage;
    clearTimeout(timer);
    scene.hidden = !shown;
    $("stage").classList.toggle("taken", Boolean(shown));
    if (!shown) return fill(scene);
    scene.className = `scene ${shown.what}-scene`;
    scene.style.setProperty("--god", gods[shown.god]?.colour ?? "var(--gold)");
    const scenes = {
      roll: () => rollScene(shown, before),
      fight: () => fightScene(shown),
      passage: () => passageScene(shown, game.wake_word),
      chronicle: () => [chronicleScene(shown), el("button.close", { onclick: dismiss }, "Back to the world")],
    };
    fill(scene, scenes[shown.what]());
    refit();
    if (shown.passing) timer = setTimeout(dismiss, LINGER);
    if (shown.what === "chronicle") unroll(scene.querySelector(".chronicle"), shown.text);
  }

  live.on("stage", draw);
  new ResizeObserver(refit).observe($("scene"));
}
