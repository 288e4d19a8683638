// A line that the learner draws over the plot. Python scores it, and colours its two sides.
import { element } from "./dom.js"
import { enqueue, flush } from "./edit_queue.js"

const SHORTEST = 12 // Pixels. A tap draws no line.
const REACH = 26 // Pixels, for grabbing an end.
const NUDGE = 6
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }

let overlay = null

export function line(message) {
  overlay ??= new Overlay()
  const made = overlay
  made.update(message)
  return () => {
    made.remove()
    if (overlay === made) overlay = null
  }
}

const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1])

class Overlay {
  constructor() {
    this.stroke = element("i")
    this.handles = ["First", "Second"].map((name, at) =>
      element("button", { type: "button", "aria-label": `${name} point of your line: the arrow keys move it`, onkeydown: event => this.nudge(at, event) }),
    )
    this.node = element("div", { class: "pg-drawn-line" }, this.stroke, ...this.handles)
    this.node.onpointerdown = event => this.grab(event)
    this.ends = null // In the plot's units.
    this.frame = requestAnimationFrame(() => this.follow())
  }

  update({ line, drawing, ack }) {
    this.node.classList.toggle("drawing", drawing)
    if (!this.held && !(this.sent?.n > ack)) this.ends = line && [line.start, line.end]
  }

  remove() {
    cancelAnimationFrame(this.frame)
    this.node.remove()
  }

  // The plot may come later than this, be zoomed or change its size.
  follow() {
    this.frame = requestAnimationFrame(() => this.follow())
    const plot = document.querySelector(".st-key-on-stage-plot .figure")
    if (!plot?.layout) return
    if (this.node.parentNode !== plot.parentNode) plot.after(this.node)
    const { margin, xaxis, yaxis, width, height } = plot.layout
    const now = JSON.stringify([margin, xaxis.range, yaxis.range, width, height, this.ends])
    if (now === this.shown) return
    this.shown = now
    this.view = [xaxis.range, [...yaxis.range].reverse()]
    this.size = [width - margin.l - margin.r, height - margin.t - margin.b]
    this.node.style.inset = `${margin.t}px ${margin.r}px ${margin.b}px ${margin.l}px`
    this.node.classList.toggle("empty", !this.ends)
    const [a, b] = this.pixels()
    this.stroke.style.transform = `translate(${a[0]}px, ${a[1]}px) rotate(${Math.atan2(b[1] - a[1], b[0] - a[0])}rad)`
    this.handles.forEach((handle, at) => (handle.style.translate = [a, b][at].map(each => `${each}px`).join(" ")))
  }

  // Before there is a line, the keyboard starts from a level one.
  pixels() {
    const [width, height] = this.size
    const toPixel = (value, axis) => ((value - this.view[axis][0]) / (this.view[axis][1] - this.view[axis][0])) * this.size[axis]
    return this.ends?.map(end => end.map(toPixel)) ?? [[0.25 * width, 0.5 * height], [0.75 * width, 0.5 * height]]
  }

  put(pixels, stroke) {
    const inside = pixels.map(end => end.map((each, axis) => Math.min(Math.max(each, 0), this.size[axis])))
    if (apart(...inside) < SHORTEST) return
    const toValue = (pixel, axis) => this.view[axis][0] + (pixel / this.size[axis]) * (this.view[axis][1] - this.view[axis][0])
    const [start, end] = (this.ends = inside.map(each => each.map(toValue)))
    this.sent = enqueue("press", { what: `line:${JSON.stringify({ start, end })}` }, { stroke, merge: (_, next) => next })
  }

  // A drag that starts on an end of the line moves that end. Any other draws a new line.
  grab(event) {
    event.stopPropagation()
    if (event.button || this.held) return
    event.preventDefault()
    const box = this.node.getBoundingClientRect()
    const place = ({ clientX, clientY }) => [clientX - box.left, clientY - box.top]
    const [from, ends, stroke] = [place(event), this.pixels(), String(Math.random())]
    const near = this.ends ? ends.findIndex(end => apart(end, from) < REACH) : -1
    const ours = act => each => each.pointerId === event.pointerId && act(each)
    this.held = true
    this.node.setPointerCapture(event.pointerId)
    this.node.onpointermove = ours(move => this.put(near < 0 ? [from, place(move)] : ends.with(near, place(move)), stroke))
    this.node.onpointerup = this.node.onpointercancel = ours(() => {
      this.held = this.node.onpointermove = null
      flush(true)
    })
  }

  nudge(at, event) {
    if (!ARROWS[event.key]) return
    event.preventDefault()
    const ends = this.pixels()
    this.put(ends.with(at, ends[at].map((each, axis) => each + NUDGE * ARROWS[event.key][axis])), "arrows")
  }
}
