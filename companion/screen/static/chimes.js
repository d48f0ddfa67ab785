// Told apart by shape, not pitch alone: done rises, refused falls low and blunt, a question lifts twice.

const CHIMES = {
  done: { wave: "sine", notes: [659, 988], step: 0.09 },
  refused: { wave: "triangle", notes: [233, 165], step: 0.17 },
  question: { wave: "sine", notes: [587, 587, 831], step: 0.13 },
  answer: { wave: "sine", notes: [784], step: 0 },
};

export class Chimes {
  #context = new AudioContext();

  /** Browsers keep a page silent until it has been touched. `changed` is called when that ends. */
  constructor(changed) {
    this.#context.onstatechange = changed;
    for (const touch of ["click", "keydown"]) addEventListener(touch, () => this.wake());
  }

  get blocked() {
    return this.#context.state !== "running";
  }

  wake() {
    if (this.blocked) this.#context.resume();
  }

  ring(tone) {
    if (this.blocked || !CHIMES[tone]) return;
    const { wave, notes, step } = CHIMES[tone];
    notes.forEach((frequency, n) => {
      const at = this.#context.currentTime + n * step;
      const note = new OscillatorNode(this.#context, { type: wave, frequency });
      const swell = new GainNode(this.#context, { gain: 0 });
      swell.gain.setValueAtTime(0, at).linearRampToValueAtTime(0.25, at + 0.012);
      swell.gain.exponentialRampToValueAtTime(0.001, at + 0.3);
      note.connect(swell).connect(this.#context.destination);
      note.start(at);
      note.stop(at + 0.32);
    });
  }
}
