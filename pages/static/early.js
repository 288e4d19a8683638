// Puts the plot first. Streamlit would render the whole page three or four times in a rerun, and
// only then hand the plot its message. Here the plot reads its message as it comes off the wire,
// and Streamlit gets all of a short rerun at once, after the plot has been painted.
// No message is lost or reordered, so a page on which this starts too late is only slower.
import { clickDone } from "./clicks.js"
import { onScreen } from "./drawing.js"
import { currentEpoch, setBusy } from "./edit_queue.js"

const LONGEST_HOLD_MS = 150

// Two of Streamlit's protobuf messages: `new_session` after its metadata, and an empty status.
const startsRerun = bytes => bytes[0] === 0x12 && bytes[2 + bytes[1]] === 0x22
const endsRerun = bytes => bytes[0] === 0x4a && bytes[1] === 0
const HEARTBEAT = Uint8Array.of(0x88, 1, 1) // A third, `app_heartbeat`, which starts no rerun.

let line = null
let lastUsed = 0
let unanswered = false

// Has Streamlit sent something since the server last spoke?
export const awaitsAnswer = () => unanswered

// Sends one if nothing has passed for `quiet` milliseconds.
export function sendHeartbeat(quiet) {
  if (line?.readyState !== WebSocket.OPEN || Date.now() - lastUsed < quiet) return
  lastUsed = Date.now()
  line.send(HEARTBEAT)
}

export function listenEarly(parts) {
  window.WebSocket = class extends WebSocket {
    constructor(url, ...more) {
      super(url, ...more)
      if (this.url.includes("/_stcore/stream")) tap(this, parts)
    }

    send(data) {
      unanswered ||= this === line && data !== HEARTBEAT
      super.send(data)
    }
  }
}

// Streamlit asks for a rerun from a timer, and after a click Chromium runs no timer until it has
// painted. This lets the request leave first, so that the server works in the meantime.
export function askEarly() {
  const later = window.setTimeout
  window.setTimeout = (job, delay, ...more) => {
    const asks = delay === 0 && window.event instanceof UIEvent && String(job).includes("sendUpdateWidgetsMessage")
    if (!asks) return later(job, delay, ...more)
    queueMicrotask(job)
    return 0
  }
}

function tap(socket, parts) {
  line = socket
  let held = null
  let timer = null

  function release() {
    const messages = held ?? []
    held = null
    clearTimeout(timer)
    for (const data of messages) socket.dispatchEvent(new MessageEvent("message", { data }))
    setBusy("rerun", false)
  }

  function show(bytes) {
    const text = new TextDecoder().decode(bytes)
    for (const [part, take] of Object.entries(parts)) {
      // The epoch is this visit's secret, so no label in a table can pose as a message.
      const start = text.indexOf(`{"part":"${part}","epoch":"${currentEpoch()}"`)
      if (start >= 0) take(JSON.parse(text.slice(start, text.indexOf("\n", start))))
    }
  }

  socket.addEventListener("close", release)
  socket.addEventListener("message", event => {
    [lastUsed, unanswered] = [Date.now(), false]
    if (!event.isTrusted || !currentEpoch()) return // One that was held, or the first page.
    const bytes = new Uint8Array(event.data)
    if (startsRerun(bytes)) {
      release() // One that was cut short, as by a change of page. Streamlit builds on its effects.
      held = []
      timer = setTimeout(() => clickDone().then(release), LONGEST_HOLD_MS)
      setBusy("rerun", true)
    }
    if (held) {
      event.stopImmediatePropagation()
      held.push(event.data)
      if (endsRerun(bytes)) onScreen.then(clickDone).then(release)
    }
    if (bytes.length < 1e6) show(bytes)
  })
}
