// Start over, in every tab: each erases what it holds and loads afresh, so nothing stays in memory.
import { embedding } from "./address.js"
import { attempt, eraseScenes, PREFIX, setTabItem, tabItem } from "./storage.js"

const NAME = "started-over"
const RECENT_MS = 30_000

// When the last Start over was, for tabs that sleep through it: 0 if never, null if storage is blocked.
const lastTime = () => attempt(() => Number(localStorage.getItem(PREFIX + NAME)) || 0, null)
// This reaches the tabs that are awake, even where storage is full or blocked.
const channel = attempt(() => new BroadcastChannel(PREFIX + NAME), null)

let known = tabItem(NAME) ?? lastTime()
let leaving = false

function empty(storage) {
  for (const key of Object.keys(storage)) if (key.startsWith(PREFIX)) storage.removeItem(key)
}

export function startOver() {
  if (leaving) return
  const time = Date.now()
  attempt(() => {
    empty(localStorage)
    localStorage.setItem(PREFIX + NAME, time)
  })
  channel?.postMessage(time)
  leave(time)
}

// Ask this before any write. It starts a tab over that has not heard yet.
export function isStartingOver(address) {
  const time = lastTime()
  known ??= time
  if (time && time !== known) leave(time, address)
  return leaving
}

async function leave(time, address = withoutScene()) {
  if (leaving) return
  leaving = true
  document.body.style.display = "none"
  addEventListener("pagehide", () => attempt(() => empty(sessionStorage))) // After the others save.
  // A tab that wakes later erases only its own, since the browser may hold new work by then.
  if (Date.now() - time < RECENT_MS) await eraseScenes()
  if (address === location.href) location.reload()
  else location.replace(address)
}

function withoutScene() {
  const address = new URL(location.pathname, location)
  address.search = embedding().join("&")
  return address.href
}

// A tab that was unloaded meanwhile comes back with its old address, unless it follows a new link.
const followsLink = performance.getEntriesByType("navigation")[0]?.type === "navigate"
if (!isStartingOver(followsLink ? location.href : undefined)) setTabItem(NAME, known)

channel?.addEventListener("message", event => leave(event.data))
for (const name of ["storage", "focus", "pageshow", "visibilitychange"]) addEventListener(name, () => isStartingOver())
