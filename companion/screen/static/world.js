// The picture of the world, drawn by the server for the room that this page has.

import { $, get, oneAtATime } from "./dom.js";

const UNITS_A_REM = 20; // so a small screen shows what a large one does
const UPRIGHT = matchMedia("(max-width: 760px), (max-aspect-ratio: 1/1)");

export function watchWorld(live, lookUp) {
  const box = $("world");
  let drawn = "";
  let known = null;

  function size() {
    const scale = UNITS_A_REM / parseFloat(getComputedStyle(document.documentElement).fontSize);
    if (!UPRIGHT.matches) return [box.clientWidth * scale, box.clientHeight * scale];
    return [box.clientWidth, 260 + (live.view.world.things * 9000) / box.clientWidth];
  }

  const draw = oneAtATime(async () => {
    if (!live.connected || !box.clientWidth) return;
    const [width, height] = size().map(Math.round);
    const wanted = `${live.view.world.version} ${width} ${height}`;
    if (wanted === drawn) return;
    const svg = await (await get("/world.svg", { width, height })).text();
    box.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
    drawn = wanted;
    for (const thing of box.querySelectorAll("[data-thing]")) {
      thing.classList.toggle("new", known !== null && Number(thing.dataset.thing) >= known);
    }
    known = live.view.world.things;
  });

  live.on("world pulse", (_, first) => {
    if (first) drawn = "";
    draw();
  });
  new ResizeObserver(draw).observe(box);
  box.onclick = ({ target }) => {
    const thing = target.closest("[data-thing]");
    if (thing) lookUp(thing.dataset.name);
  };
}
