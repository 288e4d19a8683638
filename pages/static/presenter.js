// The keys of the presenter's view, and its way out. Python draws the view itself.
import { button, isTyping } from "./dom.js"
import { enqueue } from "./edit_queue.js"
import { choice } from "./toolbar.js"

const HAS_THE_VIEW = ".st-key-playground:not(.st-key-exercise *), .st-key-compare, .st-key-on-stage-plot"
const TAKES_ESCAPE = "[role=dialog], [role=listbox], [data-testid=stPopoverBody]"
const root = document.documentElement

const turn = on => enqueue("press", { what: `present:${on ? "on" : "off"}` })

// It is mounted for as long as the view is on.
export function presenter(_, parent) {
  if (!("presenting" in root.dataset)) choice.tool = "query" // The toolbar may not be shown.
  root.dataset.presenting = ""
  if (!parent.querySelector(".pg-presenter")) parent.append(button("Leave (Esc)", "Leave the presenter's view", () => turn(false), { class: "pg-presenter" }))
  return () => delete root.dataset.presenting
}

addEventListener("keydown", event => {
  const on = "presenting" in root.dataset
  if (event.altKey || event.ctrlKey || event.metaKey || event.repeat || isTyping(event.target) || document.querySelector(TAKES_ESCAPE)) return
  if (event.key === "Escape" && on) turn(false)
  else if (event.key?.toLowerCase() === "f" && document.querySelector(HAS_THE_VIEW)) turn(!on)
}, true)
