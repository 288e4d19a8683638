// The sample table, used as a spreadsheet is. One text field lies over the current cell, with its
// text selected. So every browser types over it, and reports copy and paste, on plain HTTP too.
import { button, element, refill, setText } from "./dom.js"
import { enqueue } from "./edit_queue.js"
import { Grid } from "./table_grid.js"
import { Rows } from "./table_rows.js"

const tables = new Map() // One for each workspace. It outlives its tab, and its page.
const clamp = (value, most) => Math.max(0, Math.min(value, most))
const quoted = text => (/["\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)
const listen = (node, handlers) => Object.entries(handlers).forEach(([type, handler]) => node.addEventListener(type, handler))

export function table(message, parent) {
  if (!tables.has(message.workspace)) tables.set(message.workspace, new Table(message.workspace))
  const made = tables.get(message.workspace)
  if (made.node.parentNode !== parent) {
    parent.querySelector(".pg-table")?.remove()
    parent.append(made.node)
  }
  made.update(message)
  return () => made.commit()
}

addEventListener("beforeunload", () => tables.forEach(each => each.commit()))

class Table {
  constructor(workspace) {
    this.rows = new Rows(workspace)
    this.cursor = { row: 0, column: 0 }
    this.anchor = null // With whole rows selected: the end that the cursor is not at.
    this.typing = null // While a cell is open: its row and its text as they were.
    this.tabbedFrom = null // The column to which Enter returns.
    this.escaped = false // Tab then leaves the table.
    this.field = element("input", {
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: false,
      "aria-controls": "pg-samples",
      "aria-description": "Arrows move. Shift+Space selects a row. Escape, then Tab, leaves the table.",
    })
    listen(this.field, {
      input: () => this.open(),
      focus: () => this.draw(),
      blur: () => this.commit(),
      keydown: event => !event.isComposing && this.press(event) && event.preventDefault(),
      copy: event => this.copy(event),
      cut: event => this.copy(event) && this.erase(),
      paste: event => this.paste(event),
    })
    this.grid = new Grid(this.field)
    this.remove = button("", "Delete the selected rows (Delete)", () => this.erase(), { onmousedown: event => event.preventDefault() })
    this.notes = element("div", { class: "pg", role: "status" })
    this.node = element("div", { class: "pg-table" }, element("div", { class: "box" }, this.grid.node, this.remove), this.notes)
    listen(this.grid.node, {
      scroll: () => this.draw(),
      pointerdown: event => (this.touched = event.pointerType === "touch"),
      mousedown: event => this.point(event),
    })
    new ResizeObserver(() => this.draw()).observe(this.grid.node)
  }

  // The cursor stays with its row when others come or go.
  update(message) {
    const { rows, cursor } = this
    if (rows.has(message)) return this.draw()
    const before = rows.message && { table: String(rows.message.table), count: rows.count, cells: rows.list[cursor.row]?.cells }
    if (before && before.table !== String(message.table)) this.commit()
    rows.update(message)
    if (before?.table !== String(rows.message.table)) {
      this.cursor = { row: 0, column: 0 }
      this.anchor = null
    } else if (before.count !== rows.count) {
      cursor.row = clamp(before.cells ? (rows.find(cursor.row, before.cells) ?? cursor.row) : Infinity, rows.count - 1)
      this.anchor = null
    }
    const { notes } = rows.message
    refill(this.notes, notes, () => notes.map(([tone, text]) => element("p", { class: `note ${tone}` }, text)))
    this.draw()
    if (document.activeElement === this.field) this.grid.reveal(this.cursor)
  }

  draw() {
    const { rows, field, cursor } = this
    const selected = new Set(this.selectedRows())
    this.grid.draw(rows, cursor, row => selected.has(row))
    this.node.dataset.settled = !rows.actions.length
    this.remove.hidden = !rows.canDelete([...selected])
    setText(this.remove, selected.size > 1 ? `Delete ${selected.size.toLocaleString("en")} rows` : "Delete row")
    field.classList.toggle("open", Boolean(this.typing))
    field.ariaLabel = `${rows.header[cursor.column]}, ${rows.list[cursor.row] ? `row ${rows.list[cursor.row].name}` : "new row"}`
    if (this.typing) return field.removeAttribute("aria-activedescendant")
    const current = this.grid.body.querySelector("td[id^=pg-cell]")
    if (current) field.setAttribute("aria-activedescendant", current.id)
    else field.removeAttribute("aria-activedescendant")
    field.readOnly = !rows.canType(cursor.row, cursor.column)
    field.value = rows.text(cursor.row, cursor.column)
    if (document.activeElement === field) field.setSelectionRange(0, field.value.length)
  }

  selectedRows() {
    if (this.anchor === null) return []
    const first = Math.min(this.anchor, this.cursor.row)
    const last = Math.min(Math.max(this.anchor, this.cursor.row), this.rows.list.length - 1)
    return Array.from({ length: last - first + 1 }, (_, at) => first + at)
  }

  // With `selecting`, the rows that the cursor passes are selected.
  moveTo(row, column, selecting = false) {
    this.commit()
    this.anchor = selecting ? (this.anchor ?? this.cursor.row) : null
    this.cursor = { row: clamp(row, this.rows.count - 1), column: clamp(column, this.rows.header.length - 1) }
    this.tabbedFrom = null
    this.draw()
    this.grid.reveal(this.cursor)
  }

  // `inText` puts the caret at the end, and ← and → then move within the text.
  open(inText = false) {
    const { rows, field, cursor } = this
    if (this.typing || field.readOnly) return
    this.typing = { seen: rows.seen([cursor.row]), was: rows.text(cursor.row, cursor.column), inText }
    this.anchor = null
    if (inText) field.setSelectionRange(field.value.length, field.value.length)
    this.draw()
    this.grid.reveal(cursor)
  }

  close() {
    this.typing = null
    this.draw()
  }

  commit() {
    if (!this.typing) return
    const { seen, was } = this.typing
    const text = this.field.value.trim()
    if (text !== was) this.rows.send("TypeCell", { ...seen, column: this.cursor.column, text })
    this.close()
  }

  // Deletes the selected rows, or else empties the current cell.
  erase() {
    const selected = this.selectedRows()
    if (this.anchor === null) this.replace("")
    else if (this.rows.canDelete(selected)) {
      this.rows.send("DeleteRows", this.rows.seen(selected))
      this.moveTo(selected[0], this.cursor.column)
    }
  }

  replace(text) {
    this.open()
    this.field.value = text
    this.commit()
    this.moveTo(this.cursor.row, this.cursor.column)
  }

  // Returns whether it copied whole rows. A single cell's text is copied by the browser.
  copy(event) {
    const lines = this.selectedRows().map(row => this.rows.list[row].cells.map(quoted).join("\t"))
    if (!lines.length) return false
    event.clipboardData.setData("text/plain", lines.join("\n"))
    event.preventDefault()
    return true
  }

  paste(event) {
    const { rows, field, cursor } = this
    const text = event.clipboardData.getData("text/plain")
    const replacesAll = field.selectionEnd - field.selectionStart === field.value.length
    if (this.typing && !replacesAll && !/[\t\r\n]/.test(text.trim())) return // Part of one cell.
    event.preventDefault()
    const [row = cursor.row] = this.selectedRows()
    const column = this.anchor === null ? cursor.column : 0
    this.typing = null
    rows.send("PasteCells", { ...rows.seen([row]), column, text })
    this.moveTo(row, column)
  }

  point(event) {
    const { grid, rows, field } = this
    if (event.target === field && (this.typing || event.button)) return
    if (event.button === 1 || !grid.holds(event)) return
    event.preventDefault()
    const { row, column } = grid.cellAt(event)
    if (event.button && this.selectedRows().includes(row)) return // The menu is for the selection.
    const wholeRow = column < 0 && row < rows.list.length
    const again = row === this.cursor.row && column === this.cursor.column && document.activeElement === field
    this.moveTo(row, row < rows.count ? column : 0, event.shiftKey)
    if (wholeRow) this.anchor ??= row
    if (wholeRow && this.touched) field.blur() // Or a phone's keyboard would hide the button.
    else field.focus({ preventScroll: true })
    if (again && (event.detail === 2 || this.touched)) this.open(true)
    this.draw()
    if (!this.typing) this.selectByDragging()
  }

  selectByDragging() {
    const drag = event => {
      const row = clamp(this.grid.cellAt(event).row, this.rows.count - 1)
      if (!event.buttons) removeEventListener("mousemove", drag)
      else if (row !== this.cursor.row && Math.hypot(event.movementX, event.movementY)) this.moveTo(row, this.cursor.column, true)
    }
    addEventListener("mousemove", drag)
    addEventListener("mouseup", () => removeEventListener("mousemove", drag), { once: true })
  }

  // Returns whether the key was one of ours.
  press(event) {
    const { rows, typing, escaped } = this
    const { key, shiftKey } = event
    const { row, column } = this.cursor
    const command = event.ctrlKey || event.metaKey
    if (key !== "Shift") this.escaped = key === "Escape"
    if (event.altKey) return false
    if (command && /^[azy]$/i.test(key)) return this.pressCommand(key.toLowerCase(), shiftKey)
    const far = command ? Infinity : 1
    const down = { ArrowUp: -far, ArrowDown: far, PageUp: -this.grid.rowsInView, PageDown: this.grid.rowsInView }[key]
    const right = { ArrowLeft: -far, ArrowRight: far, Home: -Infinity, End: Infinity }[key]
    if (down) this.moveTo(row + down, column, shiftKey)
    else if (right && !typing?.inText) this.moveTo(command && !key.startsWith("Arrow") ? right : row, column + right)
    else if (key === "Tab") return !escaped && this.tab(shiftKey ? -1 : 1)
    else if (key === "Enter" && (typing || this.tabbedFrom !== null)) this.moveTo(row + (shiftKey ? -1 : 1), this.tabbedFrom ?? column)
    else if (key === "Enter" || key === "F2") this.open(true)
    else if (key === "Escape") this.escape()
    else if (typing) return false
    else if (key === "Delete" || key === "Backspace") this.erase()
    else if (key === " " && shiftKey && rows.list[row]) this.moveTo(row, column, true)
    else return false
    return true
  }

  pressCommand(key, shiftKey) {
    const { rows } = this
    if (key === "a" && this.typing) return false
    if (key === "a") {
      this.anchor = rows.list.length - 1
      this.cursor.row = 0
    } else if (key === "y" || shiftKey) {
      this.commit()
      enqueue("Redo", {}, { workspace: rows.workspace })
    } else if (!this.typing) enqueue("Undo", {}, { workspace: rows.workspace })
    this.close()
    return true
  }

  // Returns false at either end of the table, where Tab leaves it.
  tab(step) {
    const width = this.rows.header.length
    const from = this.tabbedFrom ?? this.cursor.column
    const next = this.cursor.row * width + this.cursor.column + step
    this.commit()
    if (next < 0 || next >= this.rows.count * width) return false
    const sameRow = Math.floor(next / width) === this.cursor.row
    this.moveTo(Math.floor(next / width), next % width)
    if (sameRow) this.tabbedFrom = from
    return true
  }

  // Drops what is being typed, or else puts a sample's value back in place of a mistake.
  escape() {
    const { sample, faults } = this.rows.list[this.cursor.row] ?? {}
    const mistaken = !this.typing && sample && faults[this.cursor.column] !== undefined
    this.anchor = null
    if (mistaken) this.replace(String(sample.flat()[this.cursor.column]))
    else this.close()
  }
}
