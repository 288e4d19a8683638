// Shows what a term means, beside it, on a tap, a click, Enter or Space. See glossary.py.
import { element } from "./dom.js"

const GAP = 8

// A popover is drawn above everything, so no table or dialog can clip it.
const note = document.body.appendChild(element("div", { class: "pg-meaning", popover: "manual", role: "tooltip" }))
let open = null
let frame = 0

function close() {
  if (!open) return
  cancelAnimationFrame(frame)
  open.removeAttribute("aria-expanded")
  note.hidePopover()
  open = null
}

function toggle(term) {
  const wasOpen = term === open
  close()
  if (wasOpen) return
  open = term
  term.setAttribute("aria-expanded", "true")
  note.replaceChildren(element("b", {}, term.dataset.term), " ", term.getAttribute("aria-description"))
  note.showPopover()
  follow()
}

// Keeps the note by its term and inside the window, until the term leaves the screen.
function follow() {
  const { left, top, bottom, width } = open.getBoundingClientRect()
  if (!width || bottom < 0 || top > innerHeight) return close()
  const fitsBelow = bottom + note.offsetHeight + 2 * GAP <= innerHeight
  note.style.left = `${Math.max(GAP, Math.min(left, innerWidth - note.offsetWidth - GAP))}px`
  note.style.top = `${Math.max(GAP, fitsBelow ? bottom + GAP : top - note.offsetHeight - GAP)}px`
  frame = requestAnimationFrame(follow)
}

const termOf = ({ target }) => target.closest?.(".term[data-term]")

addEventListener("pointerdown", event => termOf(event) || note.contains(event.target) || close(), true)

addEventListener("click", event => {
  const term = termOf(event)
  if (!term) return
  event.stopPropagation()
  if (event.detail < 2 || term !== open) toggle(term) // A double click leaves it open.
}, true)

addEventListener("keydown", event => {
  const term = termOf(event)
  if (term && (event.key === "Enter" || event.key === " ")) toggle(term)
  else if (open && event.key === "Escape") close()
  else return close()
  event.preventDefault()
  event.stopImmediatePropagation()
}, true)
