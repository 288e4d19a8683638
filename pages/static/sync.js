// Stores what Python wants kept, and hands it to a new visit.
import { addressIsBehind, showAddress } from "./address.js"
import { pointerUp } from "./clicks.js"
import { answered, inputWasLost } from "./connection.js"
import { acknowledge, begin, confirmation, currentVisit, enqueue, resend, setBusy, unansweredEdits } from "./edit_queue.js"
import * as storage from "./storage.js"

const REOPEN_MS = 60_000 // A closed tab that is reopened later than this has lost its private tables.
const LARGE = 6000 // Characters of updates that are worth a rerun to confirm.
const CONFIRM_MS = 300 // An edit that is sent meanwhile takes the confirmation along.

let resume = null
let latest = null
let erasures = 0
let asked = new Set()
let taken = new Set()
let storing = Promise.resolve()
let confirming = null

// `letters` and `desk` are the names in storage, which every release must be able to read.
const toStored = ({ workspace, ...action }) => ({ ...action, desk: workspace })
const fromStored = ({ desk, ...action }) => ({ ...action, workspace: desk })

export function sync(message, _, send) {
  if (message.visit !== currentVisit()) startVisit(message)
  acknowledge(message.ack, send)
  document.documentElement.dataset.playgroundRun = message.run
  answered()
  if (resume && resume.n > message.ack) return // Until then, this is not the user's work.
  if (latest?.run === message.run) return
  latest = message
  fetchContents(message.fetch)
  store(message)
}

function startVisit(message) {
  const isFirst = !currentVisit() // Since this page was loaded.
  const left = isFirst ? storage.tabItem("left") : null
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload"
  const reopened = left && !reloaded && Date.now() - left.at > REOPEN_MS
  if (reopened) storage.forgetPrivate()
  if (isFirst) storage.dropExpired()
  const leftEarly = !reopened && left?.address === location.href
  const reconnected = !isFirst || leftEarly
  const [links, remembered] = [storage.tabItem("links") ?? {}, storage.remembered()]
  const useful = message.waits || remembered || Object.keys({ ...storage.texts, ...links }).length
  resume = useful ? { kind: "resume", body: { texts: { ...storage.texts }, links, remembered, reconnected, input_lost: inputWasLost() } } : null
  latest = null
  erasures = 0
  asked.clear()
  storage.setTabItem("left", null)
  begin(message.visit, [...(resume ? [resume] : []), ...(leftEarly ? left.letters.map(fromStored) : [])])
}

addEventListener("pagehide", () => {
  const actions = unansweredEdits()
  const early = addressIsBehind() || actions.length ? { address: location.href, letters: actions.map(toStored) } : {}
  storage.setTabItem("left", { at: Date.now(), ...early })
})
addEventListener("pageshow", event => event.persisted && storage.setTabItem("left", null))

storage.whenErasedElsewhere(() => {
  storage.forgetPrivate() // At once, in case the server cannot be reached.
  enqueue("erased", {})
})

function fetchContents(ids) {
  const coming = ids.filter(id => !asked.has(id))
  asked = new Set(ids)
  setBusy("fetch", ids.length > 0)
  Promise.all(coming.map(storage.findContent)).then(found => found.forEach((data, at) => enqueue("content", { id: coming[at], data })))
}

function store(message) {
  const { texts, contents, run } = message
  const written = Object.entries(texts).map(([name, text]) => storage.storeText(name, text))
  storage.setTabItem("links", null)
  for (const content of contents) if (!taken.has(content.id)) storage.unstored.set(content.id, content)
  taken = new Set(contents.map(content => content.id))
  confirmation.stored = run
  if (contents.length || JSON.stringify(texts).length > LARGE) confirmSoon()
  const erase = message.erasures > erasures
  erasures = message.erasures

  // The address names samples only once they are stored. Those in mid-drag never are.
  setBusy("store", true)
  storing = storing.then(async () => {
    if (erase) await storage.eraseTables()
    if (storage.unstored.size) await pointerUp()
    if (message !== latest) return
    const refused = !(await storage.storeContents()) || written.includes(false)
    if (refused !== confirmation.refused) confirmSoon()
    confirmation.refused = refused
    if (message !== latest) return
    if (message.remembered) storage.remember(message.remembered)
    showAddress(message)
    setBusy("store", false)
  })
}

function confirmSoon() {
  clearTimeout(confirming)
  setBusy("confirmation", true)
  confirming = setTimeout(() => {
    resend()
    setBusy("confirmation", false)
  }, CONFIRM_MS)
}
