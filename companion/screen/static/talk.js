// The last command, its reply and what can be said now. They have a fixed height, so a long reply is turned by pages.

import { $, el, fill, readingTime, replyLine } from "./dom.js";
import { fit } from "./fit.js";

const PAGE = 190; // characters

/** Breaks at the end of a sentence or an item where it can, and else between words. */
function paged(text, length) {
  const some = `.{${length >> 1},${length}}`;
  const pattern = String.raw`.{1,${length}}$|${some}[.!?][”"]?(?= )|${some}[,;:](?= )|.{1,${length}}(?= )|.{${length}}`;
  return text.match(new RegExp(pattern, "gu")) ?? [""];
}

function pages(lines) {
  if (lines.reduce((length, line) => length + line.text.length + 20, -20) <= PAGE) return [lines];
  return lines.flatMap((line) => paged(line.text, PAGE).map((text) => [{ ...line, text }]));
}

/** Returns a function that tells it the number of the reply which the stage is showing, if any. */
export function watchTalk(live) {
  let staged;
  let drawn;
  let timer;

  function turnTo(all, n) {
    fill($("replies"), all[n].map(replyLine));
    $("page").textContent = all.length > 1 ? `${n + 1} of ${all.length}` : "";
    fit($("replies"), 0.6);
    const wait = readingTime(all[n].map((line) => line.text).join());
    if (all.length > 1) timer = setTimeout(turnTo, wait, all, (n + 1) % all.length);
  }

  function draw() {
    const { talk, game } = live.view;
    const last = talk.replies.at(-1);
    const answer = talk.replies.findLast((reply) => reply.tone !== "notice") ?? last;
    const lines = [answer, last !== answer && last]
      .filter(Boolean)
      .map((line) => (line.n === staged ? { ...line, text: "It is on the stage." } : line));
    if (talk.question && !lines.some((line) => line.text.includes(talk.question))) {
      lines.push({ tone: "question", text: talk.question });
    }
    if (drawn === (drawn = JSON.stringify(lines))) return;
    clearTimeout(timer);
    const [heard, ...more] = paged(answer?.heard ?? "", 100);
    $("heard").textContent = heard && `“${heard}${more.length ? " …" : ""}”`;
    const waiting = { tone: "notice", text: `Begin a command with “${game.wake_word}”. Other talk is not kept.` };
    turnTo(pages(lines.length ? lines : [waiting]), 0);
  }

  live.on("talk", draw);
  live.on("hints", ({ hints }) => {
    fill(
      $("hints"),
      hints.map((hint) => el("li", hint.replaceAll(" …", "\u00a0…"))),
    );
    fit($("hints"), 0.6);
  });
  return (reply) => {
    staged = reply;
    draw();
  };
}
