const table = document.getElementById("marks");
const names = new Intl.Collator(undefined, { numeric: true });

for (const heading of table.tHead.rows[0].cells) {
  heading.addEventListener("click", () => {
    const ascending = heading.getAttribute("aria-sort") !== "ascending";
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

    const column = heading.cellIndex;
    const points = (text) => (Number.isNaN(parseFloat(text)) ? -1 : parseFloat(text));
    const compare = column === 0 ? names.compare : (a, b) => points(a) - points(b);
    const body = table.tBodies[0];
    const rows = Array.from(body.rows, (row) => [row.cells[column].textContent, row]);
    rows.sort(([a], [b]) => (ascending ? compare(a, b) : compare(b, a)));
    for (const [, row] of rows) body.append(row);
  });
}
