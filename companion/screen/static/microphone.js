// The browser as the table's microphone. The sound goes to the game on this computer, and nowhere else.

import { address } from "./dom.js";

const TAKEN_OVER = 4000;
const MOST_QUEUED = 1_000_000; // bytes; sound that is seconds late is worse than none
const TROUBLES = {
  NotAllowedError: "The browser may not use the microphone. Allow it from the address bar, then try again.",
  NotFoundError: "The browser finds no microphone. Plug one in, then try again.",
  NotReadableError: "The microphone is held by another program. Close that one, then try again.",
};

export class Microphone {
  on = false;
  #changed;
  #starting = false;
  #stream;
  #context;
  #socket;

  /** `changed(trouble)` is called whenever it starts or stops. */
  constructor(changed) {
    this.#changed = changed;
  }

  async start() {
    if (this.on || this.#starting) return;
    this.#starting = true;
    try {
      // Noise suppression is made for one near voice, and takes the far side of a table for noise.
      this.#stream = await navigator.mediaDevices.getUserMedia({ audio: { noiseSuppression: false } });
      this.#stream.getAudioTracks()[0].onended = () => this.stop("The microphone was unplugged or switched off.");
      this.#context = new AudioContext();
      await this.#context.audioWorklet.addModule("/static/capture.js");
      const mono = { channelCount: 1, channelCountMode: "explicit", numberOfOutputs: 0 };
      const capture = new AudioWorkletNode(this.#context, "capture", mono);
      capture.port.onmessage = ({ data }) => {
        const socket = this.#socket;
        if (socket?.readyState === WebSocket.OPEN && socket.bufferedAmount < MOST_QUEUED) socket.send(data);
      };
      this.#context.createMediaStreamSource(this.#stream).connect(capture);
      this.on = true;
      this.#connect();
      this.#changed("");
    } catch (error) {
      this.stop(TROUBLES[error.name] ?? `The browser's microphone failed (${error.name}). Try again.`);
    } finally {
      this.#starting = false;
    }
  }

  stop(trouble = "") {
    this.on = false;
    this.#stream?.getTracks().forEach((track) => track.stop());
    this.#context?.close();
    this.#socket?.close();
    this.#stream = this.#context = this.#socket = undefined;
    this.#changed(trouble);
  }

  #connect() {
    const route = address("/sound", { rate: Math.round(this.#context.sampleRate) });
    const socket = new WebSocket(`ws://${location.host}${route}`);
    this.#socket = socket;
    socket.onclose = ({ code }) => {
      if (socket !== this.#socket) return;
      if (code === TAKEN_OVER) this.stop("Another page is the microphone now.");
      else setTimeout(() => socket === this.#socket && this.#connect(), 700);
    };
  }
}
