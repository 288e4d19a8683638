// Texts that outlive the tab. local_storage.py says how tabs take turns to write them.
import { enqueue } from "./edit_queue.js"
import { isStartingOver, startOver } from "./start_over.js"
import { attempt, PREFIX } from "./storage.js"

const OURS = `${PREFIX}workshop/`
const PAUSE_MS = 500 // Another tab's drags write often.
const RETRY_MS = 2000

let visit = null
let seen = null // What was in storage when this tab last read or wrote it.
const unsaved = {}
let report = null // The last one sent to this visit.
let answered = true
let refused = false
let reports = 0
let timer = null

export function storeLocally(message) {
  if (message.wiped) return startOver()
  if (message.visit !== visit) [visit, report, answered] = [message.visit, null, true]
  seen ??= stored() ?? {}
  if (!answered && message.merged === report.number) {
    answered = true
    Object.assign(seen, report.updates)
    for (const name in report.updates) delete unsaved[name]
  }
  Object.assign(unsaved, message.items)
  exchange()
}

// Null where storage is blocked.
function stored() {
  const read = key => [key.slice(PREFIX.length), localStorage.getItem(key)]
  return attempt(() => Object.fromEntries(Object.keys(localStorage).filter(key => key.startsWith(OURS)).map(read)), null)
}

// Writes what it may, and tells Python of other tabs' texts and of storage failing or recovering.
function exchange() {
  if (isStartingOver() || !visit) return
  const now = stored()
  const updates = Object.fromEntries(Object.entries(now ?? {}).filter(([name, text]) => text !== seen[name]))
  refused = !now
  for (const name of Object.keys(unsaved).filter(name => !(name in updates))) {
    if (unsaved[name] === seen[name] || (now && write(name))) delete unsaved[name]
    else refused = true
  }
  if (refused) exchangeAfter(RETRY_MS)
  if (answered && (refused !== report?.refused || Object.keys(updates).length)) {
    report = structuredClone({ visit, number: ++reports, seen, unsaved, updates, refused })
    answered = false
    enqueue("local_storage", report)
  }
}

function write(name) {
  return attempt(() => {
    localStorage.setItem(PREFIX + name, unsaved[name])
    seen[name] = unsaved[name]
    return true
  }, false)
}

function exchangeAfter(delay) {
  clearTimeout(timer)
  timer = setTimeout(exchange, delay)
}

addEventListener("storage", event => event.key?.startsWith(OURS) && exchangeAfter(PAUSE_MS))
// A tab that was frozen may have missed those events.
for (const name of ["focus", "pageshow", "visibilitychange"]) addEventListener(name, exchange)

// Work that storage has refused ends with this page, so the browser asks first.
addEventListener("beforeunload", event => {
  exchange()
  const hasWork = Object.keys(unsaved).some(name => name.startsWith("workshop/work/"))
  if (refused && hasWork && !isStartingOver()) event.preventDefault()
})
