// Keeps a lesson's draft beyond its tab, and passes it between tabs. The last to change it wins.
import { currentVisit, enqueue } from "./edit_queue.js"
import { isStartingOver } from "./start_over.js"
import { attempt, PREFIX, setTabItem, tabItem } from "./storage.js"

const NAME = "lesson-draft"

let message = null // Its `text` is "" while Python has no draft, and null for one that is private.
let sent = null

export function draft(next) {
  message = next
  exchange()
  return () => (message = null)
}

function exchange() {
  if (!message || message.text === null || isStartingOver()) return
  if (message.visit !== currentVisit()) return void setTimeout(exchange, 100) // It would drop the press.
  if (sent?.visit === message.visit && sent.n > message.ack) return
  const stored = attempt(() => localStorage.getItem(PREFIX + NAME), null)
  const isNews = stored !== tabItem(NAME) || (!message.text && sent?.visit !== message.visit)
  if (stored && stored !== message.text && isNews) {
    sent = { visit: message.visit, n: enqueue("press", { what: `draft:${stored}` }).n }
    setTabItem(NAME, stored)
  } else if (message.text && attempt(() => !localStorage.setItem(PREFIX + NAME, message.text), false)) {
    setTabItem(NAME, message.text)
  }
}

for (const name of ["storage", "focus"]) addEventListener(name, exchange)
