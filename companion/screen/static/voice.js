// Speaks replies, and only while the game has said that its ear is shut: so it never obeys its own voice.

const LONGEST = 300; // characters; nobody can be heard while it speaks
const PATIENCE = 40_000; // some browsers never say that they have finished

/** Voices that are not local send their text to a server. */
export function localVoice() {
  const voices = (window.speechSynthesis?.getVoices() ?? []).filter((v) => v.localService && /^en/i.test(v.lang));
  return voices.find((voice) => voice.default) ?? voices[0];
}

export class Voice {
  #live;
  #changed;
  #waiting = "";
  #utterance = null;
  #timer;

  constructor(live, changed) {
    this.#live = live;
    this.#changed = changed;
    live.on("speeches", (_, first) => first || this.#begin());
    live.on("connection", () => this.hush());
    addEventListener("pagehide", () => this.hush());
    localVoice(); // the first call starts the list loading
  }

  get speaking() {
    return this.#utterance !== null;
  }

  say(text) {
    if (!localVoice()) return;
    this.#waiting = text.length > LONGEST ? text.slice(0, LONGEST).replace(/(?<=[.!?])\s[^.!?]*$|\s\S*$/, "") : text;
    this.#live.send("speaking");
  }

  hush() {
    const spoke = this.speaking;
    this.#utterance = null;
    clearTimeout(this.#timer);
    if (spoke) speechSynthesis.cancel();
    if (spoke || this.#waiting) this.#live.send("silent");
    this.#waiting = "";
    this.#changed();
  }

  #begin() {
    if (!this.#waiting) return;
    const utterance = new SpeechSynthesisUtterance(this.#waiting);
    this.#waiting = "";
    this.#utterance = utterance;
    utterance.voice = localVoice();
    utterance.onend = utterance.onerror = () => utterance === this.#utterance && !this.#waiting && this.hush();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.hush(), PATIENCE);
    speechSynthesis.cancel();
    speechSynthesis.speak(utterance);
    this.#changed();
  }
}
