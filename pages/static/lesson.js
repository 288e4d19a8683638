// A lesson's Back and Next buttons, their keys, and the step in the address.
import { embedding } from "./address.js"
import { button, element, isTyping, refill, setText } from "./dom.js"
import { enqueue } from "./edit_queue.js"
import { PAGE_LINKS, skipSamePageHistory, tellHost } from "./streamlit.js"
import { choice } from "./toolbar.js"

const KEYS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 }
const USES_ARROWS = "input, [role=slider], [role=tab], [role=radio], [role=radiogroup], [role=combobox], .scroll, .pg-drawn-line"

let bar = null
let last = null // The visit, lesson and step that were last on screen.
let tabbed = false // Did the keyboard, and not the pointer, last move the focus?

export function lesson(message, parent) {
  if (bar?.node.parentNode !== parent) bar = new Bar(parent)
  const made = bar
  made.update(message)
  return () => {
    made.node.remove()
    if (bar === made) bar = null
  }
}

// The second half of a double click does nothing.
const once = act => event => event.detail < 2 && act()

class Bar {
  constructor(parent) {
    this.back = button("Back", "The step before (←)", once(() => this.go(this.step - 1)))
    this.next = button("Next", "", once(() => (this.isLast ? this.press("open") : this.go(this.step + 1))), { class: "next" })
    this.dots = element("span", { class: "dots" })
    this.place = element("span", { class: "place", role: "status" })
    this.node = element("nav", { class: "pg-lesson", "aria-label": "Steps" }, this.back, element("div", {}, this.dots, this.place), this.next)
    parent.append(this.node)
  }

  get isLast() {
    return this.step === this.message.titles.length
  }

  update(message) {
    if (this.message?.lesson !== message.lesson) this.waiting = null
    if (this.message?.step !== message.step) choice.tool = "query" // Most steps show no toolbar.
    this.message = message
    // A new visit has the address as the page was loaded, which may be many steps ago.
    if (last?.lesson === message.lesson && last.visit !== message.visit) {
      this.step = last.step
      this.waiting = this.press(`step:${last.step}`)
    }
    if (!this.waiting || this.waiting.n <= message.ack) this.step = message.step
    Object.assign(this.node.dataset, { lesson: message.lesson, step: message.step })
    this.show()
  }

  press(what) {
    this.leaving = what === "open"
    return enqueue("press", { what: `lesson:${this.message.lesson}:${what}` })
  }

  go(step) {
    if (step === this.step || step < 1 || step > this.message.titles.length) return
    this.step = step
    this.waiting = this.press(`step:${step}`)
    this.show()
    this.node.closest("[data-testid=stMain]").scrollTo(0, 0)
  }

  show() {
    const { titles, page, link, visit, lesson } = this.message
    last = { visit, lesson, step: this.step }
    refill(this.dots, titles, () => titles.map((title, at) => element("i", { title, onclick: () => this.go(at + 1) })))
    for (const [at, dot] of [...this.dots.children].entries()) dot.classList.toggle("done", at < this.step)
    setText(this.place, `${this.step} of ${titles.length}`)
    setText(this.next, this.isLast ? "Open in playground" : "Next")
    this.next.title = this.isLast ? "This scene, with every control" : "The next step (→)"
    this.back.disabled = this.step === 1
    const search = `?${[`${link}step=${this.step}`, ...embedding()].join("&")}`
    if (!location.pathname.endsWith(`/${page}`) || search === location.search) return
    history.replaceState(history.state, "", search)
    tellHost(search)
  }
}

// Streamlit takes a click on this page's own entry in the menu for no change.
addEventListener("click", event => {
  const link = event.target.closest?.(PAGE_LINKS)
  if (!bar || !link || event.ctrlKey || event.metaKey) return
  bar.leaving = link.pathname !== location.pathname
  if (bar.leaving) return
  event.preventDefault()
  event.stopPropagation()
  bar.press(bar.message.link ? "list" : "step:1")
}, true)

skipSamePageHistory(() => bar?.leaving) // So that the browser's Back returns to this step.

addEventListener("pointerdown", () => (tabbed = false), true)

// A clicker's keys always step. So do the arrows, unless what has the focus needs them.
addEventListener("keydown", event => {
  const { key, target } = event
  tabbed ||= key === "Tab"
  if (!bar || !KEYS[key] || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return
  const movesStar = tabbed && target.matches?.(".surface")
  if (key.startsWith("Arrow") && (isTyping(target) || target.closest?.(USES_ARROWS) || movesStar)) return
  if (target.closest?.("textarea, [role=dialog], [role=listbox]")) return
  event.preventDefault()
  event.stopPropagation()
  if (!event.repeat) bar.go(bar.step + KEYS[key])
}, true)

// In a lesson the wheel scrolls the page. With Ctrl, or as a pinch, it still zooms.
addEventListener("wheel", event => bar && !event.ctrlKey && event.stopPropagation(), { capture: true, passive: true })
