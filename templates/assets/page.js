// What every page does: the theme, unfolding, and helpers for the other scripts.
// The site reads without any of them.

/**
 * Returns a label, with its {0}, {1}, ... filled in.
 * @param {string} name
 * @param {...(string | number)} values
 */
function say(name, ...values) {
  return (LABELS[name] ?? name).replace(/\{(\d)\}/g, (_, i) => String(values[Number(i)]));
}

/**
 * Makes an element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {() => void} start */
function whenReady(start) {
  document.addEventListener("DOMContentLoaded", start);
}

{
  const root = document.documentElement;
  const themeKey = "clearai-theme";
  root.classList.add("js");

  /**
   * Reads or writes the stored theme. A browser may forbid storage.
   * @param {string} [theme]
   */
  const stored = (theme) => {
    try {
      if (theme) localStorage.setItem(themeKey, theme);
      return localStorage.getItem(themeKey);
    } catch {
      return null;
    }
  };
  const chosen = stored();
  if (chosen) root.dataset.theme = chosen;

  const switchTheme = () => {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
    stored(root.dataset.theme);
  };

  // Unfolds what the address points to, or follows it to the page that it moved to.
  const revealTarget = () => {
    const target = document.getElementById(location.hash.slice(1));
    if (!target) return;
    if (target instanceof HTMLAnchorElement && target.closest(".forward")) return location.replace(target.href);
    for (let fold = target.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
    if (target.matches(".line, .result, tr")) for (const fold of target.querySelectorAll("details")) fold.open = true;
    target.scrollIntoView();
  };

  whenReady(() => {
    document.getElementById("theme")?.addEventListener("click", switchTheme);
    const unfold = document.querySelector("[data-unfold]");
    unfold?.addEventListener("click", () => {
      const open = unfold.ariaPressed !== "true";
      unfold.ariaPressed = String(open);
      for (const fold of document.querySelectorAll("details")) fold.open = open;
    });
    const current = document.querySelector("nav [aria-current]");
    if (current instanceof HTMLElement) current.parentElement?.scrollTo(current.offsetLeft - 80, 0);
    revealTarget();
  });
  addEventListener("hashchange", revealTarget);

  // Paper cannot be unfolded. A transcript's tool calls print as they are shown.
  addEventListener("beforeprint", () => {
    const closed = [...document.querySelectorAll("details")].filter((fold) => !fold.open && !fold.closest(".transcript"));
    for (const fold of closed) fold.open = true;
    addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
  });
}
