// Sorting and filtering, for tables of the class "sortable". A column of the
// class "facet" can also be filtered by its values. The address holds the view.
//
// A long table continues on further pages, which a page on disk may not fetch.
// So each is opened in a hidden frame, and hands its rows over in a message.
{
  const minRowsToFilter = 5;
  const maxFacetValues = 30;
  const frameName = "clearai-rows";
  const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

  /** @type {(row: HTMLTableRowElement, column: number) => string} */
  const cellText = (row, column) => row.cells[column]?.textContent?.trim() ?? "";

  /** @type {(address: string) => Promise<Record<string, string>>} */
  const rowsOfPage = (address) => new Promise((resolve) => {
    const frame = make("iframe", { src: address, name: frameName, hidden: "" });
    addEventListener("message", (event) => {
      if (!event.source || event.source !== frame.contentWindow) return;
      resolve(event.data);
      frame.remove();
    });
    document.body.append(frame);
  });

  const handRowsOver = () => {
    const tables = [...document.querySelectorAll("table")].map((table) => [table.dataset.table, table.tBodies[0]?.innerHTML]);
    parent.postMessage(Object.fromEntries(tables), location.protocol === "file:" ? "*" : location.origin);
  };

  /** @type {Promise<(Record<string, string> | null)[]> | undefined} */
  let parts;

  /**
   * Returns a table's rows from all its pages, in their order.
   * @param {string} number the table's, among those of all the pages
   * @param {HTMLTableRowElement[]} own
   */
  const allRows = async (number, own) => {
    const { stem, part, count } = document.getElementById("parts")?.dataset ?? {};
    parts ??= Promise.all(Array.from({ length: Number(count) }, (_, i) =>
      (i + 1 === Number(part) ? null : rowsOfPage(`${stem}${i ? `.${i + 1}` : ""}.html`))));
    return (await parts).flatMap((tables) => (tables ? [...Object.assign(make("tbody"), { innerHTML: tables[number] ?? "" }).rows] : own));
  };

  /**
   * Returns rows in the order of a column.
   * @param {HTMLTableRowElement[]} rows
   * @param {HTMLTableCellElement} head
   */
  const sorted = (rows, head) => {
    const direction = head.ariaSort === "descending" ? -1 : 1;
    const keyed = rows.map((row) => ({ row, key: cellText(row, head.cellIndex).replace(/(\d),(?=\d{3})/g, "$1") }));
    return keyed.sort((a, b) => collator.compare(a.key, b.key) * direction).map(({ row }) => row);
  };

  /**
   * Lists a column's values in its menu, and shows the menu if it is of use.
   * @param {HTMLSelectElement} select
   * @param {HTMLTableCellElement} head
   * @param {HTMLTableRowElement[]} rows
   * @param {string} chosen
   */
  const fillMenu = (select, head, rows, chosen) => {
    const values = new Set(rows.map((row) => cellText(row, head.cellIndex)));
    select.hidden = !chosen && (values.size < 2 || values.size > Math.min(maxFacetValues, rows.length - 1));
    const listed = select.hidden ? [] : [...values.add(chosen)].filter(Boolean).sort(collator.compare);
    select.replaceChildren(new Option(say("any", head.textContent ?? ""), ""), ...listed.map((value) => new Option(value, value)));
    select.value = chosen;
  };

  /**
   * @param {HTMLTableElement} table
   * @param {HTMLTableSectionElement} body
   * @param {string} number
   */
  const addControls = (table, body, number) => {
    const heads = [...(table.tHead?.rows[0]?.cells ?? [])];
    const own = [...body.rows];
    let rows = own;
    let whole = !table.dataset.table;

    // The view is filter=words, sort=2 or sort=-2, and column2=value. A second table has filter.1 and so on.
    const named = (/** @type {string} */ name) => (number === "0" ? name : `${name}.${number}`);
    const asked = (/** @type {string} */ name) => parameter(named(name));
    const columnOf = (/** @type {HTMLTableCellElement} */ head) => head.cellIndex + 1;

    const input = make("input", { type: "search", placeholder: say("filter"), "aria-label": say("filter"), autocomplete: "off" });
    const menus = heads.filter((head) => head.matches(".facet")).map((head) =>
      ({ head, name: `column${columnOf(head)}`, select: make("select", { "aria-label": head.textContent ?? "", autocomplete: "off" }) }));
    const count = make("output");
    const caption = make("p", { class: "printed" });
    const toolbar = make("div", { class: "toolbar" }, input, ...menus.map(({ select }) => select), count);
    const fillMenus = () => menus.forEach(({ select, head, name }) => fillMenu(select, head, rows, asked(name)));

    const gather = async () => {
      const all = whole ? rows : await allRows(number, own);
      if (whole) return;
      [rows, whole] = [all, true];
      fillMenus();
      show();
    };

    const show = () => {
      const words = asked("filter").toLowerCase().split(/\s+/).filter(Boolean);
      const chosen = menus.filter(({ name }) => asked(name));
      const order = Number(asked("sort"));
      const by = heads[Math.abs(order) - 1];
      const direction = order < 0 ? "descending" : "ascending";
      for (const head of heads) head.ariaSort = head === by ? direction : null;

      const narrowed = words.length + chosen.length > 0;
      const viewed = narrowed || Boolean(by);
      const matching = rows.filter((row) => {
        const text = words.length ? [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase() : "";
        return words.every((word) => text.includes(word)) && chosen.every(({ head, select }) => select.value === cellText(row, head.cellIndex));
      });
      const shown = by ? sorted(matching, by) : viewed ? matching : own;
      if (shown.length !== body.rows.length || shown.some((row, i) => row !== body.rows[i])) {
        body.replaceChildren();
        for (const row of shown) body.append(row);
      }
      table.classList.toggle("whole", viewed && whole);

      count.value = say(whole ? "rows" : "rows-here", shown.length, rows.length);
      const names = chosen.map(({ head, select }) => `${head.textContent}: ${select.value}`);
      if (words.length) names.unshift(say("filtered", asked("filter")));
      if (by) names.push(say(direction, by.textContent ?? ""));
      caption.textContent = viewed ? [...names, count.value].join(" · ") : "";
      if (viewed) gather();
    };

    toolbar.addEventListener("input", () => {
      setParameters({ [named("filter")]: input.value, ...Object.fromEntries(menus.map(({ name, select }) => [named(name), select.value])) });
      show();
    });
    // The menus must list the values of the other pages before one is opened.
    for (const approach of ["focusin", "pointerenter"]) toolbar.addEventListener(approach, gather);
    for (const head of heads.filter((each) => !each.matches(".plot, .fixed"))) {
      const sorter = make("button", { type: "button" }, ...head.childNodes);
      sorter.addEventListener("click", () => {
        const descending = head.ariaSort ? head.ariaSort === "ascending" : head.matches(".num");
        setParameters({ [named("sort")]: `${descending ? "-" : ""}${columnOf(head)}` });
        show();
      });
      head.append(sorter);
    }

    const fromAddress = () => {
      input.value = asked("filter");
      fillMenus();
      show();
    };
    addEventListener("popstate", fromAddress);
    fromAddress();
    const filterable = (own.length >= minRowsToFilter || !whole) && !table.querySelector(".plot");
    toolbar.hidden = !filterable && body.rows.length === own.length;
    (table.closest(".scroll") ?? table).before(toolbar, caption);
  };

  whenReady(() => {
    if (window.name === frameName) return handRowsOver();
    document.querySelectorAll("table").forEach((table, i) => {
      const body = table.tBodies[0];
      if (body && table.matches(".sortable") && (body.rows.length > 1 || table.dataset.table)) addControls(table, body, table.dataset.table ?? String(i));
    });
  });
}
