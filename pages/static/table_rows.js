// The sample table's rows as text: Python's latest, plus the edits still on their way to it.
import { enqueue, unansweredEdits } from "./edit_queue.js"
import { setTabItem, tabItem } from "./storage.js"

export class Rows {
  constructor(workspace) {
    this.workspace = workspace
    this.actions = []
    this.kept = tabItem(`drafts ${workspace}`) // Unfinished rows, to hand to a new visit.
  }

  has(message) {
    return ["visit", "ack", "digest", "table", "tools"].every(name => String(this.message?.[name]) === String(message[name]))
  }

  update(message) {
    const { visit, table, drafts } = message
    const newVisit = this.visit !== visit
    const unanswered = action => action.n > message.ack && (!newVisit || unansweredEdits().includes(action))
    this.visit = visit
    this.actions = this.actions.filter(unanswered)
    const restoring = !drafts && this.kept?.drafts.length && this.kept.visit !== visit
    if (restoring && newVisit) enqueue("RestoreDrafts", { table: this.kept.table, drafts: this.kept.drafts }, { workspace: this.workspace })
    if (restoring && String(this.message?.table) === String(table)) return // What is on screen is newer.
    if (!restoring) {
      this.kept = { visit, table, drafts: drafts ?? [] }
      setTabItem(`drafts ${this.workspace}`, message.private || !drafts?.length ? null : this.kept)
    }
    this.message = message
    this.lengths = message.header.map((name, at) => // Of each column's longest text.
      message.texts.includes(at) ? message.values.reduce((most, values) => Math.max(most, values[at].length), name.length) : name.length)
    this.list = message.values.map((values, row) => ({ cells: [...values.map(String), message.labels[row]], isSample: true, number: message.numbers[row] }))
    for (const { row, cells, faults, sample } of drafts ?? []) {
      this.list.splice(row, sample ? 1 : 0, { cells, faults, isSample: Boolean(sample), sample, number: this.list[row]?.number })
    }
    for (const action of this.actions) this.preview(action)
    this.number()
  }

  // Samples have the plot's numbers. Unfinished rows are counted apart, as in Python's messages.
  number() {
    let unfinished = 0
    for (const row of this.list) row.name = row.isSample ? String(row.number) : `new ${++unfinished}`
  }

  get header() {
    return this.message.header
  }

  // With the blank row, if there is one.
  get count() {
    return this.list.length + (this.allows("add") ? 1 : 0)
  }

  isText(column) {
    return column === this.header.length - 1 || this.message.texts.includes(column)
  }

  allows(tool) {
    return this.message.tools.includes(tool)
  }

  canType(row, column) {
    if (!this.list[row]?.isSample) return this.allows("add")
    return this.allows(column === this.header.length - 1 ? "relabel" : "move")
  }

  canDelete(rows) {
    return rows.length > 0 && (this.allows("erase") || rows.every(row => !this.list[row].isSample))
  }

  text(row, column) {
    return this.list[row]?.cells[column] ?? ""
  }

  // The rows as an edit names them: by place, with what they show. The blank row has no name.
  seen(rows) {
    const named = rows.filter(row => this.list[row]).map(row => [row, this.list[row].cells])
    return { table: this.message.table, count: this.list.length, rows: Object.fromEntries(named) }
  }

  // The row nearest to `row` that shows these cells, if any does.
  find(row, cells) {
    const shows = at => this.list[at]?.cells.every((cell, column) => cell === cells[column])
    for (let away = 0; away <= Math.max(row, this.list.length); away++) {
      const found = [row - away, row + away].find(shows)
      if (found !== undefined) return found
    }
  }

  send(kind, body) {
    const drafts = String(this.kept.table) === String(body.table) ? this.kept.drafts : []
    const action = enqueue(kind, { ...body, drafts }, { workspace: this.workspace })
    this.actions.push(action)
    this.preview(action)
    this.number()
  }

  preview({ kind, body }) {
    const places = Object.entries(body.rows).map(([row, cells]) => this.find(+row, cells) ?? +row)
    if (kind === "DeleteRows") {
      const gone = new Set(places)
      this.list = this.list.filter((_, row) => !gone.has(row))
    } else if (kind === "TypeCell" && body.column < this.header.length) {
      const row = Math.min(places[0] ?? Infinity, this.list.length)
      const old = this.list[row] ?? { cells: this.header.map(() => "") }
      const cells = old.cells.with(body.column, body.text)
      const typed = { ...old, cells, faults: { ...old.faults, [body.column]: undefined } }
      this.list.splice(row, 1, ...(cells.some(Boolean) ? [typed] : []))
    }
  }
}
