// A Shadow Roll and a fight, each as two sides facing across their dice.

import { el, listed } from "./dom.js";

const PIPS = [[], [5], [3, 7], [3, 5, 7], [1, 3, 7, 9], [1, 3, 5, 7, 9], [1, 3, 4, 6, 7, 9]];

function die(name, face, sides, fresh) {
  const pips = face && sides <= 6 && PIPS[face].map((at) => el(`i.pip-${at}`));
  const label = `${name} die: ${face ?? "not thrown"}`;
  const classes = `${face ? "" : "unthrown"}.${fresh && face ? "fresh" : ""}`;
  return el(`div.die.${classes}`, { role: "img", "aria-label": label }, pips || el("b", String(face ?? "?")));
}

export const meddled = ({ god, meddler, was, became }) => `${god} sent ${meddler}: ${was}\u00a0→\u00a0${became ?? "?"}`;

function side({ side, name, goal, helpers, meddlings }, roll) {
  const won = roll.winner === side;
  const sign = side === "god" ? "+" : "−";
  return el(
    `section.side.${side}.${won ? "won" : roll.winner ? "lost" : ""}`,
    { "data-fit": 0.3 },
    won && el("span.laurel", roll.settled ? "✓ it is so" : "★ winning"),
    el("h3", `${name} wants`),
    el("div.goal", goal ? el("p", goal) : el("p.unsaid", `Say “My ${side} wants …”`)),
    el(
      "ul.chips",
      helpers.map(({ name, weight }) => el("li", el("b", `${sign}${weight}`), ` ${name}`)),
      meddlings.map((meddling) => el("li.meddling", el("b", "↻"), ` ${meddled(meddling)}`)),
    ),
  );
}

export function sum(roll) {
  const [god, shadow] = roll.sides;
  const modifier = roll.modifier ? ` ${roll.modifier > 0 ? "+" : "−"} ${Math.abs(roll.modifier)}` : "";
  if (roll.winner) return `${god.face}${modifier} against ${shadow.face}`;
  return modifier ? `God’s die${modifier}` : "No modifier";
}

export function verdict(roll) {
  const [god, shadow] = roll.sides;
  if (roll.winner === "god") return `${god.name} wins${god.face + roll.modifier === shadow.face ? " the tie" : ""}`;
  if (roll.winner) return `${shadow.name} wins`;
  if (roll.fallen) return `Throw the ${god.face ? "shadow" : "god"} die`;
  return god.goal && shadow.goal ? "Throw the dice" : "State the goals";
}

/** With many gods it is shorter to say who cannot. */
function whoCanMeddle(roll, gods) {
  if (!roll.can_meddle.length) return "Nobody can meddle";
  const can = roll.can_meddle.map(({ name, meddlers }) => `${name}\u00a0(${meddlers.length})`);
  const others = gods.filter(({ id, standing }) => id !== roll.god && standing !== "left");
  const cannot = others.filter(({ id }) => !roll.can_meddle.some(({ god }) => god === id)).map((god) => god.name);
  const most = `every other god${cannot.length ? ` but ${listed(cannot)}` : ""}`;
  return `Can ${roll.winner ? "still " : ""}meddle: ${can.length > 3 && can.length > cannot.length ? most : listed(can)}`;
}

/** `before` is the roll as it was last shown, so that only a die that has just fallen tumbles. */
export function rollScene(roll, before, gods) {
  const { earlier } = roll;
  const dice = roll.sides.map(({ side, face }, n) =>
    el(`div.${side}`, die(side, face, roll.die, before && before.sides[n].face !== face), el("small", side)),
  );
  return [
    earlier &&
      el("p.earlier", { "data-fit": 0.6 }, el("b", `${earlier.name} won the last roll: `), el("q", earlier.goal)),
    el("h2", roll.title),
    el(
      "div.facing",
      side(roll.sides[0], roll),
      el(
        "div.between",
        { "data-fit": 0.5 },
        el("div.dice", dice),
        el("p.sum", sum(roll), roll.capped && el("small", "the modifier is capped at 3")),
        el(`p.verdict.${roll.winner ?? "open"}`, verdict(roll)),
      ),
      side(roll.sides[1], roll),
    ),
    el("p.meddle", roll.settled ? "Settled" : whoCanMeddle(roll, gods)),
  ];
}

export function fightScene({ sides, outcome }) {
  const names = sides.map(({ fighters }) => listed(fighters.map((fighter) => fighter.name)));
  const winner = { won: 0, lost: 1 }[outcome];
  const party = ({ fighters, dice, faces }, n) =>
    el(
      `section.side.${n ? "shadow" : "god"}.${winner === n ? "won" : winner === undefined ? "" : "lost"}`,
      { "data-fit": 0.3 },
      winner === n && el("span.laurel", "✓ wins"),
      el("h3", n ? "Defending" : "Attacking"),
      el("div.goal", el("p", names[n])),
      el(
        "ul.chips",
        fighters.map(({ name, strength }) => el("li", el("b", String(strength)), ` ${name}`)),
        dice.map((sides, at) => el("li", el("b", String(faces[at] ?? "?")), ` on a d${sides}`)),
      ),
    );
  const owed = `Throw ${sides[0].dice.length + sides[1].dice.length} dice`;
  const words = { won: "The attack wins", lost: "The attack fails", stalemate: "A stalemate" }[outcome] ?? owed;
  const totals = el("p.totals", `${sides[0].total} : ${sides[1].total}`);
  const between = el("div.between", { "data-fit": 0.5 }, totals, el("p.verdict", words));
  return [el("h2", "A confrontation"), el("div.facing", party(sides[0], 0), between, party(sides[1], 1))];
}
