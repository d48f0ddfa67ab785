// The set-up menu of the table's screen, and keeping that screen awake: nobody touches it all evening.

import { $ } from "./dom.js";

export function watchMenu() {
  let awake = false;

  function drawAwake() {
    $("awake").hidden = awake || !navigator.wakeLock;
    $("awake").classList.toggle("wanted", !$("awake").hidden);
    $("sleepy").hidden = Boolean(navigator.wakeLock);
  }

  /** Safari grants the first lock only during a click, so every click asks until one is held. */
  async function stayAwake() {
    if (awake || document.hidden) return;
    const lock = await navigator.wakeLock?.request("screen").catch(() => null);
    awake = Boolean(lock);
    lock?.addEventListener("release", () => {
      awake = false;
      drawAwake();
    });
    drawAwake();
  }

  for (const event of ["click", "keydown", "visibilitychange"]) document.addEventListener(event, stayAwake);
  stayAwake();
  document.addEventListener("click", ({ target }) => ($("menu").open &&= $("menu").contains(target)));
  document.addEventListener("keydown", ({ key }) => ($("menu").open &&= key !== "Escape"));
  $("enlarge").onclick = () => ($("enlarge").ariaPressed = document.body.classList.toggle("whole-world"));
  $("fullscreen").hidden = !document.fullscreenEnabled;
  $("fullscreen").onclick = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
}
