// The History tab: any row opens, to be taken back or corrected.

import { $, counted, el, fill, get, oneAtATime } from "./dom.js";

const ROWS = 40;

/** Returns a function that refreshes the list. */
export function watchHistory(live, order, edit) {
  let count = ROWS;
  let opened = "";
  let refusal = "";
  let rows = [];

  function row({ step, entry, era, turn, text, gone, secret, undo, fixes }) {
    const key = `${step} ${entry}`;
    const when = `Era ${era}${live.view.game.has_points ? `, turn ${turn}` : ""}`;
    const note = gone ? " · Taken back" : undo ? " · Undo takes this back" : "";
    const words = el("span.words", el(gone ? "s" : "span", text), el("small", when + (secret ? " · Secret" : "") + note));
    if (gone) return el("li.row.gone", words);
    const toggle = () => {
      [opened, refusal] = [opened === key ? "" : key, ""];
      refresh();
    };
    const takeBack = async () => {
      const reply = await order("TakeBack", { step, entry });
      [opened, refusal] = reply?.tone === "refused" ? [key, reply.text] : ["", ""];
      draw();
    };
    return el(
      "li.step",
      el("button.row", { id: `step-${step}`, "aria-expanded": String(opened === key), onclick: toggle }, words),
      opened === key && [
        el(
          "div.buttons",
          fixes.map(({ label, item, order: fix }) =>
            el("button", { onclick: () => (item ? edit(item) : order(fix.type, fix)) }, label),
          ),
          el("button.main", { onclick: takeBack }, "Take back"),
        ),
        refusal && el("p.refusal", refusal),
      ],
    );
  }

  function draw() {
    const earlier = rows.at(-1)?.step;
    const focused = document.activeElement?.id;
    const onclick = () => refresh((count += 5 * ROWS));
    fill(
      $("history"),
      rows.length ? rows.map(row) : el("li.none", "Nothing has been played yet."),
      earlier > 0 && el("li", el("button", { onclick }, `Show more of ${counted(earlier, "earlier step")}`)),
    );
    if (focused?.startsWith("step-")) $(focused)?.focus({ preventScroll: true });
  }

  const refresh = oneAtATime(async () => {
    // Out of sight it is emptied, so that it holds no words that have since been forgotten.
    if ($("tab-history").hidden) return fill($("history"));
    rows = await (await get("/history", { rows: count, ...(opened && { opened: parseInt(opened) }) })).json();
    draw();
  });

  live.on("history", ({ history }) => {
    $("undo").disabled = !history.steps;
    $("redo").disabled = !history.can_redo;
  });
  live.on("entry talk", ({ talk }) => {
    if (talk.replies.at(-1)?.forgets) refusal = "";
    refresh();
  });
  $("undo").onclick = () => order("Undo");
  $("redo").onclick = () => order("Redo");
  return refresh;
}
