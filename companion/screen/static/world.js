// The picture of the world, drawn by the server for the room that this page has.

import { $, el, get, oneAtATime } from "./dom.js";

const UNITS_A_REM = 20; // so a small screen shows what a large one does
const AFTER_THE_WORDS = 60; // milliseconds; the picture is the dearest part, and must not delay the reply
const MOST_GLOWS = 8;
const UPRIGHT = matchMedia("(max-width: 760px), (max-aspect-ratio: 1/1)");

export function watchWorld(live, lookUp) {
  const box = $("world");
  let drawn = "";
  let known = Infinity;

  function size() {
    const scale = UNITS_A_REM / parseFloat(getComputedStyle(document.documentElement).fontSize);
    if (!UPRIGHT.matches) return [box.clientWidth * scale, box.clientHeight * scale];
    return [box.clientWidth, 260 + (live.view.world.things * 9000) / box.clientWidth];
  }

  /** Laid over the picture, since animating any part of an SVG lays all of it out again for every frame. */
  function glow(thing) {
    const [frame, { x, y, width, height }] = [box, thing].map((node) => node.getBoundingClientRect());
    const ring = el("div.glow", { onanimationend: () => ring.remove() });
    const place = { left: x - frame.x, top: y - frame.y, width, height };
    for (const [edge, pixels] of Object.entries(place)) ring.style[edge] = `${pixels}px`;
    return ring;
  }

  const draw = oneAtATime(async () => {
    if (!live.connected || !box.clientWidth) return;
    const [width, height] = size().map(Math.round);
    const wanted = `${live.view.world.version} ${width} ${height}`;
    if (wanted === drawn) return;
    const svg = await (await get("/world.svg", { width, height })).text();
    box.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
    drawn = wanted;
    const born = [...box.querySelectorAll("[data-thing]")].filter((thing) => Number(thing.dataset.thing) >= known);
    box.append(...born.slice(0, MOST_GLOWS).map(glow));
    known = live.view.world.things;
  });

  live.on("world pulse", (_, first) => {
    if (first) drawn = "";
    setTimeout(draw, first ? 0 : AFTER_THE_WORDS);
  });
  new ResizeObserver(draw).observe(box);
  box.onclick = ({ target }) => {
    const thing = target.closest("[data-thing]");
    if (thing) lookUp(thing.dataset.name);
  };
}
