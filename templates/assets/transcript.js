// A transcript: links to lines that are on another page or on none, and going
// from prompt to prompt. render/internal/transcript/frame.go writes the data.
whenReady(() => {
  const transcript = document.querySelector(".transcript");
  if (!(transcript instanceof HTMLElement)) return;
  const { first = "", from = "0", until = "Infinity", starts } = transcript.dataset;
  const lineOf = (/** @type {string} */ name) => Number(/L(\d+)$/.exec(name)?.[1] ?? NaN);

  // Only the first page knows where every page starts, so the others ask it.
  const pageOf = (/** @type {number} */ line) => {
    const page = (starts?.trim().split(" ") ?? []).filter((start) => Number(start) <= line).length + 1;
    return page > 1 ? first.replace(".html", `-${page}.html`) : first;
  };

  const showNearest = (/** @type {number} */ line) => {
    const distance = (/** @type {Element} */ element) => Math.abs(lineOf(element.id) - line);
    const nearest = [...transcript.querySelectorAll("[id]:not(.gap)")].sort((a, b) => distance(a) - distance(b))[0] ?? transcript;
    const note = make("p", { class: "notice nearest", role: "note" }, say("nearest", line));
    nearest.before(note);
    reveal(nearest);
    note.scrollIntoView();
  };

  const findLine = () => {
    const line = lineOf(location.hash);
    document.querySelector(".nearest")?.remove();
    if (!line || document.getElementById(`L${line}`)) return;
    if (line < Number(from) || line > Number(until)) location.replace(pageOf(line) + location.search + location.hash);
    else showNearest(line);
  };
  addEventListener("hashchange", findLine);
  findLine();

  const own = document.getElementById("own");
  if (starts && own instanceof HTMLAnchorElement && !location.hash && !location.search) location.replace(own.href);

  const guide = document.querySelector(".guide");
  if (!guide) return;
  const outline = [...guide.querySelectorAll("ol a")].filter((link) => link instanceof HTMLAnchorElement);
  guide.querySelector("ol")?.addEventListener("click", () => guide.querySelector("details")?.removeAttribute("open"));

  // Goes to the next prompt on this page, or else to the next in the outline.
  const step = (/** @type {1 | -1} */ direction) => {
    /** @type {<T>(list: T[]) => T | undefined} */
    const closest = (list) => list.at(direction > 0 ? 0 : -1);
    const here = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
    const prompts = [...transcript.querySelectorAll(":scope > .line[id]:not(.lane):has(> .prompt)")];
    // At the page's end the last prompts cannot reach the top, so the target counts too.
    const target = transcript.querySelector(":target")?.getBoundingClientRect().top ?? NaN;
    const edge = target >= 0 && target < innerHeight ? target : here;
    const prompt = closest(prompts.filter((line) => (line.getBoundingClientRect().top - edge) * direction > 2));
    const beyond = closest(outline.filter(({ hash }) => (direction > 0 ? lineOf(hash) > Number(until) : lineOf(hash) < Number(from))));
    if (prompt) {
      location.replace(`#${prompt.id}`);
      prompt.scrollIntoView();
    } else {
      beyond?.click();
    }
  };
  const previous = button("↑", say("previous-prompt"), () => step(-1));
  const next = button("↓", say("next-prompt"), () => step(1));
  guide.append(make("span", { class: "stepper" }, previous, next));
});
