// Keeps the scene in the address bar and the tab's storage, and hands it to a new visit.
import { acknowledge, begin, post, setBusy, unansweredEdits } from "./post.js"
import { findSamples, keepSamples, savedLinks, setTabItem, tabItem } from "./storage.js"

const BUSY_MS = 350 // Browsers limit how often an address may be rewritten.

let epoch = null
let resume = null
let latest = null
let fetching = null
let keeping = null
let timer = null
let recentWrites = []

export function keeper(message, _, send) {
  if (message.epoch !== epoch) greet(message)
  acknowledge(message.ack, send)
  document.documentElement.dataset.playgroundRun = message.run
  if (resume && resume.n > message.ack) return // Until then, this is not the user's scene.
  latest = message
  if (message.fetch !== fetching) fetchSamples(message.fetch)
  setBusy("keep", Boolean(message.keep))
  if (message.keep) keep(message)
  else if (message.link) write(message)
}

function greet(message) {
  const left = epoch === null ? tabItem("left") : null
  const reloadedEarly = left?.address === location.href
  const reconnected = epoch !== null || reloadedEarly
  const pages = Object.keys(savedLinks)
  const useful = reconnected || pages.some(page => page !== message.page || message.wantsSaved)
  resume = useful ? { kind: "resume", body: { saved: { ...savedLinks }, reconnected } } : null
  epoch = message.epoch
  fetching = keeping = null
  setTabItem("left", null)
  begin(epoch, [...(resume ? [resume] : []), ...(reloadedEarly ? left.letters : [])])
}

addEventListener("pagehide", () => {
  const letters = unansweredEdits()
  if (timer || letters.length) setTabItem("left", { address: location.href, letters })
})

async function fetchSamples(digest) {
  fetching = digest
  setBusy("fetch", Boolean(digest))
  if (digest) post("samples", { digest, packed: await findSamples(digest) })
}

// The address names the samples only once they are safely stored.
async function keep({ page, keep: samples }) {
  const name = `${page} ${samples.digest}`
  if (keeping === name) return
  keeping = name
  await keepSamples(page, samples)
  if (keeping !== name) return
  if (latest.page === page && latest.keep?.digest === samples.digest) write(latest)
  post("stored", { digest: samples.digest }, { desk: page })
}

function write({ page, link }) {
  savedLinks[page] = link
  setTabItem("links", savedLinks)
  recentWrites = recentWrites.filter(at => at > performance.now() - 2000)
  if (recentWrites.length < 4) writeAddress()
  else timer ??= setTimeout(writeAddress, BUSY_MS)
  setBusy("address", Boolean(timer))
}

function writeAddress() {
  clearTimeout(timer)
  timer = null
  setBusy("address", false)
  const { page } = latest
  if (!location.pathname.endsWith(`/${page}`) || !savedLinks[page] || !latest.link) return
  const embedding = location.search.slice(1).split("&").filter(pair => pair.startsWith("embed"))
  const search = `?${[savedLinks[page], ...embedding].join("&")}`
  if (search === location.search) return
  recentWrites.push(performance.now())
  history.replaceState(history.state, "", search)
  if (location.pathname.includes("/~/+/")) {
    // Community Cloud shows the app in a frame, and copies this into the real address bar.
    const update = { stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: search }
    parent.postMessage(update, location.origin)
  }
}

// A click may lead to another page, and Back must find this one's address up to date.
addEventListener("click", event => timer && event.target.closest?.("a") && writeAddress(), true)

// Before it switches page, Streamlit adds a history entry for the same page without its scene.
const pushState = history.pushState.bind(history)
history.pushState = (state, unused, url) => {
  const pointless = latest?.link && location.pathname.endsWith(`/${latest.page}`) && new URL(url, location).pathname === location.pathname
  if (!pointless) pushState(state, unused, url)
}
