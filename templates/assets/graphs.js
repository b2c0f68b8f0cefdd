// Panning and zooming a graph: by dragging, pinching, Ctrl and the wheel, the
// buttons, or the arrow keys with +, - and 0. It only changes the viewBox.
{
  const zoomStep = 1.4;
  const maxZoom = 40;
  const dragThreshold = 4;

  /**
   * @param {HTMLElement} frame
   * @param {SVGSVGElement} svg
   */
  const makeMovable = (frame, svg) => {
    const box = svg.viewBox.baseVal;
    const home = { x: box.x, y: box.y, width: box.width, height: box.height };

    /** @type {(x: number, y: number) => DOMPoint} */
    const toDrawing = (x, y) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()?.inverse());

    /** @type {(dx: number, dy: number) => void} */
    const pan = (dx, dy) => {
      const scale = svg.getScreenCTM()?.a ?? 1;
      box.x -= dx / scale;
      box.y -= dy / scale;
    };

    const zoom = (/** @type {number} */ factor, at = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2)) => {
      const ratio = Math.min(Math.max(box.width / factor, home.width / maxZoom), home.width * 2) / box.width;
      box.x = at.x - (at.x - box.x) * ratio;
      box.y = at.y - (at.y - box.y) * ratio;
      box.width *= ratio;
      box.height *= ratio;
      frame.classList.add("moved");
    };

    const reset = () => {
      Object.assign(box, home);
      frame.classList.remove("moved");
    };

    frame.classList.add("movable");
    frame.append(make("div", { class: "zoom" },
      button("+", say("zoom-in"), () => zoom(zoomStep)),
      button("−", say("zoom-out"), () => zoom(1 / zoomStep)),
      button(say("zoom-reset"), say("zoom-reset"), reset)));

    frame.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoom(Math.exp(-event.deltaY / 300), toDrawing(event.clientX, event.clientY));
    }, { passive: false });

    /** @type {Record<string, () => void>} */
    const keys = {
      "+": () => zoom(zoomStep), "=": () => zoom(zoomStep), "-": () => zoom(1 / zoomStep), "0": reset,
      ArrowLeft: () => pan(60, 0), ArrowRight: () => pan(-60, 0), ArrowUp: () => pan(0, 60), ArrowDown: () => pan(0, -60),
    };
    frame.addEventListener("keydown", (event) => {
      const act = keys[event.key];
      if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    });

    /** @type {Map<number, PointerEvent>} */
    const pointers = new Map();
    let dragging = false;
    frame.addEventListener("dragstart", (event) => event.preventDefault());
    frame.addEventListener("pointerdown", (event) => {
      if (event.button === 0) pointers.set(event.pointerId, event);
      dragging = false;
    });
    frame.addEventListener("pointermove", (event) => {
      const last = pointers.get(event.pointerId);
      if (!last) return;
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (!dragging && Math.hypot(dx, dy) < dragThreshold) return;
      // Capturing sends the click to the frame, so that a drag follows no link.
      dragging = true;
      frame.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, event);
      const other = [...pointers.values()].find((pointer) => pointer !== event);
      if (!other) return pan(dx, dy);
      const reach = (/** @type {PointerEvent} */ from) => Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY) || 1;
      zoom(reach(event) / reach(last), toDrawing(other.clientX, other.clientY));
    });
    for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) {
      addEventListener(end, (event) => pointers.delete(event.pointerId));
    }
  };

  whenReady(() => {
    for (const svg of document.querySelectorAll(".drawing > svg")) {
      if (svg instanceof SVGSVGElement && svg.parentElement) makeMovable(svg.parentElement, svg);
    }
  });
}
