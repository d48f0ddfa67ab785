// The ear on the table's screen: whether it listens, its meter, and the browser's microphone.

import { $, remembered } from "./dom.js";
import { Microphone } from "./microphone.js";

const EARS = {
  open: "Listening",
  stopped: "Not listening",
  closed: "Microphone off",
  none: "No microphone",
  starting: "Starting…",
};

export function watchEar(live) {
  let troubleTimer;
  const microphone = new Microphone((trouble) => {
    remembered("microphone", microphone.on ? "on" : "off", "sessionStorage");
    $("trouble").textContent = trouble;
    clearTimeout(troubleTimer);
    troubleTimer = setTimeout(() => ($("trouble").textContent = ""), 12_000);
    draw();
  });

  function draw() {
    let ear = live.connected ? live.view.ear : "lost";
    if (ear === "none" && microphone.on) ear = "starting"; // the speech model is loading
    $("ear").dataset.ear = ear;
    $("ear-word").textContent = EARS[ear] ?? "Reconnecting…";
    $("microphone").hidden = live.view.role !== "host";
    $("microphone").ariaPressed = microphone.on;
    $("microphone").classList.toggle("wanted", ear === "none" && live.view.role === "host");
  }

  $("microphone").onclick = () => (microphone.on ? microphone.stop() : microphone.start());
  live.on("ear connection", draw);
  live.on("level", ({ level }) => {
    $("meter").style.setProperty("--level", `${level}%`);
    $("meter").ariaValueNow = level;
  });
  live.on("role", ({ role }) => {
    if (role === "host" && remembered("microphone", undefined, "sessionStorage") === "on") microphone.start();
  });
  live.on("refusal", () => microphone.stop());
  draw();
}
