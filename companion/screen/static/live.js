// Follows the game. The first message of a connection holds every part of the view, and later ones what has changed.

import { address } from "./dom.js";

const RETRY = 700;
const SILENCE = 16_000; // the server sends a pulse every five seconds

export class Live {
  view = {};
  connected = false;
  #socket;
  #heardAt = 0;
  #failures = 0;
  #watchers = [];

  constructor() {
    const wake = () => Date.now() - this.#heardAt > SILENCE && this.#connect();
    setInterval(wake, 2000);
    document.addEventListener("visibilitychange", wake);
    this.#connect();
  }

  /** Calls `draw(view, first)` when any of the named parts arrives. "connection" is named like a part. */
  on(parts, draw) {
    this.#watchers.push({ parts: parts.split(" "), draw });
  }

  #tell(changed, first) {
    for (const { parts, draw } of this.#watchers) {
      try {
        if (parts.some((part) => part in changed)) draw(this.view, first);
      } catch (error) {
        reportError(error);
      }
    }
  }

  #connect() {
    const earlier = this.#socket;
    const socket = new WebSocket(`ws://${location.host}${address("/live")}`);
    this.#socket = socket;
    this.#heardAt = Date.now();
    earlier?.close();
    if (this.connected) this.#lost();
    socket.onmessage = ({ data }) => {
      if (socket !== this.#socket) return;
      this.#heardAt = Date.now();
      const parts = JSON.parse(data);
      Object.assign(this.view, parts);
      const first = !this.connected;
      if (first && !parts.game) return; // the game is still opening
      this.connected = true;
      this.#failures = 0;
      this.#tell(first ? { ...this.view, connection: true } : parts, first);
    };
    socket.onclose = () => {
      if (socket !== this.#socket) return;
      this.#lost();
      setTimeout(() => socket === this.#socket && this.#connect(), RETRY);
      if (++this.#failures % 3 === 0) this.#checkKey();
    };
  }

  #lost() {
    this.connected = false;
    this.#tell({ connection: true }, false);
  }

  /** A socket cannot tell a refused key from a stopped game, but a plain request can. */
  async #checkKey() {
    const answer = await fetch(address("/live")).catch(() => null);
    if (answer?.status === 403) this.#tell({ refusal: true }, false);
  }
}
