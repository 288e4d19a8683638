// The locker: texts that outlive the tab.
import { post } from "./post.js"
import { attempt, eraseScenes, PREFIX } from "./storage.js"

let lockerEpoch = null
let asked = false
let wipes = 0
let written = {}

const lockerKeys = () => attempt(() => Object.keys(localStorage), []).filter(key => key.startsWith(PREFIX))

function sendLocker() {
  const stored = lockerKeys().map(key => [key.slice(PREFIX.length), localStorage.getItem(key)])
  post("locker", { items: { ...written, ...Object.fromEntries(stored) } })
}

// Another tab has written something. Its drags write often, so wait for a pause.
let catchingUp = null
addEventListener("storage", event => {
  if (!asked || !event.key?.startsWith(PREFIX) || event.storageArea !== localStorage) return
  clearTimeout(catchingUp)
  catchingUp = setTimeout(sendLocker, 500)
})

export function locker(message) {
  if (message.epoch !== lockerEpoch) [lockerEpoch, asked, wipes] = [message.epoch, false, 0]
  if (message.wipes > wipes) {
    wipes = message.wipes
    written = {}
    lockerKeys().forEach(key => localStorage.removeItem(key))
    eraseScenes()
  }
  if (message.asks && !asked) {
    asked = true
    sendLocker()
  }
  for (const [name, text] of Object.entries(message.items)) {
    if (written[name] !== text) attempt(() => localStorage.setItem(PREFIX + name, text))
    written[name] = text
  }
}
