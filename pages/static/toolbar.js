// The buttons around the plot, and their keys.
import { button, element, refill } from "./dom.js"
import { snap, zoom } from "./gestures.js"
import { icon } from "./icons.js"

const TOOLS = {
  query: ["Query", "q", "Click or drag to ask about a place"],
  add: ["Add", "a", "Click to add a sample of the chosen class"],
  brush: ["Brush", "b", "Drag to spray the chosen class"],
  move: ["Move", "m", "Drag a sample"],
  relabel: ["Relabel", "l", "Click or drag to give samples the chosen class"],
  erase: ["Erase", "e", "Click or drag to remove samples"],
  pan: ["Pan", "p", "Drag to move the view"],
}
const SHORTCUTS = [
  ...Object.values(TOOLS).map(([label, key, hint]) => [key.toUpperCase(), `${label}: ${hint.toLowerCase()}`]),
  ["1 to 9", "Choose a class"],
  ["Ctrl+Z, Ctrl+Y", "Undo, redo (⌘ on a Mac)"],
  ["+ − 0", "Zoom in, zoom out, fit; also the wheel, or a pinch"],
  ["Shift+drag", "Pan with any tool"],
  ["Arrows", "Move the star, while the plot has the focus"],
  ["Space , .", "Play, step back, step on (where there is a player)"],
  ["F, Esc", "Present, with a full-height plot and large type; leave"],
]
const USES_CLASS = ["add", "brush", "relabel"]
const STEP = 1.4

// The choice of tool and class follows the user from page to page.
export const choice = { tool: "query", slot: 0 }

// The style sheet shows the label only where there is room.
function iconButton(name, label, title, onclick, more = {}) {
  const node = button(element("span", {}, label), title, onclick, { "aria-label": label, ...more })
  node.prepend(icon(name))
  return node
}

export class Toolbar {
  constructor(canvas) {
    this.canvas = canvas
    this.tools = element("div", { class: "tools", role: "group", "aria-label": "Tools" })
    this.chips = element("div", { class: "chips", role: "group", "aria-label": "Classes" })
    this.naming = element("span", { class: "naming" })
    this.undo = iconButton("undo", "Undo", "Undo (Ctrl+Z)", () => canvas.edit("Undo", {}))
    this.redo = iconButton("redo", "Redo", "Redo (Ctrl+Y)", () => canvas.edit("Redo", {}))
    this.clear = iconButton("clear", "Clear", "Clear: start from an empty plot", () => {
      canvas.edit("Clear", {})
      if (!USES_CLASS.includes(canvas.tool())) this.choose({ tool: "add" })
    })
    const history = element("span", { class: "history" }, this.undo, this.redo, this.clear)
    this.top = element("div", { class: "toolbar" }, this.tools, history, element("div", { class: "classes-row" }, this.chips, this.naming))
    const keys = SHORTCUTS.flatMap(([key, meaning]) => [element("dt", {}, key), element("dd", {}, meaning)])
    this.zoom = element(
      "span",
      { class: "zoom" },
      button("+", "Zoom in (+)", () => zoom(canvas, 1 / STEP), { "aria-label": "Zoom in" }),
      button("−", "Zoom out (−)", () => zoom(canvas, STEP), { "aria-label": "Zoom out" }),
      button("Fit", "Show every sample (0)", () => canvas.edit("FitView", {})),
    )
    this.extras = element(
      "span",
      { class: "extras" },
      ...["png", "svg"].map(format => button(format.toUpperCase(), `Download the plot as ${format.toUpperCase()}`, () => canvas.download(format))),
      element("details", {}, element("summary", {}, "Shortcuts"), element("dl", { class: "shortcuts" }, ...keys)),
    )
  }

  choose(change) {
    Object.assign(choice, change)
    this.update()
  }

  chooseClass(slot) {
    const usable = USES_CLASS.filter(tool => this.canvas.message.tools.includes(tool))
    this.choose({ slot, tool: usable.includes(choice.tool) ? choice.tool : (usable[0] ?? choice.tool) })
  }

  update() {
    const { canvas } = this
    const { tools, classes, canUndo, canRedo, nextClass } = canvas.message
    const offered = tools.filter(tool => tool in TOOLS)
    const editable = USES_CLASS.some(tool => tools.includes(tool))
    refill(this.tools, offered, () =>
      offered.map(tool => {
        const [label, key, hint] = TOOLS[tool]
        return iconButton(tool, label, `${label}: ${hint.toLowerCase()} (${key.toUpperCase()})`, () => this.choose({ tool }), { "data-tool": tool })
      }),
    )
    refill(this.chips, classes.map(({ slot, name }) => [slot, name]), () => classes.map(each => this.chip(each)))
    this.naming.hidden = !canvas.message.naming
    refill(this.naming, [editable, Boolean(nextClass)], () => [
      ...(editable && nextClass ? [iconButton("class", "+ Class", "Add a class", () => this.addClass())] : []),
      ...(editable ? [iconButton("rename", "Rename", "Rename the chosen class", () => this.rename())] : []),
    ])
    for (const node of this.tools.children) node.setAttribute("aria-pressed", node.dataset.tool === canvas.tool())
    for (const node of this.chips.querySelectorAll("button")) node.setAttribute("aria-pressed", editable && +node.dataset.slot === canvas.slot())
    const busy = canvas.pending().length > 0
    this.undo.disabled = !canUndo && !busy
    this.redo.disabled = !canRedo && !busy
    this.tools.classList.toggle("few", offered.length < 4)
    this.chips.classList.toggle("in-use", USES_CLASS.includes(canvas.tool()))
    this.tools.hidden = offered.length < 2
    this.clear.hidden = !tools.includes("clear")
    canvas.surface.dataset.tool = canvas.tool()
    canvas.surface.classList.toggle("scrolls", offered.length < 2 || Boolean(canvas.message.bare))
  }

  chip({ slot, name, short = name, colour, glyph }) {
    const mark = element("i", { "aria-hidden": "true", style: `color:${colour}` }, glyph)
    const chip = button(short, `Draw with ${name}${slot < 9 ? ` (${slot + 1})` : ""}`, () => this.chooseClass(slot), {
      "data-slot": slot,
      "aria-label": `Class ${name}`,
      ondblclick: () => !this.naming.hidden && this.naming.children.length && this.rename(),
    })
    chip.prepend(mark)
    return chip
  }

  addClass() {
    const [slot, name] = this.canvas.message.nextClass
    this.canvas.edit("NameClass", { slot, name })
    this.chooseClass(slot)
  }

  rename() {
    const slot = this.canvas.slot()
    const chip = this.chips.querySelector(`[data-slot="${slot}"]`)
    if (!chip || chip.hidden) return
    const { name } = this.canvas.message.classes.find(each => each.slot === slot)
    const input = element("input", { value: name, "aria-label": "Class name", maxlength: 200 })
    input.onkeydown = event => {
      if (event.key === "Escape") input.value = name
      if ((event.key === "Enter" && !event.isComposing) || event.key === "Escape") this.canvas.surface.focus({ preventScroll: true })
    }
    input.onblur = () => {
      input.onblur = null
      if (input.value !== name) this.canvas.edit("NameClass", { slot, name: input.value })
      chip.hidden = false
      setTimeout(() => input.remove())
    }
    chip.hidden = true
    chip.after(input)
    input.focus()
    input.select()
  }

  // Returns whether the key was one of ours.
  press(event) {
    const { canvas } = this
    const key = event.key.toLowerCase()
    if (event.ctrlKey || event.metaKey) {
      const kind = key === "y" || (key === "z" && event.shiftKey) ? "Redo" : key === "z" ? "Undo" : null
      return Boolean(kind && canvas.edit(kind, {}))
    }
    const tool = canvas.message.tools.find(name => TOOLS[name]?.[1] === key)
    const chosen = canvas.message.classes.find(each => String(each.slot + 1) === key)
    const onPlot = event.target === canvas.surface
    const playing = !canvas.player.node.hidden
    const arrow = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, 1], arrowdown: [0, -1] }[key]
    if (tool) this.choose({ tool })
    else if (chosen) this.chooseClass(chosen.slot)
    else if (key === "+" || key === "=" || key === "-") zoom(canvas, key === "-" ? STEP : 1 / STEP)
    else if (key === "0") canvas.edit("FitView", {})
    else if (arrow && onPlot && canvas.message.tools.includes("query")) this.nudge(arrow)
    else if (key === " " && playing && (onPlot || event.target === document.body)) canvas.player.toggle()
    else if ((key === "," || key === ".") && playing) canvas.player.step(key === "," ? -1 : 1)
    else return false
    return true
  }

  nudge(direction) {
    const star = this.canvas.figure().data.find(trace => trace.uid === "query")
    const view = this.canvas.view()
    const at = [star.x[0], star.y[0]].map((value, axis) => {
      const span = view[2 * axis + 1] - view[2 * axis]
      return direction[axis] ? snap(value + (direction[axis] * span) / 50, span / 500) : value
    })
    this.canvas.edit("Query", { at }, { stroke: "arrows", merge: (_, next) => next })
  }
}
