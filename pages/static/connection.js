// Makes the page work again after a lost connection.
// Streamlit reruns only if a run was cut short. An idle page would keep the widgets of a visit that
// has ended, and the first thing typed or pressed would be thrown away.
import { currentVisit, isBusy, resend, setBusy } from "./edit_queue.js"
import { awaitsAnswer, contentAreas, isConnected, isIdle, onConnectionChange, sendHeartbeat } from "./streamlit.js"

const POLL_MS = 30
const LONG_RUN_MS = 1500 // A run that takes longer has drawn its controls by then.
const GIVE_UP_MS = 60_000
const IDLE_PROBE_MS = 10_000
const PRESENT_PROBE_MS = 3000

let heard = true
let cutShort = false

// Was a control's input on its way when the connection broke? Unlike an edit, it is not resent.
export const inputWasLost = () => cutShort

export function answered() {
  heard = true
}

// Settles once the server has answered everything, and its answer is on the page.
// It waits no longer than `patience` for a run to end.
export async function caughtUp(patience = GIVE_UP_MS) {
  const start = performance.now()
  let [quiet, calm] = [start, 0]
  while (calm < 3 && isConnected() && performance.now() - start < GIVE_UP_MS) {
    await new Promise(resolve => setTimeout(resolve, POLL_MS))
    const waiting = !heard || awaitsAnswer() || isBusy("actions") || isBusy("fetch")
    if (waiting) quiet = performance.now()
    const drawn = (isIdle() && !isBusy("rerun")) || performance.now() - quiet > patience
    calm = !waiting && drawn ? calm + 1 : 0
  }
}

function lock(locked) {
  for (const node of contentAreas()) {
    node.inert = locked
    node.ariaDisabled = locked || null
  }
  setBusy("reconnect", locked)
}

let recovery = 0
onConnectionChange(async () => {
  if (!currentVisit()) return
  if (!isConnected()) {
    cutShort ||= heard && awaitsAnswer() && !isBusy("actions")
    return
  }
  const [mine, focused] = [++recovery, document.activeElement]
  heard = false
  lock(true)
  resend()
  await caughtUp(LONG_RUN_MS)
  if (mine !== recovery) return
  cutShort = false
  lock(false)
  focused?.focus({ preventScroll: true })
})

// A browser finds a dead connection only by using it. So a quiet page uses it now and then, and
// as soon as someone is there, before their first action would be lost.
const probe = quiet => () => !document.hidden && isConnected() && sendHeartbeat(quiet)
setInterval(probe(IDLE_PROBE_MS), 1000)
for (const name of ["pointermove", "pointerdown", "focus", "online"]) addEventListener(name, probe(PRESENT_PROBE_MS), true)
