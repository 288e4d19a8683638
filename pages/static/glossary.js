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
const helpOf = ({ target }) => target?.closest?.("[data-testid=stTooltipIcon] button[aria-label^=Help]")

addEventListener("pointerdown", event => {
  if (!termOf(event) && !note.contains(event.target)) close()
  const help = helpOf(event)
  if (help) help.addEventListener("pointerdown", press => press.stopPropagation(), { once: true }) // It would flip a switch.
  else helpOf({ target: document.activeElement })?.blur()
}, true)

// A control's help opens when a touch gives it the focus. Left alone, the click would close it.
addEventListener("click", event => {
  const help = helpOf(event)
  if (!help) return
  event.preventDefault()
  event.stopPropagation()
  help.focus()
}, true)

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
