// Gives the text on a page that is clipped, covered, run over by other text, or broken inside a word.
// What `scrolling` matches is meant to scroll, so its text may lie above or below it.
async (scrolling) => {
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))); // text is fitted just before a paint
  const faults = new Set();
  const lines = [];
  const SLACK = 1.5;
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  const scrolls = (box) => box.matches(scrolling);

  /** The part of a line that is in view, or nothing if it is scrolled away. */
  function inView(line, owner, fault) {
    for (let box = owner; box; box = box.parentElement) {
      const style = getComputedStyle(box);
      const confines = style.overflow !== "visible" || style.contain.includes("strict") || box.matches(".card, button");
      if (!confines && box !== document.documentElement) continue;
      const edge =
        box === document.documentElement ? new DOMRect(0, 0, innerWidth, innerHeight) : box.getBoundingClientRect();
      if (line.left < edge.left - SLACK || line.right > edge.right + SLACK) fault("clipped at the side");
      if (line.top >= edge.top - SLACK && line.bottom <= edge.bottom + SLACK) continue;
      if (!scrolls(box)) fault("clipped");
      return null;
    }
    return line;
  }

  while (walker.nextNode()) {
    const node = walker.currentNode;
    const owner = node.parentElement;
    if (!node.data.trim() || owner.closest("svg, #world, .unseen, noscript, option")) continue;
    if (!owner.checkVisibility({ visibilityProperty: true })) continue;
    const fault = (what) => faults.add(`${what}: ${node.data.trim().slice(0, 40)}`);
    for (const word of node.data.matchAll(/\p{L}{2,20}/gu)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const [head, ...rest] = range.getClientRects();
      if (rest.some((part) => part.left < head.left)) fault("broken");
    }
    range.selectNodeContents(node);
    for (const { x, y, width, height } of range.getClientRects()) {
      const line = width && inView(new DOMRect(x, y + height * 0.15, width, height * 0.7), owner, fault); // the ink
      if (!line) continue;
      const top = document.elementFromPoint(x + width / 2, y + height / 2);
      if (top && !top.contains(owner) && !owner.contains(top)) fault("covered");
      const meets = (other) =>
        Math.min(other.right, line.right) - Math.max(other.left, line.left) > SLACK &&
        Math.min(other.bottom, line.bottom) - Math.max(other.top, line.top) > SLACK;
      if (lines.some((other) => other.node !== node && meets(other))) fault("run over");
      lines.push(Object.assign(line, { node }));
    }
  }
  return [...faults];
};
