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

/**
 * Makes a button that shows a sign and is named by a label.
 * @param {string} text
 * @param {string} label
 * @param {() => void} act
 */
function button(text, label, act) {
  const element = make("button", { type: "button", class: "button", "aria-label": label, title: label }, text);
  element.addEventListener("click", act);
  return element;
}

/**
 * Returns a parameter of the page's address.
 * @param {string} name
 */
function parameter(name) {
  return new URLSearchParams(location.search).get(name) ?? "";
}

/**
 * Keeps values in the address, so that a link, a reload and Back show the same.
 * @param {Record<string, string>} values an empty one is removed
 */
function setParameters(values) {
  const address = new URL(location.href);
  for (const [name, value] of Object.entries(values)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(null, "", address);
}

/**
 * Unfolds an element and brings it into view.
 * @param {Element} element
 */
function reveal(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
  if (element.matches(".line, .result, tr")) for (const fold of element.querySelectorAll("details")) fold.open = true;
  element.scrollIntoView();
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
    if (target instanceof HTMLAnchorElement && target.closest(".forward")) location.replace(target.pathname + location.search + target.hash);
    else if (target) reveal(target);
  };

  whenReady(() => {
    document.getElementById("theme")?.addEventListener("click", switchTheme);
    const unfold = document.querySelector("[data-unfold]");
    unfold?.addEventListener("click", () => {
      const open = unfold.ariaPressed !== "true";
      unfold.ariaPressed = String(open);
      for (const fold of document.querySelectorAll("details")) fold.open = open && fold.id !== "outline";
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
