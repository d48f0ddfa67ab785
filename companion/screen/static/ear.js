// All that has to do with sound on the table's screen: the ear and its meter, chimes, speech and the microphone.

import { Chimes } from "./chimes.js";
import { $, remembered } from "./dom.js";
import { Microphone } from "./microphone.js";
import { Voice, localVoice } from "./voice.js";

const EARS = {
  open: "Listening",
  stopped: "Not listening",
  closed: "Microphone off",
  none: "No microphone",
  starting: "Starting…",
};

export function watchEar(live) {
  let chiming = remembered("chimes") !== "off";
  let speaking = remembered("speech") === "on";
  let lastReply = 0;
  let troubleTimer;
  const chimes = new Chimes(draw);
  const voice = new Voice(live, draw);
  const microphone = new Microphone(live.key, (trouble) => {
    remembered("microphone", microphone.on ? "on" : "off", "sessionStorage");
    if (microphone.on) chimes.wake();
    complain(trouble);
    draw();
  });

  function complain(trouble) {
    $("trouble").textContent = trouble;
    clearTimeout(troubleTimer);
    troubleTimer = setTimeout(() => ($("trouble").textContent = ""), 12_000);
  }

  function draw() {
    let ear = live.connected ? live.view.ear : "lost";
    if (ear === "none" && microphone.on) ear = "starting"; // the speech model is loading
    $("ear").dataset.ear = voice.speaking ? "speaking" : ear;
    $("ear-word").textContent = voice.speaking ? "Speaking" : (EARS[ear] ?? "Reconnecting…");
    $("chimes").textContent = chiming && chimes.blocked ? "Click for chimes" : "Chimes";
    $("chimes").classList.toggle("wanted", chiming && chimes.blocked);
    $("chimes").ariaPressed = chiming && !chimes.blocked;
    $("speech").ariaPressed = speaking;
    $("microphone").ariaPressed = microphone.on;
    $("microphone").classList.toggle("wanted", ear === "none" && Boolean(live.key));
    $("speech").hidden = $("microphone").hidden = !live.key;
  }

  $("chimes").onclick = () => {
    chiming = $("chimes").ariaPressed !== "true";
    remembered("chimes", chiming ? "on" : "off");
    draw();
  };
  $("speech").onclick = () => {
    speaking = !speaking && Boolean(localVoice());
    if (!localVoice()) complain("This browser has no English voice that works offline, so it cannot speak replies.");
    remembered("speech", speaking ? "on" : "off");
    voice.hush();
  };
  $("microphone").onclick = () => (microphone.on ? microphone.stop() : microphone.start());

  live.on("ear connection", draw);
  live.on("level", ({ level }) => {
    $("meter").style.setProperty("--level", `${level}%`);
    $("meter").ariaValueNow = level;
  });
  live.on("talk", ({ talk }, first) => {
    const fresh = first ? [] : talk.replies.filter((reply) => reply.n > lastReply);
    lastReply = Math.max(first ? 0 : lastReply, ...talk.replies.map((reply) => reply.n));
    if (!fresh.length) return;
    if (chiming) chimes.ring(fresh.findLast((reply) => reply.tone !== "notice")?.tone);
    // Speech shuts the ear, which would lose the first words of a myth.
    if (live.view.stage?.open && !live.view.stage.paused) voice.hush();
    else if (speaking) voice.say(fresh.map((reply) => reply.text).join(" "));
  });
  live.on("refusal", () => {
    // Another game has this port now. Its table can still be watched.
    live.key = remembered("key", "", "sessionStorage");
    microphone.stop("This is another game. To be its microphone, open the address that it printed.");
  });
  if (live.key && remembered("microphone", undefined, "sessionStorage") === "on") microphone.start();
  draw();
}
