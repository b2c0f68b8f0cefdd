// Reloads the page when the server names another build than the page's, and
// keeps the reader's folds, focus and place. Filters are in the address.
{
  const build = document.currentScript?.dataset.build;
  const storageKey = `clearai-view:${location.pathname}`;
  const pause = 700;
  const blocks = "[id], tr, li, article, section";

  /**
   * Returns the elements that a selector matches, by names that outlast a
   * rebuild: the id or first link of the nearest block, and a count within it.
   * @param {string} selector
   */
  const byName = (selector) => {
    /** @type {Map<string, HTMLElement>} */
    const named = new Map();
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const element of document.querySelectorAll(selector)) {
      const block = element.closest(blocks);
      const name = block?.id || block?.querySelector("a")?.getAttribute("href") || "";
      counts.set(name, (counts.get(name) ?? 0) + 1);
      if (element instanceof HTMLElement) named.set(`${name} ${counts.get(name)}`, element);
    }
    return named;
  };
  const places = () => byName(`main :is(${blocks})`);
  const controls = () => byName("a, button, input, select, summary, [tabindex]");
  const topOf = (/** @type {Element} */ element) => element.getBoundingClientRect().top;

  const currentView = () => {
    // The block that begins nearest to the top of the window holds the place.
    const [place] = [...places()]
      .filter(([, element]) => element.checkVisibility() && !element.closest(".guide"))
      .map(([name, element]) => ({ name, top: topOf(element) }))
      .sort((a, b) => Math.abs(a.top) - Math.abs(b.top));
    return {
      place: scrollY ? place : undefined,
      scroll: scrollY,
      unfolded: Boolean(document.querySelector("[data-unfold][aria-pressed=true]")),
      folds: Object.fromEntries([...byName("details")].map(([name, fold]) => [name, fold.hasAttribute("open")])),
      focus: [...controls()].find(([, control]) => control === document.activeElement)?.[0] ?? "",
    };
  };

  /** @param {ReturnType<typeof currentView>} view */
  const restore = (view) => {
    if (view.unfolded) document.querySelector("[data-unfold]")?.dispatchEvent(new Event("click"));
    // Search results, and rows from other pages, arrive later.
    const arrivals = new ResizeObserver(() => {
      for (const [name, fold] of byName("details")) fold.toggleAttribute("open", view.folds[name] ?? fold.hasAttribute("open"));
      const place = view.place && places().get(view.place.name);
      scrollTo(0, place && view.place ? scrollY + topOf(place) - view.place.top : view.scroll);
      controls().get(view.focus)?.focus({ preventScroll: true });
      if (place || !view.place) arrivals.disconnect();
    });
    arrivals.observe(document.body);
    for (const move of ["wheel", "keydown", "pointerdown"]) addEventListener(move, () => arrivals.disconnect());
  };

  let composing = false;
  addEventListener("compositionstart", () => (composing = true));
  addEventListener("compositionend", () => (composing = false));

  const poll = async () => {
    const latest = await fetch("/_clearai/build").then((response) => response.text(), () => build);
    if (latest === build || composing || getSelection()?.type === "Range") {
      setTimeout(poll, pause);
      return;
    }
    sessionStorage.setItem(storageKey, JSON.stringify(currentView()));
    history.scrollRestoration = "manual";
    location.reload();
  };

  // A frame only hands the rows of a table over.
  if (window.name !== "clearai-rows") {
    addEventListener("load", () => {
      const saved = sessionStorage.getItem(storageKey);
      sessionStorage.removeItem(storageKey);
      history.scrollRestoration = "auto";
      if (saved) restore(JSON.parse(saved));
      setTimeout(poll, pause);
    });
  }
}
