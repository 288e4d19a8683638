// Turns the pointer into edits. Hits are found by geometry, so no click depends on what plotly drew.
import { flush } from "./edit_queue.js"

const REACH = 13 // Pixels, for grabbing, erasing and relabelling.
const SPRAY = 18
const latest = (_, next) => next
const joined = (before, next) => ({ ...next, points: [...before.points, ...next.points] })

// Rounds to the power of ten just below `step`, which keeps drawn numbers short.
export function snap(value, step) {
  const decimals = Math.ceil(-Math.log10(step) - 1e-9)
  if (decimals > 100) return value
  return decimals >= 0 ? +value.toFixed(decimals) : +`${Math.round(value / 10 ** -decimals)}e${-decimals}`
}

// Converts between the screen and the plot's units, as they are now.
function ruler(canvas) {
  const box = canvas.plot.getBoundingClientRect()
  const { l, r, t, b } = canvas.message.figure.layout.margin
  const [left, top, width, height] = [box.left + l, box.top + t, box.width - l - r, box.height - t - b]
  const [x0, x1, y0, y1] = canvas.view()
  const [dx, dy] = [(x1 - x0) / width, (y1 - y0) / height]
  const exact = ([x, y]) => [x0 + (x - left) * dx, y1 - (y - top) * dy]
  return {
    dx,
    dy,
    exact,
    inside: ([x, y]) => x >= left && x <= left + width && y >= top && y <= top + height,
    clamp: ([x, y]) => [Math.min(Math.max(x, left), left + width), Math.min(Math.max(y, top), top + height)],
    value: at => [snap(exact(at)[0], (x1 - x0) / 500), snap(exact(at)[1], (y1 - y0) / 500)],
    pixel: (x, y) => [left + (x - x0) / dx, top + (y1 - y) / dy],
  }
}

const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1])

// Places every `spacing` pixels after `from`, up to `to`.
function along(from, to, spacing) {
  const count = Math.floor(apart(from, to) / spacing)
  return Array.from({ length: count }, (_, i) => from.map((start, axis) => start + ((to[axis] - start) * (i + 1)) / count))
}

// Scales the view by `factor` about a point in the plot's units, then shifts it.
export function zoom(canvas, factor, about = null, shift = [0, 0], from = canvas.view()) {
  const view = [0, 1].flatMap(axis => {
    const [low, high] = from.slice(2 * axis)
    const centre = about?.[axis] ?? (low + high) / 2
    const span = (high - low) * factor
    const start = snap(centre + (low - centre) * factor + shift[axis], span / 5000)
    return [start, snap(start + span, span / 5000)]
  })
  const sane = ([low, high]) => high - low > Math.max(1e-9 * Math.abs(low), 1e-303) && -low < 1e304 && high < 1e304
  if (sane(view) && sane(view.slice(2))) canvas.edit("Set", { values: { view } }, { merge: latest })
}

// The nearest mark within `reach` pixels, among the traces that are `wanted`.
function nearest(canvas, rule, at, reach, wanted) {
  let found = null
  for (const trace of canvas.figure().data.filter(wanted)) {
    trace.x.forEach((x, index) => {
      const gap = apart(rule.pixel(x, trace.y[index]), at)
      if (gap <= (found?.gap ?? reach)) found = { gap, trace, place: [x, trace.y[index]], row: trace.customdata?.[index] }
    })
  }
  return found
}

// Each tool starts at a place, and returns what to do as the pointer moves on and when it lifts.
const TOOLS = {
  query(canvas, rule, at, stroke, reach) {
    const put = (place, row) => canvas.edit("Query", { at: place, row }, { stroke, merge: latest })
    const sample = nearest(canvas, rule, at, reach / 3, trace => trace.customdata)
    put(sample?.place ?? rule.value(at), sample?.row) // A click on a sample asks about exactly that one.
    let dragging = false
    return { move: to => (dragging ||= apart(at, to) > 2) && put(rule.value(rule.clamp(to))) }
  },

  add(canvas, rule, at, stroke) {
    canvas.edit("Add", { points: [rule.value(at)], slot: canvas.slot() }, { stroke })
    return {}
  },

  brush(canvas, rule, at, stroke) {
    let last = at
    const spray = places => {
      const scatter = () => SPRAY * (Math.random() - Math.random())
      const points = places.map(([x, y]) => [x + scatter(), y + scatter()]).filter(rule.inside).map(rule.value)
      if (points.length) canvas.edit("Add", { points, slot: canvas.slot() }, { stroke, merge: joined })
    }
    spray([at, at, at])
    const timer = setInterval(() => spray([last]), 120)
    const move = to => {
      const places = along(last, to, 9)
      if (places.length) last = to
      spray(places)
    }
    return { move, end: () => clearInterval(timer) }
  },

  move(canvas, rule, at, stroke, reach) {
    const found = nearest(canvas, rule, at, reach, trace => trace.customdata || trace.uid === "query")
    if (!found) return {}
    if (found.trace.uid === "query") return canvas.message.tools.includes("query") ? TOOLS.query(canvas, rule, at, stroke, 0) : {}
    let start = found.place
    canvas.pin = { place: found.place, indexIn: trace => trace.customdata?.indexOf(found.row) }
    const move = pixel => {
      const to = rule.value(rule.clamp(pixel))
      if (canvas.message.figure.layout.yaxis.visible === false) to[1] = 0
      if (canvas.message.figure.layout.meta === "curve") to[1] = start[1]
      const merge = (before, next) => ({ ...next, start: before.start })
      canvas.edit("Move", { start, to, row: found.row ?? 0 }, { stroke, merge })
      start = to
    }
    const end = () => {
      canvas.pin = null
      canvas.painter.ask()
    }
    return { move, end }
  },

  erase: (...given) => sweep("Erase", {}, ...given),
  relabel: (...given) => sweep("Relabel", { slot: given[0].slot() }, ...given),

  pan(canvas, rule, at) {
    const from = canvas.view()
    return { move: to => zoom(canvas, 1, null, [(at[0] - to[0]) * rule.dx, (to[1] - at[1]) * rule.dy], from) }
  },
}

function sweep(kind, more, canvas, rule, at, stroke, reach) {
  let last = at
  const touch = places => {
    const body = { points: places.map(rule.exact), reach: [reach * rule.dx, reach * rule.dy], ...more }
    canvas.edit(kind, body, { stroke, merge: joined })
  }
  touch([at])
  const move = to => {
    const places = along(last, to, reach / 3)
    if (!places.length) return
    last = to
    touch(places)
  }
  return { move }
}

function pinch(canvas, fingers) {
  const middle = ([a, b]) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2]
  const [rule, from, start] = [ruler(canvas), canvas.view(), [...fingers.values()]]
  const move = () => {
    const now = [...fingers.values()]
    if (now.length < 2) return
    const factor = apart(...start) / Math.max(apart(...now), 1)
    const [before, after] = [rule.exact(middle(start)), rule.exact(middle(now))]
    zoom(canvas, factor, before, before.map((value, axis) => (value - after[axis]) * factor), from)
  }
  return { move }
}

export function listen(canvas) {
  const { surface } = canvas
  const fingers = new Map()
  const place = event => [event.clientX, event.clientY]
  let gesture = null
  let waiting = null // A touch starts its tool late, in case a second finger is on its way.

  const start = () => {
    gesture = waiting()
    waiting = null
  }
  const finish = () => {
    gesture?.end?.()
    gesture = waiting = null
    flush(true)
  }

  surface.onpointerdown = event => {
    const [at, rule, touch] = [place(event), ruler(canvas), event.pointerType === "touch"]
    if (event.button > 1 || event.target.closest("button") || !rule.inside(at)) return
    event.preventDefault()
    surface.focus({ preventScroll: true })
    surface.setPointerCapture(event.pointerId)
    fingers.set(event.pointerId, at)
    finish()
    if (fingers.size > 1) return void (gesture = pinch(canvas, fingers))
    // A step shows no Fit button on a phone, so one stray finger must not push the samples away.
    if (touch && canvas.tool() === "pan" && surface.closest(".st-key-on-stage-plot")) return
    const tool = TOOLS[event.button === 1 || event.shiftKey ? "pan" : canvas.tool()]
    waiting = () => tool(canvas, rule, at, String(Math.random()), touch ? 1.6 * REACH : REACH)
    if (!touch) start()
  }
  surface.onpointermove = event => {
    if (!fingers.has(event.pointerId)) return
    if (waiting && apart(fingers.get(event.pointerId), place(event)) < 6) return
    if (waiting) start()
    fingers.set(event.pointerId, place(event))
    gesture?.move?.(place(event))
  }
  surface.onpointerup = surface.onpointercancel = event => {
    if (!fingers.delete(event.pointerId)) return
    if (waiting && event.type === "pointerup") start()
    finish()
  }
  surface.onwheel = event => {
    const rule = ruler(canvas)
    if (!rule.inside(place(event))) return
    event.preventDefault()
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1)
    zoom(canvas, Math.exp(Math.max(-150, Math.min(150, pixels)) / 600), rule.exact(place(event)))
  }
  for (const type of ["mousedown", "touchstart"]) {
    surface.addEventListener(type, event => event.stopPropagation(), { capture: true, passive: true })
  }
}
