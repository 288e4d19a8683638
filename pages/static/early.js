// Puts the plot first. Streamlit would render the whole page three or four times in a rerun, and
// only then hand the plot its message. Here the plot reads its message as it comes off the wire,
// and Streamlit gets all of a short rerun at once, after the plot has been painted.
// No message is lost or reordered, so a page on which this starts too late is only slower.
import { clickDone } from "./clicks.js"
import { onScreen } from "./drawing.js"
import { currentVisit, setBusy } from "./edit_queue.js"
import { asksForRerun, endsRerun, onSocket, startsRerun } from "./streamlit.js"

const LONGEST_HOLD_MS = 150

// Streamlit asks for a rerun from a timer, and after a click Chromium runs no timer until it has
// painted. This lets the request leave first, so that the server works in the meantime.
export function askEarly() {
  const later = window.setTimeout
  window.setTimeout = (job, delay, ...more) => {
    const asks = delay === 0 && window.event instanceof UIEvent && asksForRerun(job)
    if (!asks) return later(job, delay, ...more)
    queueMicrotask(job)
    return 0
  }
}

export const listenEarly = parts => onSocket(socket => listen(socket, parts))

function listen(socket, parts) {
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
      // The visit's id is a secret, so no label in a table can pose as a message.
      const start = text.indexOf(`{"part":"${part}","visit":"${currentVisit()}"`)
      if (start >= 0) take(JSON.parse(text.slice(start, text.indexOf("\n", start))))
    }
  }

  socket.addEventListener("close", release)
  socket.addEventListener("message", event => {
    if (!event.isTrusted || !currentVisit()) return // One that was held, or the first page.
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
