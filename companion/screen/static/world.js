// The map, drawn by the server for the room that this page has.

import { camera } from "./camera.js";
import { $, address, el, get, oneAtATime } from "./dom.js";

const UNITS_A_REM = 20; // so a small screen shows what a large one does
const NARROWEST = 560; // units
const AFTER_THE_WORDS = 150; // milliseconds; the map is the dearest part, and must not delay the reply
const AFTER_A_GESTURE = 250;
const LINGER = 7000; // on what was just made
const MOST_GLOWS = 8;
const SAVED_PIXELS = 1.6; // to a unit, which makes a wide map 3,840 across
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

/** Fills #world. `lookUp(name)` answers a click. With `order(type, fields)`, things can be dragged. */
export function watchWorld(live, lookUp, order) {
  const box = $("world");
  const sheet = el("div.sheet");
  let drawn = "";
  let known = Infinity; // things from this id on are new
  let past = null; // the era shown, when it is not the present
  let moves = null; // counts the game's steps: the next one brings the map back to the present
  let byHand = false; // someone has zoomed in, so the view is theirs
  let gesture, lingering;

  const lens = camera(box, sheet, {
    moved() {
      byHand = lens.view.zoom > 1;
      clearTimeout(lingering);
      clearTimeout(gesture);
      gesture = setTimeout(draw, AFTER_A_GESTURE);
    },
    grab: (target) => (order && past === null ? grab(target.closest("[data-at]")) : null),
    click(target) {
      const thing = target.closest("[data-thing]");
      if (thing) lookUp(thing.dataset.name);
    },
  });

  const button = (label, sign, onclick) => el("button", { type: "button", "aria-label": label, title: label, onclick }, sign);
  const earlier = button("The era before", "‹", () => step(-1));
  const later = button("The era after", "›", () => step(1));
  const shownEra = el("span", { role: "status" });
  const eras = el("span.eras", earlier, shownEra, later);
  const trouble = el("span", { role: "alert" });
  const tools = el(
    "div.map-tools",
    button("Zoom out", "−", () => lens.zoomBy(1 / 2)),
    button("Zoom in", "+", () => lens.zoomBy(2)),
    eras,
    button("Save the map as a PNG", "PNG", () => save().catch(() => (trouble.textContent = "Not saved. Try again."))),
    trouble,
  );
  box.replaceChildren(sheet, tools);
  box.classList.toggle("movable", Boolean(order));
  box.tabIndex = 0;
  box.setAttribute("role", "group");
  box.setAttribute("aria-label", "The map. Plus and minus zoom, and the arrows pan.");

  const era = () => past ?? live.view.world.era;

  function step(by) {
    past = era() + by;
    showEra();
    draw();
  }

  function showEra() {
    const world = live.view.world;
    if (past >= world.era) past = null;
    eras.hidden = world.first_era === world.era;
    earlier.disabled = era() <= world.first_era;
    later.disabled = past === null;
    shownEra.textContent = era() ? `Era ${era()}` : "The Past";
    box.classList.toggle("past", past !== null);
  }

  function size() {
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const scale = Math.max(UNITS_A_REM / rem, NARROWEST / box.clientWidth);
    return [box.clientWidth, box.clientHeight].map((pixels) => Math.round(pixels * scale));
  }

  const draw = oneAtATime(async () => {
    if (!live.connected || !box.clientWidth || !box.clientHeight) return;
    const { version, things } = live.view.world;
    const [width, height] = size();
    const zoom = byHand ? [12, 8, 4, 2, 1].find((level) => lens.view.zoom >= level * 0.85) : 1;
    const asked = { width, height, zoom, era: era(), fonts: 0 };
    const wanted = `${version} ${Object.values(asked)}`;
    if (wanted === drawn) return;
    const svg = await (await get("/world.svg", asked)).text();
    sheet.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
    drawn = wanted;
    welcome([...sheet.querySelectorAll("[data-thing]")].filter((thing) => Number(thing.dataset.thing) >= known));
    known = things;
  });

  /** Rings what is new, and eases towards it and back. A ring lies over the map, so that the map is not repainted. */
  function welcome(born) {
    if (!born.length) return;
    const whole = sheet.getBoundingClientRect();
    const places = born.slice(-MOST_GLOWS).map((thing) => {
      const { x, y, width, height } = thing.getBoundingClientRect();
      const [left, top] = [(x - whole.x) / whole.width, (y - whole.y) / whole.height];
      return { thing, left, top, width: width / whole.width, height: height / whole.height };
    });
    for (const { thing, ...edges } of places.filter((place) => place.width)) {
      const ring = el("div.glow", { onanimationend: () => ring.remove() });
      for (const [edge, part] of Object.entries(edges)) ring.style[edge] = `${part * 100}%`;
      sheet.append(ring);
    }
    const { thing, left, top, width, height } = places[places.length - 1];
    if (byHand || order || STILL.matches || !width) return;
    const isLand = sheet.querySelector(`[data-land="${thing.dataset.thing}"]`);
    lens.ease(isLand ? 1.3 : 1.8, left + width / 2, top + height / 2);
    clearTimeout(lingering);
    lingering = setTimeout(() => lens.ease(1), LINGER);
  }

  /** The thing follows the pointer, and a land's coast with it, until the server draws it in its new place. */
  function grab(thing) {
    if (!thing) return null;
    const svg = thing.ownerSVGElement;
    const pixel = 1 / svg.getScreenCTM().a;
    const unit = pixel / Number(svg.dataset.scale);
    const coast = svg.querySelector(`[data-land="${thing.dataset.thing}"]`);
    const ghost = coast?.cloneNode();
    ghost?.setAttribute("class", "ghost");
    const cancel = () => {
      thing.removeAttribute("transform");
      ghost?.remove();
    };
    return {
      cancel,
      move(dx, dy) {
        thing.setAttribute("transform", `translate(${dx * pixel} ${dy * pixel})`);
        ghost?.setAttribute("transform", `translate(${dx * unit} ${dy * unit})`);
        if (ghost && !ghost.isConnected) coast.closest("g").append(ghost);
      },
      async drop(dx, dy) {
        const [x, y] = thing.dataset.at.split(" ").map(Number);
        const point = [x + dx * unit, y + dy * unit].map(Math.round);
        try {
          await order("Pin", { thing: Number(thing.dataset.thing), point });
        } finally {
          setTimeout(cancel, 1500); // it is still here only if the move was refused
        }
      },
    };
  }

  async function save() {
    trouble.textContent = "";
    const image = new Image();
    image.src = address("/world.svg", { poster: 1, era: era(), version: live.view.world.version });
    await image.decode();
    const canvas = el("canvas", { width: image.width * SAVED_PIXELS, height: image.height * SAVED_PIXELS });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    const href = URL.createObjectURL(await new Promise((done) => canvas.toBlob(done)));
    el("a", { href, download: `${live.view.world.name || "The World"}, ${shownEra.textContent}.png` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  live.on("world pulse", ({ world }, first) => {
    if (first) drawn = "";
    if (world.moves !== moves) past = null;
    moves = world.moves;
    showEra();
    setTimeout(draw, first ? 0 : AFTER_THE_WORDS);
  });
  new ResizeObserver(draw).observe(box);
}
