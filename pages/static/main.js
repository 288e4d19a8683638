// Hands each message from Python to the part that it names.
import "./answers.js"
import { canvas, canvasEarly } from "./canvas.js"
import { chart } from "./chart.js"
import "./details.js"
import { diagram } from "./diagram.js"
import { element } from "./dom.js"
import { file } from "./downloads.js"
import { askEarly, listenEarly } from "./early.js"
import { gallery, tile } from "./gallery.js"
import "./glossary.js"
import { importance } from "./importance.js"
import { lesson } from "./lesson.js"
import { draft } from "./lesson_draft.js"
import { line } from "./lesson_line.js"
import { storeLocally } from "./local_storage.js"
import "./messages.js"
import { frames } from "./player.js"
import { presenter } from "./presenter.js"
import "./presses.js"
import { secret, share } from "./share.js"
import { sync } from "./sync.js"
import { table } from "./table.js"

// The server was upgraded under this page, which still runs the old scripts.
const outdated = "playgroundRun" in document.documentElement.dataset
if (outdated) location.reload()

const parts = { canvas, chart, diagram, draft, file, frames, gallery, importance, lesson, line, local_storage: storeLocally, presenter, secret, share, sync, table, tile }

// In the body, so that our rules come after those that Streamlit adds to the head.
document.body.append(element("link", { rel: "stylesheet", href: new URL("all.css", import.meta.url) }))

askEarly()
listenEarly({ canvas: canvasEarly, frames })

export function render({ data, parentElement, setStateValue }) {
  if (outdated) return
  const message = JSON.parse(new TextDecoder().decode(data))
  return parts[message.part](message, parentElement, setStateValue)
}
