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
   * Returns the part of a text round the first word, with the words marked.
   * @param {string} text
   * @param {string[]} words
   */
  const marked = (text, words) => {
    const pattern = new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
    const start = text.length > snippetLength ? Math.max(text.search(pattern) - 60, 0) : 0;
    const shown = (start ? "…" : "") + text.slice(start, start + snippetLength) + (start + snippetLength < text.length ? "…" : "");
    return shown.replace(/\*\*|`|^#+ |^[|: -]{5,}$/gm, "").split(pattern).map((piece, i) => (i % 2 ? make("mark", {}, piece) : piece));
  };

  /** @type {(doc: Doc, words: string[]) => HTMLElement} */
  const resultOf = (doc, words) => {
    const about = make("span", { class: "meta" }, make("span", {}, doc.k), make("span", {}, doc.c ?? ""));
    if (doc.s) about.prepend(make("span", { class: `badge ${doc.o}` }, doc.s));
    const title = make("b", {}, ...marked(doc.h ?? "", words));
    const text = make("span", { class: doc.h ? "gist" : "" }, ...marked(doc.t ?? "", words));
    return make("li", {}, make("a", { href: siteRoot() + doc.a }, about, title, text));
  };

  /**
   * Returns a panel that fills itself with the results of a query.
   * @param {string} query
   */
  const panelFor = (query) => {
    const words = wordsOf(query);
    const status = make("p", { role: "status" }, say("searching"));
    const list = make("ol", { class: "rows" });
    const more = make("button", { type: "button", class: "button", hidden: "" }, say("more"));
    const panel = make("section", { class: "results" }, make("h1", {}, say("results")), status, list, more);
    const hits = find(words, () => panel.isConnected);
    const fill = async () => {
      more.hidden = true;
      for (let n = 0; n < resultsAtOnce; n++) {
        const hit = await hits.next();
        if (!panel.isConnected) return;
        if (hit.done) {
          status.textContent = list.children.length ? say("found", list.children.length) : say("none", query);
          return;
        }
        list.append(resultOf(hit.value, words));
      }
      status.textContent = say("found-some", list.children.length);
      more.hidden = false;
    };
    const tryFill = () => fill().catch(() => (status.textContent = say("failed")));
    more.addEventListener("click", tryFill);
    tryFill();
    return panel;
  };

  whenReady(() => {
    const input = document.getElementById("query");
    const main = document.querySelector("main");
    if (!(input instanceof HTMLInputElement) || !main) return;

    const show = (/** @type {string} */ query) => {
      const searching = wordsOf(query).length > 0;
      main.querySelector(".results")?.remove();
      main.classList.toggle("searching", searching);
      if (searching) main.append(panelFor(query.trim()));
    };
    // The query is kept in the address, so that Back returns to the results.
    const fromAddress = () => {
      input.value = new URLSearchParams(location.search).get("q") ?? "";
      show(input.value);
    };
    const fromInput = () => {
      const address = new URL(location.href);
      address.search = input.value ? `?q=${encodeURIComponent(input.value)}` : "";
      history.replaceState(null, "", address);
      show(input.value);
    };
    let typing = 0;
    input.addEventListener("input", () => {
      clearTimeout(typing);
      typing = setTimeout(fromInput, 120);
    });
    fromAddress();

    document.addEventListener("keydown", (event) => {
      const stops = [input, ...main.querySelectorAll(".results a")];
      const at = stops.findIndex((stop) => stop === event.target);
      const inField = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
      /** @type {Element | undefined} */
      let next;
      if (event.isComposing) return;
      if ((event.key === "/" && !inField) || (event.key === "k" && (event.ctrlKey || event.metaKey))) next = input;
      else if (at >= 0 && event.key === "ArrowDown") next = stops[at + 1];
      else if (at > 0 && event.key === "ArrowUp") next = stops[at - 1];
      else if (at === 0 && event.key === "Enter" && stops[1] instanceof HTMLElement) stops[1].click();
      else if (event.key === "Escape" && input.value) {
        input.value = "";
        fromInput();
        next = input;
      }
      if (next instanceof HTMLElement) {
        event.preventDefault();
        next.focus();
      }
    });
  });
}
