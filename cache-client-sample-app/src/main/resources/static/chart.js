// Draws a run's figures over time, in an <svg> whose viewBox gives the size.

const MARGIN = { left: 36, right: 12, top: 16, bottom: 20 };

/**
 * series maps a CSS class to one value for each step. top is the least value that the axis must reach.
 * marks are drawn as vertical lines, and labelled if they have a label.
 */
export function drawChart(svg, { series, top, lengthMillis, stepMillis, marks }) {
  const { width, height } = svg.viewBox.baseVal;
  const ceiling = roundUp(top);
  const x = (millis) => MARGIN.left + (millis / lengthMillis) * (width - MARGIN.left - MARGIN.right);
  const y = (value) => height - MARGIN.bottom - (value / ceiling) * (height - MARGIN.top - MARGIN.bottom);
  const add = (name, attributes, text = "") => {
    const node = svg.appendChild(document.createElementNS(svg.namespaceURI, name));
    Object.entries(attributes).forEach(([attribute, value]) => node.setAttribute(attribute, value));
    node.textContent = text;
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
  for (const { atMillis, label } of marks) {
    const at = x(Math.min(atMillis, lengthMillis));
    add("line", { class: "mark", x1: at, x2: at, y1: label ? 2 : y(ceiling), y2: y(0) });
    add("text", { class: "mark", x: at + 5, y: 11 }, label);
  }
}

/** The next round number whose half is round too. */
function roundUp(value) {
  const magnitude = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 3, 4, 6, 8, 10].map((digit) => digit * magnitude).find((round) => round >= value);
}
