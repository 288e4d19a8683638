// Letters to Python: numbered, sent a batch at a time, and resent until acknowledged.

const BATCH = 200
const BATCH_CHARACTERS = 8e6 // Further contents wait for the next batch.
const RESEND_MS = 3000
const PAINT_WAIT_MS = 1500

let letters = []
let counter = 0
let sent = 0
let acknowledged = 0
let painted = 0
let epoch = null
let send = null
let timer = null
let bulky = false

const reasons = new Set()

const isEdit = letter => /^[A-Z]/.test(letter.kind) // Edits are named after their Python classes.

// Goes with every batch: the last run whose news is stored, and whether storage refused any of it.
export const receipt = { stored: 0, refused: false }

export const isBusy = reason => reasons.has(reason)
export const currentEpoch = () => epoch
export const unansweredEdits = () => letters.filter(isEdit)

// Says on the page's root whether anything is still on its way to the server or into storage.
export function setBusy(reason, busy) {
  reasons[busy ? "add" : "delete"](reason)
  document.documentElement.dataset.playgroundBusy = reasons.size > 0
}

// A letter with `merge` is one of a stream, such as a drag. It joins the one before it if that has
// not left yet, and it waits until the answer to the last batch is on screen.
export function post(kind, body, { workspace = "", stroke = null, merge = null } = {}) {
  let letter = letters.at(-1)
  const joins = merge && letter?.n > sent && letter.kind === kind && letter.stream
  if (joins && letter.stroke === stroke && letter.workspace === workspace) {
    letter.body = merge(letter.body, body)
  } else {
    letter = { n: ++counter, kind, body, workspace, stroke, stream: Boolean(merge) }
    letters.push(letter)
  }
  flush()
  return letter
}

// A new visit knows nothing, so `first` goes before whatever the old one never answered.
export function begin(newEpoch, first) {
  epoch = newEpoch
  receipt.stored = 0
  letters = [...first, ...letters.filter(letter => isEdit(letter) || ["locker", "erased"].includes(letter.kind))]
  sent = acknowledged = painted = counter
  for (const letter of letters) letter.n = ++counter
}

export function acknowledge(n, sender) {
  send = sender
  acknowledged = Math.max(acknowledged, n)
  letters = letters.filter(letter => letter.n > n)
  if (sent <= acknowledged) pause()
  if (bulky && !letters.length) deliver() // Or Streamlit would resend the bulk with every rerun.
  flush()
}

export function notePainted(n) {
  painted = Math.max(painted, n)
  flush()
}

export function flush(now = false) {
  setBusy("letters", letters.length > 0)
  if (!send || !letters.length || sent > acknowledged) return
  if (now || painted >= acknowledged || !letters.at(-1).stream) deliver()
  else timer ??= setTimeout(deliver, PAINT_WAIT_MS)
}

// Starts a rerun, even with nothing new to say.
export const resend = () => send && deliver()

// Sends the letters that would otherwise wait for the answer to earlier ones.
export const sendAll = () => letters.at(-1)?.n > sent && resend()

function pause() {
  clearTimeout(timer)
  timer = null
}

function deliver() {
  pause()
  let size = 0
  const batch = letters.slice(0, BATCH).filter((letter, at) => (size += letter.kind === "content" ? (letter.body.data?.length ?? 0) : 0) < BATCH_CHARACTERS || !at)
  bulky = batch.some(letter => ["resume", "content", "locker"].includes(letter.kind))
  send("delivery", { epoch, ...receipt, letters: structuredClone(batch), at: Date.now() })
  if (!batch.length) return
  sent = batch.at(-1).n
  timer = setTimeout(deliver, RESEND_MS)
}
