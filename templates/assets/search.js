// Search. The data is written by render/internal/search, which explains it.

/**
 * @typedef {object} Doc
 * @property {string} a address
 * @property {string} k kind
 * @property {string} [c] context
 * @property {string} [s] status
 * @property {string} [o] the class of the status
 * @property {string} [h] title
 * @property {string} [t] text
 *
 * @typedef {{shards: {name: string, filter: string}[], next: string}} Catalogue
 */
{
  const resultsAtOnce = 30;
  const snippetLength = 220;
  /** @type {Map<string, Promise<unknown>>} */
  const loaded = new Map();
  const siteRoot = () => document.body.dataset.root ?? "";

  /**
   * Loads a piece of data. It is a script, since a page on disk may not fetch.
   * @param {string} name
   */
  const load = (name) => {
    const piece = loaded.get(name) ?? new Promise((resolve, reject) => {
      const script = make("script", { src: `${siteRoot()}search/${name}.js` });
      script.onload = () => resolve(Reflect.get(script, "payload"));
      script.onerror = () => {
        loaded.delete(name);
        reject(new Error(name));
      };
      document.head.append(script);
    });
    loaded.set(name, piece);
    return piece;
  };

  /**
   * Returns the grams of a lower-case query, as filter.go takes them from a text.
   * @param {string} query
   */
  const gramsOf = (query) => {
    const grams = [];
    for (let i = 0; i < query.length; i++) {
      const code = (/** @type {number} */ n) => query.charCodeAt(i + n);
      const from = query.slice(i, i + 3);
      if (/^[0-9a-z]{3}/.test(from)) grams.push((code(0) << 16) | (code(1) << 8) | code(2));
      if (/^[\u3040-\ud7af]{2}/.test(from)) grams.push((code(0) << 16) | code(1));
    }
    return grams;
  };

  /** @type {(filter: string, grams: number[]) => boolean} */
  const admits = (filter, grams) => {
    const bytes = atob(filter);
    return grams.every((gram) => {
      const bit = Math.imul(gram, 0x9e3779b1) >>> 15;
      return bytes.charCodeAt((bit >> 3) & (bytes.length - 1)) & (1 << (bit & 7));
    });
  };

  /**
   * Splits a query into words. Quotes keep a phrase together, and a change from
   * Chinese to Latin letters parts words as a space does.
   * @param {string} query
   */
  const wordsOf = (query) =>
    [...query.toLowerCase().matchAll(/["“]([^"”]+)["”]|[\u3040-\ud7af]+|[^\s"“”\u3040-\ud7af]+/g)].map((match) => match[1] ?? match[0]);

  /**
   * Yields the documents that hold every word, loading only what is asked for.
   * @param {string[]} words
   * @param {() => boolean} wanted false once another query has taken over
   * @returns {AsyncGenerator<Doc, void>}
   */
  async function* find(words, wanted) {
    const grams = gramsOf(words.join(" "));
    const holdsAll = (/** @type {string} */ text) => words.every((word) => text.includes(word));
    const seen = new Set();
    for (let name = "catalogue"; name; ) {
      const catalogue = /** @type {Catalogue} */ (await load(name));
      for (const shard of catalogue.shards.filter(({ filter }) => admits(filter, grams))) {
        if (!wanted()) return;
        const docs = /** @type {Doc[]} */ (await load(shard.name));
        const hits = docs.filter((doc) => holdsAll(`${doc.h ?? ""}\n${doc.t ?? ""}`.toLowerCase()));
        // A title that is little more than the query comes first.
        const rank = (/** @type {Doc} */ doc) => (doc.h && holdsAll(doc.h.toLowerCase()) ? Math.min(doc.h.length - words.join(" ").length, 8) : 9);
        for (const doc of hits.sort((a, b) => rank(a) - rank(b))) {
          if (!seen.has(doc.a + doc.k)) yield doc;
          seen.add(doc.a + doc.k);
        }
      }
      name = catalogue.next;
    }
  }

  /**
   * Returns a pattern that splits a text at the words, and keeps them.
   * @param {string[]} words
   */
  const patternOf = (words) => new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");

  /** @type {(text: string, pattern: RegExp) => (string | HTMLElement)[]} */
  const withMarks = (text, pattern) => text.split(pattern).map((piece, i) => (i % 2 ? make("mark", {}, piece) : piece));

  /**
   * Returns the part of a text round the first word, with the words marked.
   * @param {string} text
   * @param {string[]} words
   */
  const marked = (text, words) => {
    const pattern = patternOf(words);
    const start = text.length > snippetLength ? Math.max(text.search(pattern) - 60, 0) : 0;
    const shown = (start ? "…" : "") + text.slice(start, start + snippetLength) + (start + snippetLength < text.length ? "…" : "");
    return withMarks(shown.replace(/\*\*|`|^#+ |^[|: -]{5,}$/gm, ""), pattern);
  };

  /** @type {(doc: Doc, query: string) => HTMLElement} */
  const resultOf = (doc, query) => {
    const words = wordsOf(query);
    const about = make("span", { class: "meta" }, make("span", {}, doc.k), make("span", {}, doc.c ?? ""));
    if (doc.s) about.prepend(make("span", { class: `badge ${doc.o}` }, doc.s));
    const title = make("b", {}, ...marked(doc.h ?? "", words));
    const text = make("span", { class: doc.h ? "gist" : "" }, ...marked(doc.t ?? "", words));
    const address = doc.a.replace(/#|$/, (hash) => `?${new URLSearchParams({ mark: query })}${hash}`);
    return make("li", {}, make("a", { href: siteRoot() + address }, about, title, text));
  };

  /**
   * Marks the words of a query on the page that a result led to, and shows the
   * text that holds the most of them.
   * @param {Element} within
   * @param {string[]} words
   */
  const markWords = (within, words) => {
    const pattern = patternOf(words);
    const walker = document.createTreeWalker(within, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
    let best, most = 0;
    for (const text of texts.filter((each) => pattern.test(each.data) && !each.parentElement?.closest("svg, select, .unseen, .number"))) {
      const held = words.filter((word) => text.data.toLowerCase().includes(word)).length;
      // One element takes the text's place, which a flex or grid parent needs.
      const pieces = make("span", {}, ...withMarks(text.data, pattern));
      text.replaceWith(pieces);
      if (held > most) [best, most] = [pieces.querySelector("mark"), held];
    }
    if (!best) return;
    const mark = best;
    const bring = () => {
      reveal(mark);
      mark.scrollIntoView({ block: "center", inline: "nearest" });
    };
    bring();
    // The browser goes to the address's own target once more when the page has loaded.
    addEventListener("load", () => requestAnimationFrame(bring));
  };

  /**
   * Returns a panel that fills itself with the results of a query.
   * @param {string} query
   */
  const panelFor = (query) => {
    const status = make("p", { role: "status" }, say("searching"));
    const list = make("ol", { class: "rows" });
    const more = make("button", { type: "button", class: "button", hidden: "" }, say("more"));
    const element = make("section", { class: "results" }, make("h1", {}, say("results")), status, list, more);
    const hits = find(wordsOf(query), () => element.isConnected);
    const fill = async () => {
      const before = list.children.length;
      let done = false;
      while (!done && list.children.length < before + resultsAtOnce) {
        const hit = await hits.next();
        if (hit.done) done = true;
        else list.append(resultOf(hit.value, query));
      }
      const count = list.children.length;
      // The first new result stands where the button stood.
      if (document.activeElement === more) list.children[Math.min(before, count - 1)]?.querySelector("a")?.focus({ preventScroll: true });
      more.hidden = done;
      status.textContent = !done ? say("found-some", count) : count ? say("found", count) : say("none", query);
    };
    const tryFill = () => fill().catch(() => (status.textContent = say("failed")));
    more.addEventListener("click", tryFill);
    return { query, element, filled: tryFill() };
  };

  whenReady(() => {
    const input = document.getElementById("query");
    const main = document.querySelector("main");
    if (!(input instanceof HTMLInputElement) || !main) return;

    /** @type {ReturnType<typeof panelFor> | undefined} */
    let panel;
    /** @type {{focus: Element | null, top: number} | undefined} Where the reader was before searching. */
    let origin;
    let typing = 0;

    const show = () => {
      clearTimeout(typing);
      const query = wordsOf(input.value).length ? input.value.trim() : "";
      setParameters({ q: input.value });
      if (query === (panel?.query ?? "")) return;
      if (!origin || (!panel && origin.focus === input)) origin = { focus: input, top: scrollY };
      panel?.element.remove();
      panel = query ? panelFor(query) : undefined;
      main.classList.toggle("searching", Boolean(panel));
      if (panel) main.append(panel.element);
      scrollTo(0, panel ? 0 : origin.top);
    };
    const showSoon = () => {
      clearTimeout(typing);
      typing = setTimeout(show, 120);
    };
    const close = () => {
      const { focus, top } = origin ?? { focus: input, top: scrollY };
      input.value = "";
      show();
      origin = undefined;
      input.blur();
      if (focus instanceof HTMLElement) focus.focus({ preventScroll: true });
      scrollTo(0, top);
    };
    // The results may still be those of an earlier query, or not be loaded yet.
    const withFirstResult = async (/** @type {(link: HTMLElement) => void} */ act) => {
      show();
      const asked = panel;
      await asked?.filled;
      const link = asked?.element.querySelector("a");
      if (link?.isConnected) act(link);
    };

    // While an input method composes, the field holds letters that are not the query.
    input.addEventListener("compositionstart", () => clearTimeout(typing));
    input.addEventListener("compositionend", showSoon);
    input.addEventListener("input", (event) => (event instanceof InputEvent && event.isComposing) || showSoon());
    input.addEventListener("blur", () => panel || (origin = undefined));

    document.addEventListener("keydown", (event) => {
      // Safari ends a composition before the key that ended it, and gives that key the code 229.
      if (event.isComposing || event.keyCode === 229) return;
      const stops = [input, ...main.querySelectorAll(".results :is(a, button:not([hidden]))")].filter((stop) => stop instanceof HTMLElement);
      const at = stops.findIndex((stop) => stop === event.target);
      const inField = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
      if ((event.key === "/" && !inField) || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
        origin ??= { focus: document.activeElement, top: scrollY };
        input.focus();
      } else if (at === 0 && event.key === "Enter") withFirstResult((link) => link.click());
      else if (at === 0 && event.key === "ArrowDown") withFirstResult((link) => link.focus());
      else if (at > 0 && event.key === "ArrowDown") stops[at + 1]?.focus();
      else if (at > 0 && event.key === "ArrowUp") stops[at - 1]?.focus();
      else if (event.key === "Escape" && (panel || at === 0)) close();
      else return;
      event.preventDefault();
    });

    input.value = parameter("q");
    if (input.value) show();
    const sought = wordsOf(parameter("mark"));
    if (sought.length) markWords(document.getElementById(location.hash.slice(1)) ?? main, sought);
  });
}
