// The bars of "Which features?". They are kept between reruns, and so are their scroll and focus.
import { element, refill, setText } from "./dom.js"
import { enqueue } from "./edit_queue.js"

const lists = new WeakMap()

export function importance(message, parent) {
  if (!lists.has(parent)) lists.set(parent, build(parent))
  return lists.get(parent)(message)
}

const span = (kind, [from, to]) => element("i", { class: kind, style: `left:${from}%;width:${to - from}%` })

function build(parent) {
  const list = element("div", { class: "ranges importance", role: "group", "aria-label": "Accuracy lost when a feature is shuffled" })
  const node = parent.appendChild(element("div", { class: "pg" }, list))
  let message = null
  let asked = null // The last click's edit, which may not have been answered yet.
  const axes = () => (asked?.n > message.ack ? asked.body.values.axes : message.axes)

  // The feature goes across, and the one that was there goes up. So a second click changes nothing.
  function plot(columns) {
    const [across, up] = axes()
    if (columns.includes(across)) return
    asked = enqueue("Set", { values: { axes: [columns.includes(up) ? up : columns[0], across] } }, { workspace: message.workspace })
    mark()
  }

  function row({ name, columns, value, spread, clear, bar, whisker }) {
    const made = element("button", { type: "button", class: clear ? "range" : "range unsure", onclick: () => plot(columns) })
    made.setAttribute("aria-label", `${name}: ${value} ${spread} points${clear ? "" : ", which could be chance"}`)
    made.append(
      element("span", { class: "name" }, element("span", {}, name), element("small")),
      element("span", { class: "scale" }, span("fill", bar), span("whisker", whisker)),
      element("span", { class: "value" }, value),
      element("small", {}, spread),
    )
    return made
  }

  function mark() {
    message.bars.forEach(({ columns }, at) => {
      const made = list.children[at]
      const side = axes().findIndex(column => columns.includes(column))
      made.disabled = !message.workspace
      made.setAttribute("aria-pressed", side >= 0)
      setText(made.querySelector(".name small"), ["across", "up"][side] ?? "")
    })
  }

  return next => {
    message = next
    refill(list, message.bars, () => message.bars.map(row))
    mark()
    return () => {
      lists.delete(parent)
      node.remove()
    }
  }
}
