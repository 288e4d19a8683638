// Draws the rows of the sample table that are in view, and lays the text field over one cell.
import { element, refill, setText } from "./dom.js"

const ROW_PX = 28 // As in table.css.
const SPARE_ROWS = 8 // Drawn beyond each edge, so that scrolling shows no gap.

export class Grid {
  constructor(field) {
    this.field = field
    this.head = element("tr", { "aria-rowindex": 1 })
    this.body = element("tbody")
    const label = { id: "pg-samples", role: "grid", "aria-label": "Samples", "aria-multiselectable": true }
    this.table = element("table", label, element("thead", {}, this.head), this.body)
    this.sheet = element("div", { class: "rows" }, this.table, field)
    this.node = element("div", { class: "frame" }, this.sheet)
  }

  // `cursor` is the current cell, and `selected` says whether a whole row is.
  draw(rows, cursor, selected) {
    const { header, count } = rows
    refill(this.head, header, () => ["row", ...header].map(name => element("th", { scope: "col", title: name }, name)))
    header.forEach((_, column) => this.head.cells[column + 1].toggleAttribute("data-text", rows.isText(column)))
    const shown = Math.min(count, Math.ceil(this.node.clientHeight / ROW_PX) + 2 * SPARE_ROWS)
    const first = Math.max(0, Math.min(Math.floor(this.node.scrollTop / ROW_PX) - SPARE_ROWS, count - shown))
    const widths = rows.lengths.map(length => Math.min(Math.max(6.5, 1.2 + 0.5 * length), 16)) // In rem, to fit the text.
    widths.push(Math.min(widths.pop(), 8)) // The class is always in view, and must leave room.
    const columns = widths.map(width => `minmax(0, ${width}fr)`).join(" ")
    this.sheet.style.cssText = `--columns: ${columns}; --width: ${widths.reduce((a, b) => a + b)}rem; height: ${(count + 1) * ROW_PX}px`
    this.body.style.transform = `translateY(${first * ROW_PX}px)`
    this.table.ariaRowCount = count + 1

    // The elements are reused, since a click or a swipe is lost if its element is replaced.
    if (this.body.rows[0]?.cells.length !== header.length + 1) this.body.replaceChildren()
    while (this.body.rows.length > shown) this.body.lastChild.remove()
    while (this.body.rows.length < shown) {
      this.body.append(element("tr", {}, element("th", { scope: "row" }), ...header.map(() => element("td"))))
    }
    for (const [at, line] of [...this.body.rows].entries()) fill(line, rows, first + at, cursor, selected(first + at))

    const { offsetLeft, offsetWidth } = this.head.cells[cursor.column + 1]
    this.field.style.cssText = `top: ${(cursor.row + 1) * ROW_PX}px; left: ${offsetLeft}px; width: ${offsetWidth}px`
    this.field.toggleAttribute("data-text", rows.isText(cursor.column))
  }

  get rowsInView() {
    return Math.floor(this.node.clientHeight / ROW_PX) - 1
  }

  reveal({ row, column }) {
    const { node } = this
    const { offsetLeft, offsetWidth } = this.head.cells[column + 1]
    const left = offsetLeft - this.head.cells[0].offsetWidth
    node.scrollTop = Math.min(row * ROW_PX, Math.max(node.scrollTop, (row + 2) * ROW_PX - node.clientHeight))
    if (column + 1 === this.head.lastChild.cellIndex) return
    const right = offsetLeft + offsetWidth + this.head.lastChild.offsetWidth
    node.scrollLeft = Math.min(left, Math.max(node.scrollLeft, right - node.clientWidth))
  }

  // The cell under the pointer. Column −1 holds the row numbers, and rows go on below the last.
  cellAt({ clientX, clientY }) {
    const row = Math.floor((clientY - this.sheet.getBoundingClientRect().top) / ROW_PX) - 1
    const edges = [...this.head.cells].map(cell => cell.getBoundingClientRect())
    const onClass = clientX >= edges.at(-1).left // It lies over the other columns.
    return { row, column: (onClass ? edges.length - 1 : edges.findIndex(({ right }) => clientX < right)) - 1 }
  }

  // Is the pointer on the rows or the space below them, and not on the header or a scroll bar?
  holds({ target, clientX, clientY }) {
    const { left, top } = this.node.getBoundingClientRect()
    const inside = clientX < left + this.node.clientWidth && clientY < top + this.node.clientHeight
    return inside && !target.closest("thead") && (target !== this.node || clientY >= this.sheet.getBoundingClientRect().bottom)
  }
}

function fill(line, rows, row, cursor, selected) {
  const [number, ...cells] = line.cells
  const { faults, isSample, name } = rows.list[row] ?? {}
  line.dataset.row = row
  line.ariaRowIndex = row + 2
  line.ariaSelected = selected
  line.className = isSample ? "" : "new"
  setText(number, name ?? "+")
  number.ariaLabel = rows.list[row] ? null : "New row"
  for (const [column, cell] of cells.entries()) {
    const fault = faults?.[column]
    setText(cell, rows.text(row, column))
    cell.id = row === cursor.row && column === cursor.column ? `pg-cell-${row}-${column}` : ""
    cell.title = fault || rows.text(row, column)
    cell.className = fault ? "wrong" : fault === "" ? "missing" : ""
    cell.toggleAttribute("data-text", rows.isText(column))
    cell.ariaInvalid = Boolean(fault)
    cell.ariaReadOnly = !rows.canType(row, column)
  }
}
