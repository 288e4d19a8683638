// Plays the stages of a fit. Python has drawn every frame, so none of this waits for the server.
import { button, element, rule, setText } from "./dom.js"

const markRow = rule()
const markStage = rule() // So that a family's style sheet can follow the player.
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

function setAttributes(bySelector = {}) {
  for (const [selector, attributes] of Object.entries(bySelector)) {
    const nodes = document.querySelectorAll(selector)
    for (const [name, text] of Object.entries(attributes)) {
      const values = text.split("|")
      nodes.forEach((node, index) => node.setAttribute(name, values[index] ?? values[0]))
    }
  }
}

// On a curve, the star is as high as its probability, with its caption on the side that has room.
const raised = ({ textposition }, height) =>
  height === undefined ? {} : { y: [height], textposition: textposition.replace(/\w+/, height > 0.5 ? "bottom" : "top") }

const bytesOf = text => Uint8Array.from(atob(text ?? ""), character => character.charCodeAt(0))

// A stage has a number, such as its epoch, and a place among the frames. Some numbers are skipped.
export class Player {
  // `commit` tells Python the number where the player has come to rest. `ask` asks it for the frames.
  constructor(commit, ask) {
    this.commit = commit
    this.ask = ask
    this.setting = "iteration" // The one that holds the number: this, or "fold".
    this.numbers = [0]
    this.at = 0 // The place that was last wanted.
    this.held = null // The place under the user's hand, or being played.
    this.play = button("Play", "Play or pause (Space)", () => this.toggle(), { class: "play" })
    this.slider = element("input", {
      type: "range",
      class: "stages",
      min: 0,
      oninput: () => this.hold(this.slider.valueAsNumber, true),
      onchange: () => this.rest(this.slider.valueAsNumber),
    })
    this.label = element("span")
    this.node = element(
      "div",
      { class: "player", role: "group", "aria-label": "Player" },
      this.play,
      button("‹", "One step back (,)", () => this.step(-1), { "aria-label": "Step back" }),
      button("›", "One step on (.)", () => this.step(1), { "aria-label": "Step forward" }),
      this.slider,
      this.label,
    )
  }

  get last() {
    return this.numbers.length - 1
  }

  placeOf(number) {
    return Math.max(0, this.numbers.findLastIndex(each => each <= (number ?? Infinity)))
  }

  hold(at, stop = false) {
    if (stop) this.stop()
    this.held = at
    tell()
  }

  rest(at) {
    this.stop()
    this.held = null
    this.at = Math.max(0, Math.min(at, this.last))
    const follows = this.setting === "iteration" && at >= this.last // It stays at the end of a longer fit.
    this.commit({ [this.setting]: follows ? null : this.numbers[this.at] })
  }

  step(by) {
    this.rest((this.held ?? this.at) + by)
  }

  stop() {
    clearInterval(this.timer)
    this.timer = null
    setText(this.play, "Play")
  }

  // A fold is no iteration, so what was being played ends when the one gives way to the other.
  turnTo(setting = "iteration") {
    if (setting === this.setting) return
    this.stop()
    this.held = null
    this.setting = setting
  }

  toggle() {
    if (this.timer) return this.rest(this.held)
    this.hold(this.at >= this.last ? 0 : this.at)
    setText(this.play, "Pause")
    const advance = () => this.ready && (this.held + 1 >= this.last ? this.rest(this.last) : this.hold(this.held + 1))
    this.timer = setInterval(advance, this.setting === "fold" ? 1200 : Math.max(60, Math.min(700, 6000 / this.last)))
  }

  // The figure at the stage with this number, or null if there is nothing to show yet.
  apply(figure, message, wanted) {
    const { stages } = message
    const frames = received?.stamp === stages.stamp ? received.frames : null
    if (!frames && !stages.still) return null
    this.ready = Boolean(frames)
    this.numbers = stages.numbers
    this.at = Math.min(this.held ?? this.placeOf(wanted), this.last)
    const request = `${message.visit} ${stages.stamp}`
    if (this.asked !== request) this.asked = null
    if (!frames && this.held !== null && !this.asked) {
      this.asked = request
      this.ask(stages.stamp)
    }

    const at = frames ? this.at : this.placeOf(stages.at)
    const frame = (this.numbers[at] === stages.at && stages.still) || frames[at]
    const answer = stages.answers[at]
    const [opacities, sizes] = [bytesOf(frame.opacity), bytesOf(frame.sizes)]
    const ofRows = (bytes, trace, usual) => {
      const spacing = (message.rows - 1) / (bytes.length - 1) || 1
      return trace.customdata.map(row => (bytes[Math.round(row / spacing)] ?? usual) / usual)
    }
    const earlier = axis =>
      frames.slice(0, at).flatMap((each, index) => (at <= 12 || index % Math.ceil(at / 12) === 0 ? each.lines.fitted[axis] : []))
    const data = figure.data.map(trace => {
      if (trace.uid === "earlier") return { ...trace, x: earlier("x"), y: earlier("y") }
      if (trace.uid === "query") return { ...trace, ...raised(trace, answer.height), text: [answer.caption], marker: { ...trace.marker, color: answer.colour ?? trace.marker.color } }
      if (!trace.customdata) return { ...trace, ...frame.lines?.[trace.uid] }
      const [usual, scales] = [trace.marker.size, frame.sizes && ofRows(sizes, trace, 100)]
      const size = scales?.map(scale => scale * usual) ?? usual
      return { ...trace, marker: { ...trace.marker, size, usual, opacity: ofRows(opacities, trace, 255) } }
    })
    setAttributes(frames?.[at].attributes)
    this.show(this.numbers[at], stages, { ...frame.texts, headline: answer.headline })
    return { data, layout: { ...figure.layout, images: [frame.image] } }
  }

  show(at, { noun, stamp }, texts) {
    const position = `${noun} ${this.numbers[this.at]} of ${this.numbers.at(-1)}`
    this.slider.max = this.last
    this.slider.value = this.at
    this.slider.ariaLabel = noun[0].toUpperCase() + noun.slice(1)
    this.slider.ariaValueText = position
    setText(this.label, position)
    this.label.dataset.longest = `${noun} ${this.numbers.at(-1)} of ${this.numbers.at(-1)}`
    for (const node of document.querySelectorAll("[data-live]")) setText(node, texts[node.dataset.live] ?? "")
    for (const node of document.querySelectorAll("[data-frames]")) setText(node, node.dataset.frames.split("|")[this.placeOf(at)] ?? node.textContent)
    if (at === iteration && this.stamp === stamp) return
    const sameFit = this.stamp === stamp
    iteration = at
    this.stamp = stamp
    markStage(`.st-key-panel .pg { --pg-stage: ${at} }`)
    markRow(`.pg [data-iteration="${at}"] { background: var(--pg-marked); font-weight: 600 }`)
    const follow = () => {
      scrollLog()
      markers.forEach(mark => mark())
    }
    if (sameFit) follow()
    else setTimeout(follow, 300) // A new fit's log and loss curve arrive after its plot.
  }
}
