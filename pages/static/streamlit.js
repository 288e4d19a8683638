// All that our scripts know of Streamlit's page and protocol. None of it is documented.

// Or at a page's address Streamlit looks for its server under that page first, fails, and waits.
window.__streamlit ??= { BACKEND_BASE_URL: new URL(".", document.baseURI).href }

// The page.
export const BUTTON = ".stButton button"
export const PAGE_LINKS = "a:is([data-testid*=Nav], [data-testid^=stPageLink])"
export const contentAreas = () => document.querySelectorAll("[data-testid=stMain], [role=dialog]")

const state = name => document.querySelector("[data-test-connection-state]")?.getAttribute(`data-test-${name}-state`)
export const isConnected = () => state("connection") === "CONNECTED"
export const isIdle = () => state("script") === "notRunning"

export function onConnectionChange(listener) {
  new MutationObserver(listener).observe(document.documentElement, { subtree: true, attributeFilter: ["data-test-connection-state"] })
}

// Code that scrolls needs the keyboard's focus. The phone's menu is a list with other things in it,
// which a screen reader would miscount.
addEventListener("animationstart", ({ animationName, target }) => {
  if (animationName !== "pg-mounted") return
  if (target.matches("pre")) target.tabIndex = 0
  else target.setAttribute("role", "none")
})

// Is this timer's job the one that asks the server for a rerun?
export const asksForRerun = job => String(job).includes("sendUpdateWidgetsMessage")

// Before it switches page, Streamlit adds a history entry for the same page without its query.
// An address with a room's secret is replaced, so that Back cannot bring it onto the projector.
export function skipSamePageHistory(when) {
  const pushState = history.pushState.bind(history)
  history.pushState = (state, unused, url) => {
    if (new URLSearchParams(location.search).has("key")) history.replaceState(state, unused, url)
    else if (!when() || new URL(url, location).pathname !== location.pathname) pushState(state, unused, url)
  }
}

// Community Cloud shows the app in a frame, and copies this into the real address bar.
export function tellHost(queryParams) {
  if (location.pathname.includes("/~/+/")) parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams }, location.origin)
}

// Three protobuf messages: `new_session` after its metadata, an empty status, and `app_heartbeat`.
export const startsRerun = bytes => bytes[0] === 0x12 && bytes[2 + bytes[1]] === 0x22
export const endsRerun = bytes => bytes[0] === 0x4a && bytes[1] === 0
const HEARTBEAT = Uint8Array.of(0x88, 1, 1)

// The websocket.
const socketListeners = []
let socket = null
let lastUsed = 0
let unanswered = false

// `listener` gets each new socket before Streamlit listens to it.
export const onSocket = listener => socketListeners.push(listener)

// Has Streamlit sent something since the server last spoke?
export const awaitsAnswer = () => unanswered

// Sends one, which starts no rerun, if nothing has passed for `quiet` milliseconds.
export function sendHeartbeat(quiet) {
  if (socket?.readyState !== WebSocket.OPEN || Date.now() - lastUsed < quiet) return
  lastUsed = Date.now()
  socket.send(HEARTBEAT)
}

window.WebSocket = class extends WebSocket {
  constructor(url, ...more) {
    super(url, ...more)
    if (!this.url.includes("/_stcore/stream")) return
    socket = this
    this.addEventListener("message", () => ([lastUsed, unanswered] = [Date.now(), false]))
    for (const listener of socketListeners) listener(this)
  }

  send(data) {
    unanswered ||= this === socket && data !== HEARTBEAT
    super.send(data)
  }
}
