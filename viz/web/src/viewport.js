// Pan and zoom for an SVG picture, by mouse, touch and keyboard.

/** How far a pointer may slip, in pixels, and still click. */
const SLIP = 4;
/** The least scale at which names can be read. */
const READABLE = 0.55;
/** The room around parts that are brought into view, in units of the picture. */
const MARGIN = 24;

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

/**
 * @param {HTMLElement} stage the picture's frame
 * @param {SVGSVGElement} svg
 */
export function viewport(stage, svg) {
  const { width, height } = svg.viewBox.baseVal;
  /** The point in the middle of the frame, and pixels for each unit of the picture. */
  const camera = { x: width / 2, y: height / 2, scale: 1 };
  /** @type {Map<number, { x: number, y: number }>} */
  const pointers = new Map();
  let [travelled, fitted] = [0, true];

  const fitting = () => Math.min(stage.clientWidth / width, stage.clientHeight / height, 1.25) || 1;

  function apply() {
    fitted = false;
    const [across, down] = [stage.clientWidth / camera.scale, stage.clientHeight / camera.scale];
    svg.setAttribute(
      "viewBox",
      `${camera.x - across / 2} ${camera.y - down / 2} ${across} ${down}`,
    );
  }

  function fit() {
    Object.assign(camera, { x: width / 2, y: height / 2, scale: fitting() });
    apply();
    fitted = true;
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  function pan(right, down) {
    camera.x = Math.min(Math.max(camera.x - right / camera.scale, 0), width);
    camera.y = Math.min(Math.max(camera.y - down / camera.scale, 0), height);
    apply();
  }

  /**
   * @param {number} factor
   * @param {{ x: number, y: number }} [pivot] the point of the window that stays in place
   */
  function zoom(factor, pivot) {
    const frame = stage.getBoundingClientRect();
    const scale = Math.min(Math.max(camera.scale * factor, fitting() / 2), 3);
    const growth = 1 - scale / camera.scale;
    camera.scale = scale;
    if (!pivot) return apply();
    pan(
      (pivot.x - frame.x - frame.width / 2) * growth,
      (pivot.y - frame.y - frame.height / 2) * growth,
    );
  }

  /**
   * Brings these parts into view together, as large as they fit up to a size that is easy to read.
   * @param {SVGGraphicsElement[]} parts
   */
  function reveal(parts) {
    const frame = stage.getBoundingClientRect();
    const areInside = parts.every((part) => {
      const { left, right, top, bottom } = part.getBoundingClientRect();
      return (
        left >= frame.left && right <= frame.right && top >= frame.top && bottom <= frame.bottom
      );
    });
    if (parts.length === 0 || (areInside && camera.scale >= READABLE)) return;
    const boxes = parts.map((part) => part.getBBox());
    const left = Math.min(...boxes.map((box) => box.x)) - MARGIN;
    const right = Math.max(...boxes.map((box) => box.x + box.width)) + MARGIN;
    const top = Math.min(...boxes.map((box) => box.y)) - MARGIN;
    const bottom = Math.max(...boxes.map((box) => box.y + box.height)) + MARGIN;
    const fitting = Math.min(frame.width / (right - left), frame.height / (bottom - top));
    Object.assign(camera, {
      x: (left + right) / 2,
      y: (top + bottom) / 2,
      scale: Math.min(Math.max(camera.scale, 0.75), fitting),
    });
    apply();
  }

  stage.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 500)), event);
    },
    { passive: false },
  );
  stage.addEventListener("pointerdown", (event) => {
    pointers.set(event.pointerId, event);
    travelled = 0;
  });
  stage.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    pointers.set(event.pointerId, event);
    travelled += distance(event, last);
    if (other) zoom(distance(event, other) / (distance(last, other) || 1), other);
    else pan(event.x - last.x, event.y - last.y);
  });
  for (const end of /** @type {const} */ (["pointerup", "pointercancel", "pointerleave"])) {
    stage.addEventListener(end, ({ pointerId }) => pointers.delete(pointerId));
  }
  stage.addEventListener("click", (event) => travelled > SLIP && event.stopPropagation(), {
    capture: true,
  });
  stage.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) pan(...arrow);
    else if (event.key === "+" || event.key === "=") zoom(1.25);
    else if (event.key === "-") zoom(0.8);
    else if (event.key === "0") fit();
    else return;
    event.preventDefault();
  });
  return { fit, zoom, reveal, resize: () => (fitted ? fit() : apply()) };
}

/**
 * @param {{ x: number, y: number }} a
 * @param {{ x: number, y: number }} b
 */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
