// The foot of the GM's page: what is going on, and every reply since the GM last did anything.

import { $, counted, el, fill, replyLine } from "./dom.js";

const IN_VIEW = 3;
const LLM = { loading: "The LLM is loading its model…", working: "The LLM is at work…" };

export function watchStatus(live, order) {
  live.on("passage llm", ({ passage, llm }) => {
    const button = (label, type) => el("button", { onclick: () => order(type) }, label);
    const doing = passage?.paused ? "is paused" : "is being written down";
    fill(
      $("status"),
      passage &&
        el(
          "div.top.open",
          el("span.words", el("b", passage.title), el("small", `${doing}: ${counted(passage.words, "word")}`)),
          passage.paused && button("Go on", "GoOn"),
          button("Done", "Done"),
        ),
      passage?.left_out > 0 &&
        el(
          "div.top.left-out",
          el("small", `${counted(passage.left_out, "line")} in another voice left out`),
          !passage.everyone_tells && button("Take every voice", "EveryoneTells"),
        ),
      llm.state in LLM && el("p.llm", LLM[llm.state]),
      llm.state === "failed" && el("p.llm.failed", `The LLM has failed. ${llm.fault}`),
    );
  });
}

/** Returns `tell(reply)`, for a line that only this page is told, and `seen()`, for when the GM acts. */
export function watchReplies(live) {
  let seen = 0;
  let own = null;
  let all = false;

  function draw() {
    const { replies, question } = live.view.talk ?? { replies: [] };
    const fresh = replies.filter((reply) => reply.n > seen);
    const shown = all ? replies : fresh.length ? fresh.slice(-IN_VIEW) : replies.slice(-1);
    const asked = question && !shown.at(-1)?.text.includes(question) && { tone: "question", text: question };
    fill($("replies"), [...shown, asked, own].filter(Boolean).map(replyLine));
    const more = fresh.length - IN_VIEW;
    $("all-replies").hidden = !replies.length;
    $("all-replies").ariaExpanded = all;
    $("all-replies").ariaLabel = all ? "Fewer replies" : more > 0 ? `${more} more new replies` : "All replies";
    $("all-replies").textContent = all ? "▾" : more > 0 ? `+${more}` : "▴";
    $("all-replies").classList.toggle("main", !all && missed());
    $("replies").classList.toggle("all", all);
    // The latest result is shown from its first word, whatever notices follow it.
    const result = [...$("replies").children].findLast((line) => line.dataset.tone !== "notice");
    $("replies").scrollTop = all || !result ? $("replies").scrollHeight : result.offsetTop;
  }

  /** Whether a new reply that is out of view was anything but a plain "done". */
  const missed = () => live.view.talk?.replies.slice(0, -IN_VIEW).some(({ n, tone }) => n > seen && tone !== "done");
  const latest = () => live.view.talk?.replies.at(-1)?.n ?? 0;
  live.on("talk", (_, first) => {
    if (first && seen > latest()) seen = 0; // the game has been started again
    own = null;
    draw();
  });
  $("all-replies").onclick = () => {
    if (!(all = !all)) seen = latest();
    draw();
  };
  return {
    tell(reply) {
      own = reply;
      draw();
    },
    seen() {
      if (!missed()) seen = latest();
    },
  };
}
