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

export const TONES = {
  done: ["✓", "Done"],
  refused: ["✕", "Refused"],
  question: ["?", "Question"],
  answer: ["»", "Answer"],
  notice: ["i", "Notice"],
};

export function toneSign(tone) {
  const [sign, word] = TONES[tone];
  return el(`span.sign.${tone}`, { role: "img", "aria-label": word }, sign);
}

export function whenLine(game) {
  const turn = game.has_points && `Turn ${game.turn}${game.turns ? ` of ${game.turns}` : ""}`;
  return [`Era ${game.era}`, turn, game.age && `${capital(game.age)} Age`].filter(Boolean).join(" · ");
}

/** Shrinks a box's `--fit` until its text is all in view, but not below `least`. */
export function fit(box, least) {
  const spills = () => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
  box.style.removeProperty("--fit");
  for (let scale = 1; scale > least && spills();) {
    scale = Math.max(least, scale * 0.9);
    box.style.setProperty("--fit", scale);
  }
  box.classList.toggle("cut", spills());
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

export async function get(path, query) {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, { signal: AbortSignal.timeout(20_000) });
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
