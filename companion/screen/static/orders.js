// Sends the GM's taps and typed lines, so that a double tap does one thing.

import { address, el, timeout } from "./dom.js";

const SETTLING = 500; // milliseconds after an answer in which a tap on the same spot is taken for part of the first
// These mean "the one that is up now", so the game is told which position the page was showing.
const POSITIONAL = "EndTurn BeginEra Undo Redo Throw SettleRoll CancelRoll CastVotes CloseVote Done".split(" ");
const SHIFTING = ".step > button, #editor-cancel"; // these send nothing, but can bring another button under the finger

/** Gives `order(type, fields)` and `post(path, content)`. `replies` is the foot of the page. */
export function orders(live, replies) {
  const unanswered = new Set();
  let click = null; // the one that is being handled
  let settling = 0;

  addEventListener(
    "click",
    (event) => {
      if (settling && !event.detail && event.target.closest("main button")) {
        event.preventDefault(); // a key that was pressed twice
        return event.stopPropagation();
      }
      click = event;
      setTimeout(() => (click = null));
      if (event.target.closest(SHIFTING)) setTimeout(shield(), SETTLING);
    },
    true,
  );

  /** Covers the spot under the finger, where the answer may put another button. Returns what uncovers it. */
  function shield() {
    if (!click?.target.closest("main, dialog, #status, #listen")) return () => {};
    const cover = el("div.shield", { "--x": `${click.clientX}px`, "--y": `${click.clientY}px` });
    if (click.detail) document.body.append(cover);
    settling++;
    return () => {
      cover.remove();
      settling--;
    };
  }

  /** Gives the replies, or nothing if it did not get through. */
  async function post(path, content) {
    const body = JSON.stringify(content);
    if (unanswered.has(body)) return null;
    unanswered.add(body);
    replies.seen();
    const uncover = shield();
    try {
      const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };
      const signal = timeout(35_000);
      const response = await fetch(address(path), { ...request, signal });
      if (response.ok) return (await response.json()).replies;
      replies.tell({ tone: "refused", text: await response.text() });
    } catch {
      replies.tell({ tone: "refused", text: "No answer from the game. See the history, then try again." });
    } finally {
      unanswered.delete(body);
      setTimeout(uncover, SETTLING);
    }
    return null;
  }

  async function order(type, fields = {}) {
    const against = POSITIONAL.includes(type) ? live.view.history.position : undefined;
    return (await post("/order", { type, ...fields, against }))?.[0];
  }

  return { order, post };
}
