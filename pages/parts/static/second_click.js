// Some of the workshop's buttons replace the whole page, so anything can come to lie under the
// pointer, even the plot. A quick second click on the same spot is meant for the button alone.

const BUTTONS = ":is(.st-key-card, .st-key-sheet, .st-key-steps) .stButton button"
const QUICK_MS = 1000
const NEAR_PX = 6

let last = null

function onPointer(event) {
  if (event.type === "click" && !event.detail) return // The keyboard
  const button = event.target.closest?.(BUTTONS)
  const { clientX: x, clientY: y, timeStamp: at } = event
  const repeats = last && at - last.at < QUICK_MS && Math.hypot(x - last.x, y - last.y) < NEAR_PX
  if (repeats && button !== last.button) {
    event.stopImmediatePropagation()
    event.preventDefault()
  } else if (event.type === "click") {
    last = button && { x, y, at, button }
  }
}

for (const name of ["pointerdown", "mousedown", "click"]) addEventListener(name, onPointer, true)
