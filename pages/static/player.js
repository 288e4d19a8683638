// Plays the stages of a fit. Python has drawn every frame, so none of this waits for the server.
import { button, element, rule, setText } from "./dom.js"

const markRow = rule()
let received = null
let iteration = null

export const followers = new Set() // Plots, which paint the frames.
export const markers = new Set() // Charts, which mark the iteration that a plot has painted.
export const shownIteration = () => iteration
const tell = (now = false) => followers.forEach(follower => follower(now))

export function frames(message) {
  if (received?.stamp === message.stamp) return
  received = message
  tell(true)
}

function scrollLog() {
  const row = document.querySelector(`[data-iteration="${iteration}"]`)
  const box = row?.closest(".scroll")
  if (box) box.scrollTop = row.offsetTop - box.clientHeight / 2
}

export class Player {
  // `commit` tells Python where the player has come to rest.
  constructor(commit) {
    this.commit = commit
    this.last = 0
    this.held = null // The iteration under the user's hand, or being played.
    this.play = button("Play", "Play or pause (Space)", () => this.toggle(), { class: "play" })
    this.slider = element("input", {
      type: "range",
      min: 0,
      "aria-label": "Iteration",
      oninput: () => this.hold(this.slider.valueAsNumber, true),
      onchange: () => this.rest(this.slider.valueAsNumber),
    })
    this.label = element("span")
    this.node = element(
      "div",
      { class: "player", role: "group", "aria-label": "Iterations" },
      this.play,
      button("‹", "One step back (,)", () => this.step(-1), { "aria-label": "Step back" }),
      button("›", "One step on (.)", () => this.step(1), { "aria-label": "Step forward" }),
      this.slider,
      this.label,
    )
  }

  hold(at, stop = false) {
    if (stop) this.stop()
    this.held = at
    tell()
  }

  rest(at) {
    this.stop()
    this.held = null
    this.commit(at >= this.last ? null : Math.max(at, 0))
  }

  step(by) {
    this.rest((this.held ?? iteration) + by)
  }

  stop() {
    clearInterval(this.timer)
    this.timer = null
    setText(this.play, "Play")
  }

  toggle() {
    if (this.timer) return this.rest(this.held)
    this.hold(iteration >= this.last ? 0 : iteration)
    setText(this.play, "Pause")
    const advance = () => (this.held + 1 >= this.last ? this.rest(this.last) : this.hold(this.held + 1))
    this.timer = setInterval(advance, Math.max(60, Math.min(700, 6000 / this.last)))
  }

  // The figure at an iteration, or null if its frames have not arrived yet.
  apply(figure, message, wanted) {
    const { stages } = message
    if (received?.stamp !== stages.stamp) return null
    this.last = received.frames.length - 1
    const at = Math.min(this.held ?? wanted ?? this.last, this.last)
    const frame = received.frames[at]
    const earlier = received.frames.slice(0, at).filter((_, index) => at <= 12 || index % Math.ceil(at / 12) === 0)
    const bytes = Uint8Array.from(atob(frame.opacity ?? ""), character => character.charCodeAt(0))
    const spacing = (message.rows - 1) / (bytes.length - 1) || 1
    const data = figure.data.map(trace => {
      if (trace.uid === "fitted") return { ...trace, x: frame.x ?? [], y: frame.y ?? [] }
      if (trace.uid === "earlier") return { ...trace, x: earlier.flatMap(each => each.x ?? []), y: earlier.flatMap(each => each.y ?? []) }
      if (trace.uid === "query") return { ...trace, text: [stages.answers[at].caption] }
      if (!trace.customdata) return trace
      const opacity = trace.x.map((_, index) => (bytes[Math.round(trace.customdata[index] / spacing)] ?? 255) / 255)
      return { ...trace, marker: { ...trace.marker, opacity } }
    })
    this.show(at, stages.noun, { ...frame.texts, headline: stages.answers[at].headline })
    return { data, layout: { ...figure.layout, images: [frame.image] } }
  }

  show(at, noun, texts) {
    this.slider.max = this.last
    this.slider.value = at
    setText(this.label, `${noun} ${at} of ${this.last}`)
    for (const node of document.querySelectorAll("[data-live]")) setText(node, texts[node.dataset.live] ?? "")
    for (const node of document.querySelectorAll("[data-frames]")) setText(node, node.dataset.frames.split("|")[at] ?? node.textContent)
    if (at === iteration && this.stamp === received.stamp) return
    const sameFit = this.stamp === received.stamp
    iteration = at
    this.stamp = received.stamp
    markRow(`.pg [data-iteration="${at}"] { background: var(--pg-marked); font-weight: 600 }`)
    const follow = () => {
      scrollLog()
      markers.forEach(mark => mark())
    }
    if (sameFit) follow()
    else setTimeout(follow, 300) // A new fit's log and loss curve arrive after its plot.
  }
}
