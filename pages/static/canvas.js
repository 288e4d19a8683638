// The plot that can be drawn on: Python's latest figure, plus the edits still on their way to it.
import { caughtUp } from "./connection.js"
import { element, isTyping, refill, rule, setText } from "./dom.js"
import { download, painter } from "./drawing.js"
import { listen } from "./gestures.js"
import { drawMarks } from "./marks.js"
import { followers, Player } from "./player.js"
import { notePainted, enqueue } from "./edit_queue.js"
import { previewed } from "./preview.js"
import { withShapes } from "./shapes.js"
import { choice, Toolbar } from "./toolbar.js"

const canvases = new Map()
const markPicked = rule()
let actions = [] // Shared, so that the plots of one workspace zoom together.
let picked = null // The `data-rows` of the table row or cell that the user chose.

export function canvas(message, parent) {
  if (!canvases.has(parent)) canvases.set(parent, new Canvas(parent))
  const made = canvases.get(parent)
  if (!made.has(message)) made.update(message)
  else if (made.ink !== getComputedStyle(made.plot).color) made.painter.ask() // The theme changed.
  return () => {
    canvases.delete(parent)
    made.remove()
  }
}

export function canvasEarly(message) {
  const made = [...canvases.values()].find(each => each.message.name === message.name)
  if (made?.message.workspace === message.workspace && !made.has(message)) made.update(message)
}

class Canvas {
  constructor(parent) {
    this.plot = element("div", { class: "figure", role: "img" })
    this.surface = element("div", { class: "surface", tabindex: 0, role: "group", "aria-label": "Plot" }, this.plot)
    this.toolbar = new Toolbar(this)
    this.player = new Player(
      values => this.edit("Set", { values }),
      stamp => enqueue("frames", { stamp }, { workspace: this.message.workspace }),
    )
    this.pin = null // The sample in the user's hand.
    this.count = element("b")
    this.key = element("span", { class: "key" })
    this.says = element("p", { class: "says" })
    this.surface.append(this.toolbar.zoom)
    const footer = element("div", { class: "footer" }, this.count, this.key, this.toolbar.extras)
    this.node = element("div", { class: "pg-canvas" }, this.toolbar.top, this.surface, this.player.node, footer, this.says)
    parent.append(this.node)
    this.painter = painter(this.plot, () => this.paint())
    this.follow = now => this.message.stages && this.painter.ask(now)
    followers.add(this.follow)
    listen(this)
  }

  has(message) {
    return this.message?.visit === message.visit && this.message.run >= message.run
  }

  update(message) {
    if (this.message && this.message.samples !== message.samples) pick(null)
    if (this.message?.workspace !== message.workspace) this.player.stop()
    this.player.turnTo(message.stages?.setting)
    this.message = message
    const slowest = Math.min(...[...canvases.values()].map(each => each.message?.ack ?? 0))
    actions = actions.filter(action => action.n > slowest)
    this.node.classList.toggle("bare", Boolean(message.bare))
    this.player.node.hidden = !message.stages?.playable
    this.plot.setAttribute("aria-label", message.says)
    setText(this.says, message.says)
    setText(this.count, message.count)
    refill(this.key, message.key, () =>
      message.key.map(([mark, colour, meaning]) =>
        element("span", { class: "key-entry" }, element("i", { "aria-hidden": "true", style: colour && `color:${colour}` }, mark), meaning),
      ),
    )
    this.toolbar.update()
    this.painter.ask(true)
    if (slowest >= message.ack) notePainted(message.ack)
    if (picked) setTimeout(() => picked && !document.querySelector(`[data-rows="${picked}"]`) && pick(null), 400)
  }

  remove() {
    followers.delete(this.follow)
    this.player.stop()
    this.painter.stop()
    this.node.remove()
  }

  tool() {
    const { tools, bare } = this.message
    return tools.includes(choice.tool) && !bare ? choice.tool : tools.find(tool => tool !== "clear")
  }

  slot() {
    const coming = this.pending().filter(action => action.kind === "NameClass").map(action => action.body.slot)
    const slots = [...this.message.classes.map(each => each.slot), ...coming]
    return slots.includes(choice.slot) ? choice.slot : (slots[0] ?? 0)
  }

  pending() {
    return actions.filter(action => action.workspace === this.message.workspace && action.n > this.message.ack)
  }

  figure() {
    return previewed(this.message, this.pending())
  }

  view() {
    const { xaxis, yaxis } = this.figure().layout
    return [...xaxis.range, ...yaxis.range]
  }

  edit(kind, body, options = {}) {
    const action = enqueue(kind, body, { workspace: this.message.workspace, ...options })
    if (actions.at(-1) !== action) actions.push(action)
    for (const each of canvases.values()) each.painter.ask()
    this.toolbar.update()
    return action
  }

  paint() {
    let figure = this.figure()
    if (this.message.stages) {
      const { setting } = this.player
      const chosen = this.pending().findLast(action => action.body.values && setting in action.body.values)
      figure = this.player.apply(figure, this.message, chosen ? chosen.body.values[setting] : this.message.stages.at)
    }
    if (!figure) return
    if (picked) figure.data.push(rings(figure, new Set(picked.split(",").map(Number))))
    this.shown = figure
    this.ink = getComputedStyle(this.plot).color
    drawMarks(this.plot, withShapes(figure, this.plot), this.pin)
    this.node.dataset.run = this.message.run
    this.node.dataset.settled = !this.pending().length
  }

  async download(format) {
    await caughtUp() // The click may have committed a typed value.
    download(this.plot, this.shown, format)
  }
}

function rings(figure, rows) {
  const chosen = axis => figure.data.flatMap(trace => trace[axis].filter((_, index) => rows.has(trace.customdata?.[index])))
  const marker = { symbol: "circle-open", size: rows.size > 20 ? 16 : 26, color: "var(--st-text-color)", line: { width: rows.size > 20 ? 1.5 : 3 } }
  return { type: "scatter", mode: "markers", uid: "picked", name: "chosen", x: chosen("x"), y: chosen("y"), marker, hoverinfo: "skip" }
}

function pick(rows) {
  if (rows === picked) return
  picked = rows
  markPicked(rows ? `.pg [data-rows="${rows}"] { outline: 2px solid currentColor; outline-offset: -2px }` : "")
  for (const each of canvases.values()) each.painter.ask()
}

// Tables and diagrams point at samples, stages and parts of the model through these attributes.
function activate(target) {
  const { rows, iteration, ask, focus } = target.closest?.("[data-rows], [data-iteration], [data-ask], [data-focus]")?.dataset ?? {}
  const [first] = canvases.values()
  if (iteration) first?.player.rest(first.player.placeOf(+iteration))
  else if (ask) first?.edit("AskRow", { row: +ask })
  else if (focus !== undefined) first?.edit("Set", { values: { focus: focus ? +focus : null } })
  else if (/^[\d,]+$/.test(rows ?? "")) pick(rows === picked ? null : rows)
  else return false
  return true
}

document.addEventListener("click", event => activate(event.target))
document.addEventListener("keydown", event => {
  const [first] = canvases.values()
  if (!first || event.altKey || event.defaultPrevented || isTyping(event.target)) return
  if (event.key === "Escape") return pick(null)
  const target = [...canvases.values()].find(each => each.surface === event.target) ?? first
  if (((event.key === "Enter" || event.key === " ") && activate(event.target)) || target.toolbar.press(event)) event.preventDefault()
})
