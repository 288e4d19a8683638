// Keeps the scene in the address bar, without adding to the browser's history.
import { setBusy } from "./edit_queue.js"
import { skipSamePageHistory, tellHost } from "./streamlit.js"

const BUSY_MS = 350 // Browsers limit how often an address may be rewritten.

let wanted = {}
let timer = null
let recentWrites = []

export const addressIsBehind = () => Boolean(timer)

// The parts of the address that are Streamlit's, and stay whatever the scene.
export const embedding = () => location.search.slice(1).split("&").filter(pair => pair.startsWith("embed"))

const isHere = () => wanted.link && location.pathname.endsWith(`/${wanted.page}`)

export function showAddress({ page, link }) {
  wanted = { page, link }
  recentWrites = recentWrites.filter(at => at > performance.now() - 2000)
  if (recentWrites.length < 4) write()
  else timer ??= setTimeout(write, BUSY_MS)
  setBusy("address", Boolean(timer))
}

function write() {
  clearTimeout(timer)
  timer = null
  setBusy("address", false)
  if (!isHere()) return
  const search = `?${[wanted.link, ...embedding()].join("&")}`
  if (search === location.search) return
  recentWrites.push(performance.now())
  history.replaceState(history.state, "", search)
  tellHost(search)
}

// A click may lead to another page, and Back must find this one's address up to date.
addEventListener("click", event => timer && event.target.closest?.("a") && write(), true)

skipSamePageHistory(isHere)
