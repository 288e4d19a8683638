// The user's actions, on their way to Python: numbered, sent a batch at a time, and resent until acknowledged.

const BATCH = 200
const BATCH_CHARACTERS = 8e6 // Further contents wait for the next batch.
const RESEND_MS = 3000
const PAINT_WAIT_MS = 1500

let actions = []
let counter = 0
let sent = 0
let acknowledged = 0
let painted = 0
let visit = null
let send = null
let timer = null
let large = false

const reasons = new Set()

const isEdit = action => /^[A-Z]/.test(action.kind) // Edits are named after their Python classes.

// Goes with every batch: the last run whose updates are stored, and whether storage refused any of them.
export const confirmation = { stored: 0, refused: false }

export const isBusy = reason => reasons.has(reason)
export const currentVisit = () => visit
export const unansweredEdits = () => actions.filter(isEdit)

// Says on the page's root whether anything is still on its way to the server or into storage.
export function setBusy(reason, busy) {
  reasons[busy ? "add" : "delete"](reason)
  document.documentElement.dataset.playgroundBusy = reasons.size > 0
}

// An action with `merge` is one of a stream, such as a drag. It joins the one before it if that has
// not left yet, and it waits until the answer to the last batch is on screen.
export function enqueue(kind, body, { workspace = "", stroke = null, merge = null } = {}) {
  let action = actions.at(-1)
  const joins = merge && action?.n > sent && action.kind === kind && action.stream
  if (joins && action.stroke === stroke && action.workspace === workspace) {
    action.body = merge(action.body, body)
  } else {
    action = { n: ++counter, kind, body, workspace, stroke, stream: Boolean(merge) }
    actions.push(action)
  }
  flush()
  return action
}

// A new visit knows nothing, so `first` goes before whatever the old one never answered.
export function begin(newVisit, first) {
  visit = newVisit
  confirmation.stored = 0
  actions = [...first, ...actions.filter(action => isEdit(action) || ["local_storage", "erased"].includes(action.kind))]
  sent = acknowledged = painted = counter
  for (const action of actions) action.n = ++counter
}

export function acknowledge(n, sender) {
  send = sender
  acknowledged = Math.max(acknowledged, n)
  actions = actions.filter(action => action.n > n)
  if (sent <= acknowledged) pause()
  if (large && !actions.length) sendBatch() // Or Streamlit would resend the large batch with every rerun.
  flush()
}

export function notePainted(n) {
  painted = Math.max(painted, n)
  flush()
}

export function flush(now = false) {
  setBusy("actions", actions.length > 0)
  if (!send || !actions.length || sent > acknowledged) return
  if (now || painted >= acknowledged || !actions.at(-1).stream) sendBatch()
  else timer ??= setTimeout(sendBatch, PAINT_WAIT_MS)
}

// Starts a rerun, even with nothing new to say.
export const resend = () => send && sendBatch()

// Sends the actions that would otherwise wait for the answer to earlier ones.
export const sendAll = () => actions.at(-1)?.n > sent && resend()

function pause() {
  clearTimeout(timer)
  timer = null
}

function sendBatch() {
  pause()
  let size = 0
  const batch = actions.slice(0, BATCH).filter((action, at) => (size += action.kind === "content" ? (action.body.data?.length ?? 0) : 0) < BATCH_CHARACTERS || !at)
  large = batch.some(action => ["resume", "content", "local_storage"].includes(action.kind))
  send("batch", { visit, ...confirmation, actions: structuredClone(batch), at: Date.now() })
  if (!batch.length) return
  sent = batch.at(-1).n
  timer = setTimeout(sendBatch, RESEND_MS)
}
