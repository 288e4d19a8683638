// A change to one trace makes plotly redraw the whole plot, while a shape is redrawn alone. So the
// traces that move with the query or the model are shown as shapes.

const FARTHEST = 20 // In views. Only a trace is cut to the view, and a longer dotted line is slow.
const STAR = Array.from({ length: 10 }, (_, corner) => {
  const [radius, angle] = [corner % 2 ? 0.267 : 0.7, (corner * Math.PI) / 5]
  return [radius * Math.sin(angle), radius * Math.cos(angle)]
})

const CAPTION_GAP = 5
const ruler = document.createElement("canvas").getContext("2d")

const BEND = 0.5523 // With its handles this long, a cubic curve is a quarter of a circle.
const RING = [["M", 1, 0]].concat(
  [[1, 0], [0, 1], [-1, 0], [0, -1]].flatMap(([x, y]) => [["C", x - BEND * y, y + BEND * x], [" ", BEND * x - y, BEND * y + x], [" ", -y, x]]),
)

function line({ x, y, line, opacity, fillcolor }) {
  const steps = x.map((across, at) => (across === null ? "" : `${(x[at - 1] ?? null) === null ? "M" : "L"}${across},${y[at]}`))
  return { path: steps.join(""), line, opacity, fillcolor, layer: "between" }
}

function star({ x, y, mode, marker, text, textposition, textfont }) {
  const [up, across] = textposition.split(" ")
  const opposite = { top: "bottom", bottom: "top", left: "right", right: "left", center: "center" }
  return {
    path: `M${STAR.map(corner => corner.map(each => (each * marker.size).toFixed(2))).join("L")}Z`,
    xsizemode: "pixel",
    ysizemode: "pixel",
    xanchor: x[0],
    yanchor: y[0],
    line: marker.line,
    fillcolor: marker.color,
    label: { text: mode.includes("text") ? text[0] : "", font: textfont, textposition, xanchor: opposite[across], yanchor: opposite[up], padding: CAPTION_GAP },
  }
}

// A rounded card behind the star's caption, which would be hard to read among the samples.
function card({ x, y, marker, text, textposition, textfont }, family) {
  ruler.font = `${textfont.weight} ${textfont.size}px ${family}`
  const { width } = ruler.measureText(text[0].replace(/&[#\w]+;/g, "%"))
  const [up, across] = textposition.split(" ")
  const [side, height, round] = [STAR[2][0] * marker.size + CAPTION_GAP, textfont.size + 6, 6]
  const start = { left: -side - width, center: -width / 2, right: side }[across]
  const low = up === "top" ? STAR[0][1] * marker.size + CAPTION_GAP - 2 : STAR[4][1] * marker.size - CAPTION_GAP + 1 - height
  const [left, right, high] = [start - round, start + width + round, low + height]
  const corners = [[left, high, 0, -1, 1, 0], [right, high, -1, 0, 0, -1], [right, low, 0, 1, -1, 0], [left, low, 1, 0, 0, 1]]
  const turns = corners.map(([a, b, inA, inB, outA, outB]) => `${a + inA * round},${b + inB * round}Q${a},${b} ${a + outA * round},${b + outB * round}`)
  const place = { xsizemode: "pixel", ysizemode: "pixel", xanchor: x[0], yanchor: y[0] }
  return { type: "path", name: "caption", path: `M${turns.join("L")}Z`, ...place, line: { width: 1, color: "rgba(128,128,128,0.6)" }, fillcolor: "var(--st-background-color)", opacity: 0.92 }
}

// Open circles, each of four curves. `pixel` is the size of a pixel along x and y.
function rings({ x, y, marker, opacity }, pixel) {
  const [across, up] = pixel.map(each => (each * marker.size) / 2)
  const ring = (centre, at) => RING.map(([step, right, above]) => `${step}${centre + right * across},${y[at] + above * up}`).join("")
  return { path: x.map(ring).join(""), line: { color: marker.color, width: marker.line.width }, opacity, layer: "between" }
}

const shapeOf = trace => (trace.uid === "query" ? star : trace.meta === "moving" && (trace.mode === "markers" ? rings : line))

export function withShapes({ data, layout }, node) {
  const { clientWidth, clientHeight } = node
  const { l, r, t, b } = layout.margin
  const span = ({ range: [low, high] }) => high - low
  const pixel = [span(layout.xaxis) / (clientWidth - l - r), span(layout.yaxis) / (clientHeight - t - b)]
  const near = (values, [low, high]) => values.every(value => value === null || Math.abs(value - low) < FARTHEST * (high - low))
  const suits = trace => shapeOf(trace) && near(trace.x, layout.xaxis.range) && near(trace.y, layout.yaxis.range)
  const shapes = data.filter(suits).map(trace => ({ type: "path", name: trace.uid, ...shapeOf(trace)(trace, pixel) }))
  const query = data.find(trace => trace.uid === "query" && suits(trace))
  if (query) shapes.unshift({ ...card(query, getComputedStyle(node).fontFamily), visible: query.mode.includes("text") && Boolean(query.text[0]) })
  return { data: data.filter(trace => !suits(trace)), layout: { ...layout, shapes } }
}
