// Draws a run's figures over time, in an <svg>. One unit is one pixel, so text keeps its size on any screen.

const MARGIN = { left: 36, right: 12, bottom: 24 };
const LABEL_HEIGHT = 15;

/**
 * series maps a CSS class to one value for each step. top is the least value that the axis must reach.
 * marks are drawn as vertical lines, and their labels take turns in labelRows rows, which may be 0.
 */
export function drawChart(svg, { series, top, lengthMillis, stepMillis, marks, labelRows }) {
  const { width, height } = svg.getBoundingClientRect();
  const headroom = 9 + labelRows * LABEL_HEIGHT;
  const ceiling = roundUp(top);
  const x = (millis) => MARGIN.left + (millis / lengthMillis) * (width - MARGIN.left - MARGIN.right);
  const y = (value) => height - MARGIN.bottom - (value / ceiling) * (height - headroom - MARGIN.bottom);
  const add = (name, attributes, text = "") => {
    const node = svg.appendChild(document.createElementNS(svg.namespaceURI, name));
    Object.entries(attributes).forEach(([attribute, value]) => node.setAttribute(attribute, value));
    node.textContent = text;
    return node;
  };

  svg.replaceChildren();
  for (const value of [0, ceiling / 2, ceiling]) {
    add("line", { class: "grid", x1: x(0), x2: x(lengthMillis), y1: y(value), y2: y(value) });
    add("text", { x: x(0) - 6, y: y(value) + 4, "text-anchor": "end" }, value);
  }
  for (let millis = 0; millis <= lengthMillis; millis += 1000) {
    add("text", { x: x(millis), y: height - 4, "text-anchor": "middle" }, `${millis / 1000} s`);
  }
  for (const [name, values] of Object.entries(series)) {
    if (values.some((value) => value > 0)) {
      const steps = values.map((value, step) => `V${y(value)}H${x((step + 1) * stepMillis)}`).join("");
      const outline = `M${x(0)},${y(values[0])}${steps}`;
      add("path", { class: `area ${name}`, d: `${outline}V${y(0)}H${x(0)}Z` });
      add("path", { class: `outline ${name}`, d: outline });
    }
  }
  marks.forEach(({ atMillis, label }, index) => {
    const at = x(Math.min(atMillis, lengthMillis));
    const from = labelRows ? (index % labelRows) * LABEL_HEIGHT : headroom;
    add("line", { class: "mark", x1: at, x2: at, y1: from, y2: y(0) });
    if (labelRows) {
      const text = add("text", { class: "mark", y: from + 12 }, label);
      const length = text.getComputedTextLength() + 4;
      text.setAttribute("x", at + length < width ? at + 4 : at - length);
    }
  });
}

/** The next round number whose half is round too. */
function roundUp(value) {
  const magnitude = 10 ** Math.floor(Math.log10(value));
  return [10, 12, 16, 20, 30, 40, 60, 80, 100].map((tenths) => (tenths * magnitude) / 10).find((round) => round >= value);
}
