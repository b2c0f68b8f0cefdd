// Sorting and filtering, for tables of the class "sortable". A column of the
// class "facet" can also be filtered by its values.
{
  const minRowsToFilter = 5;
  const maxFacetValues = 30;
  const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

  /** @type {(row: HTMLTableRowElement, column: number) => string} */
  const cellText = (row, column) => row.cells[column]?.textContent?.trim() ?? "";

  /**
   * @param {HTMLTableCellElement} head
   * @param {HTMLTableCellElement[]} heads
   * @param {HTMLTableRowElement[]} rows
   */
  const addSorting = (head, heads, rows) => {
    const button = make("button", { type: "button" }, ...head.childNodes);
    const numeric = head.classList.contains("num");
    head.append(button);
    button.addEventListener("click", () => {
      const descending = head.ariaSort ? head.ariaSort === "ascending" : numeric;
      for (const other of heads) other.ariaSort = null;
      head.ariaSort = descending ? "descending" : "ascending";
      const keyed = rows.map((row) => ({ row, key: cellText(row, head.cellIndex).replace(/(\d),(?=\d{3})/g, "$1") }));
      keyed.sort((a, b) => collator.compare(a.key, b.key) * (descending ? -1 : 1));
      rows[0]?.parentElement?.append(...keyed.map(({ row }) => row));
    });
  };

  /**
   * @param {HTMLTableCellElement} head
   * @param {HTMLTableRowElement[]} rows
   */
  const facetOf = (head, rows) => {
    const values = [...new Set(rows.map((row) => cellText(row, head.cellIndex)))];
    if (!head.classList.contains("facet") || values.length < 2 || values.length > Math.min(maxFacetValues, rows.length - 1)) return [];
    const name = head.textContent ?? "";
    const options = values.filter(Boolean).sort(collator.compare).map((value) => make("option", { value }, value));
    const select = make("select", { "aria-label": name }, make("option", { value: "" }, say("any", name)), ...options);
    return [{ column: head.cellIndex, select }];
  };

  /**
   * @param {HTMLTableElement} table
   * @param {HTMLTableCellElement[]} heads
   * @param {HTMLTableRowElement[]} rows
   */
  const addFilters = (table, heads, rows) => {
    const input = make("input", { type: "search", placeholder: say("filter"), "aria-label": say("filter") });
    const facets = heads.flatMap((head) => facetOf(head, rows));
    const count = make("output");
    const toolbar = make("div", { class: "toolbar" }, input, ...facets.map(({ select }) => select), count);
    const texts = new Map(rows.map((row) => [row, [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase()]));
    const apply = () => {
      const words = input.value.toLowerCase().split(/\s+/);
      let shown = 0;
      for (const [row, text] of texts) {
        const wanted = words.every((word) => text.includes(word)) &&
          facets.every(({ column, select }) => !select.value || select.value === cellText(row, column));
        row.hidden = !wanted;
        if (wanted) shown++;
      }
      count.value = say(document.querySelector(".pager") ? "rows-here" : "rows", shown, rows.length);
    };
    toolbar.addEventListener("input", apply);
    (table.closest(".scroll") ?? table).before(toolbar);
    apply();
  };

  whenReady(() => {
    for (const table of document.querySelectorAll("table")) {
      const heads = [...(table.tHead?.rows[0]?.cells ?? [])];
      const rows = [...(table.tBodies[0]?.rows ?? [])];
      if (!table.classList.contains("sortable") || rows.length < 2) continue;
      if (rows.length >= minRowsToFilter && !table.querySelector(".plot")) addFilters(table, heads, rows);
      for (const head of heads) if (!head.matches(".plot, .fixed")) addSorting(head, heads, rows);
    }
  });
}
