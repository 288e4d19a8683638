// To move one sample, plotly would redraw them all. So a sample in the hand stays in plotly's data
// at the place where it was gripped, and only its mark is shifted.
import { draw } from "./drawing.js"

// `grip` is the held sample's `row` and first `place`, or null.
export function drawGripped(node, figure, grip) {
  node.querySelector(".point[style*=translate]")?.style.removeProperty("translate")
  const trace = grip && figure.data.find(each => each.customdata?.includes(grip.row))
  if (!trace) return draw(node, figure)

  const index = trace.customdata.indexOf(grip.row)
  const [x, y] = grip.place
  const pinned = { ...trace, x: trace.x.with(index, x), y: trace.y.with(index, y) }
  draw(node, { ...figure, data: figure.data.with(figure.data.indexOf(trace), pinned) })

  const { xaxis, yaxis } = node._fullLayout
  const mark = node.querySelectorAll(`.trace${trace.uid} .point`)[index]
  mark.style.translate = `${xaxis.l2p(trace.x[index]) - xaxis.l2p(x)}px ${yaxis.l2p(trace.y[index]) - yaxis.l2p(y)}px`
}
