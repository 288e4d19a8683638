// plotly.js, loaded once, in the colours of the page's theme.

const CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false }

let loading = null

export let onScreen = Promise.resolve() // Settles once the latest drawing has been painted.

function plotly() {
  return (loading ??= new Promise((resolve, reject) => {
    const script = document.createElement("script")
    script.src = new URL("plotly.min.js", import.meta.url)
    script.onload = () => resolve(window.Plotly)
    script.onerror = error => {
      loading = null
      reject(error)
    }
    document.head.append(script)
  }))
}

// A copy of `value` in which each colour given as var(--name) is the theme's.
function themed(value, node) {
  const theme = getComputedStyle(node)
  const colours = {}
  const copy = (item, key) => {
    if (Array.isArray(item)) return key === "customdata" || key === "x" || key === "y" ? item : item.map(each => copy(each, key))
    if (item && typeof item === "object")
      return Object.fromEntries(Object.entries(item).map(([name, each]) => [name, copy(each, name)]))
    const variable = key.endsWith("color") && /^var\((--[\w-]+)\)$/.exec(item)
    return variable ? (colours[item] ??= theme.getPropertyValue(variable[1]).trim()) : item
  }
  return copy(value, "")
}

export function draw(node, figure) {
  const { data, layout } = themed(figure, node)
  layout.font.family = getComputedStyle(node).fontFamily
  Object.assign(layout, { width: node.clientWidth, height: node.clientHeight })
  const before = node.drawn ?? {}
  const now = { data: JSON.stringify(data), layout: JSON.stringify(layout), shapes: String(layout.shapes?.map(shape => shape.name)) }
  if (now.data === before.data && now.layout === before.layout) return
  node.drawn = now
  if (!document.hidden) onScreen = new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))
  if (now.shapes !== before.shapes) window.Plotly.newPlot(node, data, layout, CONFIG) // `react` leaves a dropped shape on show.
  else window.Plotly.react(node, now.data === before.data ? node.data : data, layout) // Given the same arrays, it spares the traces.
}

// Calls `paint` at the next frame, once however often it is asked, and when `node` changes size.
// `ask(true)` paints at once if it can.
export function painter(node, paint) {
  let due = false
  const run = () => {
    const wanted = due
    due = false
    if (wanted && node.isConnected && node.clientWidth) paint()
  }
  const ask = (now = false) => {
    const waiting = due
    due = true
    if (now && window.Plotly) run()
    else if (!waiting) plotly().then(() => (document.hidden ? setTimeout(run) : requestAnimationFrame(run)), () => (due = false))
  }
  const observer = new ResizeObserver(() => ask())
  observer.observe(node)
  const stop = () => {
    observer.disconnect()
    window.Plotly?.purge(node)
  }
  return { ask, stop }
}

// Saves a figure with a legend and a background, which the page itself supplies on screen.
export function download(node, figure, format) {
  const paper = "var(--st-background-color)"
  const legend = { orientation: "v", x: 1.02, xanchor: "left", y: 1, yanchor: "top" }
  const { l, b } = figure.layout.margin
  const margin = { l: l + 12, r: 240, t: 20, b: b + 12, autoexpand: false }
  const layout = { ...figure.layout, showlegend: true, legend, margin, paper_bgcolor: paper }
  const data = figure.data.filter(trace => trace.x.length)
  const options = { format, filename: "playground", width: 940, height: 720, scale: format === "png" ? 2 : 1 }
  return window.Plotly.downloadImage(themed({ data, layout }, node), options)
}
