// Shrinks text until it is all in view. A box's styles scale by its `--fit`.

const leasts = new WeakMap();
const due = new Map();

const spills = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;

/** Each measurement after a change lays the page out, so all the boxes of one update are measured together. */
function measure() {
  const boxes = [...due];
  due.clear();
  for (const [box, grow] of boxes) {
    if (grow) box.style.removeProperty("--fit");
    box.classList.toggle("cut", false);
  }
  for (let spilling = boxes.map(([box]) => box); (spilling = spilling.filter(spills)).length;) {
    spilling = spilling.filter((box) => {
      const scale = Number(box.style.getPropertyValue("--fit") || 1);
      box.style.setProperty("--fit", Math.max(leasts.get(box), scale * 0.92));
      return !box.classList.toggle("cut", scale <= leasts.get(box));
    });
  }
  for (const [box] of boxes) if ("end" in box.dataset) box.scrollTop = box.scrollHeight;
}

/** Fits `box` before the next paint, down to `least`; if that is not enough it is marked "cut". */
export function fit(box, least, grow = true) {
  if (!due.size) queueMicrotask(measure);
  leasts.set(box, least);
  box.dataset.fit = least;
  due.set(box, grow || Boolean(due.get(box)));
}

export function fitAll(within = document) {
  for (const box of within.querySelectorAll("[data-fit]")) fit(box, Number(box.dataset.fit));
}

addEventListener("resize", () => fitAll());
