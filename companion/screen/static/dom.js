// Pages are built from nodes, never from markup, so whatever people have named or told stays text.

export const $ = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter(Boolean);

/** `el("p.note", {title: "…", onclick}, "text", node)`. Empty children are left out. */
export function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) node.style.setProperty(key, value);
    else node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

export const fill = (node, ...children) => node.replaceChildren(...present(children));

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const listed = (names) =>
  names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)}` : names.join("");

export const paragraphs = (text) => text.split(/\n+/).map((line) => line.trim() && el("p", line));

const TONES = {
  done: ["✓", "Done"],
  refused: ["✕", "Refused"],
  question: ["?", "Question"],
  answer: ["»", "Answer"],
  notice: ["i", "Notice"],
};

function toneSign(tone) {
  const [sign, word] = TONES[tone];
  return el(`span.sign.${tone}`, { role: "img", "aria-label": word }, sign);
}

export function whenLine(game) {
  const turn = game.has_points && `Turn ${game.turn}${game.turns ? ` of ${game.turns}` : ""}`;
  return [`Era ${game.era}`, turn, game.age && `${capital(game.age)} Age`].filter(Boolean).join(" · ");
}

export const replyLine = ({ tone, text }) => el("p.reply", { "data-tone": tone }, toneSign(tone), el("span", text));

/** In milliseconds, at the pace of reading aloud. */
export const readingTime = (text) => 1000 * Math.max(4, text.length / 13);

/** What a god has coming, and what weighs on it. */
export function godNotes(god) {
  const gains = [
    god.coming > 0 && `+${god.coming} coming`,
    god.rest_point > 0 && `+${god.rest_point} for the rest`,
    god.reward > 0 && counted(god.reward, "reward"),
    god.deities.map(({ name, budget, now }) => `${name} has ${budget} ${now ? "to spend" : "next turn"}`),
  ];
  const burdens = [
    god.rests_owed > 0 && `${counted(god.rests_owed, "rest")} owed`,
    god.penalty > 0 && `penalty ${god.penalty}`,
  ];
  return { gains: present(gains), burdens: present(burdens) };
}

/** Runs `work` now, or once more when the run in hand has ended. A failed run waits for the next call. */
export function oneAtATime(work) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      await work().catch((error) => console.warn(error));
    }
    running = false;
  };
}

/** The address of a route, with the key that this page was opened with. */
export function address(path, query) {
  return `${path}?${new URLSearchParams({ ...query, key: new URLSearchParams(location.search).get("key") })}`;
}

/** As `AbortSignal.timeout`, which Safari 15 lacks. */
export function timeout(milliseconds) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), milliseconds);
  return controller.signal;
}

export async function get(path, query) {
  const response = await fetch(address(path, query), { signal: timeout(20_000) });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** A choice that outlasts a reload, where the browser allows it. */
export function remembered(name, value, store = "localStorage") {
  try {
    if (value !== undefined) window[store].setItem(name, value);
    return window[store].getItem(name);
  } catch {
    return value ?? null;
  }
}
