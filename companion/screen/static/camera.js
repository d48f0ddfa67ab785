// Zooms and pans a sheet within its box, by wheel, fingers and keys. It only transforms, so nothing is laid out again.

const CLOSEST = 12;
const A_CLICK = 5; // pixels that a pointer may stray and still be clicking
const KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

/**
 * `moved()` follows each change by hand. `grab(target)` may take a drag for itself, by returning
 * `{move(dx, dy), drop(dx, dy), cancel()}`, in pixels of the screen. `click(target)` is a press that did not drag.
 */
export function camera(box, sheet, { moved, grab, click }) {
  const view = { zoom: 1, x: 0, y: 0 }; // x and y are in widths and heights of the box, so they outlast a resize
  const pointers = new Map();
  let press = null;

  function set(zoom, x, y, eased = false) {
    Object.assign(view, { zoom, x: clamp(x, 1 - zoom, 0), y: clamp(y, 1 - zoom, 0) });
    sheet.classList.toggle("eased", eased);
    box.classList.toggle("close", zoom > 1);
    sheet.style.transform = `translate(${view.x * 100}%, ${view.y * 100}%) scale(${zoom})`;
  }

  function within({ clientX, clientY }) {
    const frame = box.getBoundingClientRect();
    return [(clientX - frame.x) / frame.width, (clientY - frame.y) / frame.height];
  }

  function zoomBy(factor, [x, y] = [0.5, 0.5]) {
    const zoom = clamp(view.zoom * factor, 1, CLOSEST);
    set(zoom, x - ((x - view.x) * zoom) / view.zoom, y - ((y - view.y) * zoom) / view.zoom);
    moved();
  }

  function pan(x, y) {
    set(view.zoom, view.x + x, view.y + y);
    moved();
  }

  box.addEventListener("wheel", (event) => {
    const scrolls = document.documentElement.scrollHeight > innerHeight;
    if (scrolls && view.zoom === 1 && !event.ctrlKey) return;
    event.preventDefault();
    zoomBy(2 ** (-clamp(event.deltaY * (event.ctrlKey || event.deltaMode ? 8 : 1), -120, 120) / 300), within(event));
  });

  sheet.onpointerdown = (event) => {
    if (event.button) return;
    sheet.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    press?.held?.cancel();
    press = pointers.size === 1 ? { from: event, target: event.target, held: grab(event.target) } : null;
  };

  const strayed = (event) => [event.clientX - press.from.clientX, event.clientY - press.from.clientY];

  sheet.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    if (press && !(press.dragged ||= Math.hypot(...strayed(event)) > A_CLICK)) return;
    pointers.set(event.pointerId, event);
    if (press?.held) return press.held.move(...strayed(event));
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    const apart = (one) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
    if (other) return zoomBy(apart(event) / apart(last), within(other));
    const [[x, y], [fromX, fromY]] = [within(event), within(last)];
    pan(x - fromX, y - fromY);
  };

  sheet.onpointerup = sheet.onpointercancel = (event) => {
    if (!pointers.delete(event.pointerId) || !press) return;
    if (event.type === "pointercancel") press.held?.cancel();
    else if (press.dragged) press.held?.drop(...strayed(event));
    else click(press.target);
    press = null;
  };

  // Focusing a hidden part would scroll the box.
  box.onscroll = () => box.scrollTo(0, 0);

  box.onkeydown = (event) => {
    const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 0 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (factor !== undefined) zoomBy(factor);
    else if (event.key in KEYS && view.zoom > 1) pan(...KEYS[event.key].map((way) => way / 8));
    else return;
    event.preventDefault();
  };

  return {
    view,
    zoomBy,
    /** Glides until a point of the sheet, given in its widths and heights, is in the middle. */
    ease: (zoom, x = 0.5, y = 0.5) => set(zoom, 0.5 - x * zoom, 0.5 - y * zoom, true),
  };
}
