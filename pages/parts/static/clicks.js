// Makes a click on a button mean what the user meant, though the page changes under the pointer.
import { sendAll } from "./post.js"

const DOWNLOADS = "[class*=st-key-download-], [title^=Download]"

let down = Promise.resolve()
let lift = null
let onButton = false
let first = null

// Settles once the pointer is up, and its click has happened.
export const pointerUp = () => down

// A press on a button commits what was typed before. The page must not move until the click.
export const clickDone = () => (onButton ? down : Promise.resolve())

addEventListener("pointerdown", event => {
  lift?.()
  onButton = Boolean(event.target.closest?.("button, [role=tab]"))
  down = new Promise(resolve => (lift = resolve))
}, true)

for (const end of ["pointerup", "pointercancel", "contextmenu", "dragend"]) addEventListener(end, () => setTimeout(lift), true)
addEventListener("blur", () => lift?.())

// What a button stands for: its Streamlit key and its words.
function meaning(target) {
  const button = target.closest?.("button")
  return button ? `${button.closest("[class*=st-key-]")?.className.match(/st-key-\S+/)} ${button.textContent}` : null
}

// The second half of a double click counts only on the button that took the first, and never downloads again.
addEventListener("click", event => {
  const now = meaning(event.target)
  if (event.detail <= 1) first = now
  else if (now !== first || event.target.closest?.(DOWNLOADS)) {
    event.preventDefault()
    return event.stopImmediatePropagation()
  }
  if (now && event.target.closest("[data-testid=stButton]")) sendAll() // So that it cannot overtake an edit.
}, true)
