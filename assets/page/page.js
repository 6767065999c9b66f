// Draws what gemviz computed. gemviz/web/marks.py and views.py explain these types.
/**
 * @typedef {{kind: "area" | "line" | "points" | "words", paths?: number[][], ink?: string,
 *   fill?: string, width?: number, style?: "dashed" | "dotted", opacity?: number, shape?: number[],
 *   size?: number, words?: string[], flush_right?: boolean, text?: string, since?: number[]}} Mark
 * @typedef {{name: string, explanation: string, swatch: Mark[]}} Key
 * @typedef {{name: string, low: number, high: number, ticks: [number, string][]}} Axis
 * @typedef {{x: Axis, y: Axis, width: number, height: number, shown: boolean}} Axes
 * @typedef {{axes: number, marks: number[], legend: number, title?: string, main?: boolean}} Plot
 * @typedef {{label: string, headline: number, lines: number[], caveats: number,
 *   small_print: number, plots: Plot[], seen: number}} Slide
 * @typedef {{title: string, slider: string, slides: Slide[], at: number, note: string}} View
 * @typedef {{caption: string, answer: string, title: string, views: View[], at: number}} Step
 * @typedef {CanvasRenderingContext2D} Context
 */

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @type {{marks: Mark[], keys: Key[], legends: number[][], axes: Axes[], texts: string[],
 *   steps: Step[]}}
 */
const content = JSON.parse(byId("content").textContent ?? "");
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
// Around a plot's area, in pixels.
const LEFT = 54;
const TOP = 6;
const RIGHT = 14;
const BOTTOM = 40;
const FONT = "12px system-ui, sans-serif";
const DASHES = { dashed: [4, 2], dotted: [1, 2] };
const SECONDS_TO_PLAY = 20;
const HINT = "Point at the picture, or reach it with Tab and use the arrow keys, to read its answer.";

let stepIndex = 0;
let viewIndex = 0;
let answered = false;
let timer = 0;
const step = () => content.steps[stepIndex];
const view = () => step().views[viewIndex];
const slide = () => view().slides[slider.valueAsNumber];

const theme = getComputedStyle(document.documentElement);
const colour = (/** @type {string} */ name) => theme.getPropertyValue(`--${name}`);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 */
function element(tag, text = "") {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

/**
 * Clears a canvas, at the screen's resolution.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
 */
function contextOf(canvas, width, height) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = /** @type {Context} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineJoin = "round";
  context.font = FONT;
  context.textBaseline = "middle";
  return context;
}

/** @param {Context} context */
function hatching(context) {
  const tile = element("canvas");
  const pen = contextOf(tile, 8, 8);
  pen.fillStyle = colour("unknown");
  pen.fillRect(0, 0, 8, 8);
  pen.strokeStyle = colour("hatch");
  pen.stroke(new Path2D("M-1 9L9 -1M-1 1L1 -1M7 9L9 7"));
  const pattern = /** @type {CanvasPattern} */ (context.createPattern(tile, "repeat"));
  pattern.setTransform(new DOMMatrix().scale(1 / devicePixelRatio));
  return pattern;
}

/** @param {Mark} mark @param {number} scale @param {number} seen */
function pathOf(mark, scale, seen) {
  const path = new Path2D();
  const { shape = [], size = 0 } = mark;
  for (const places of mark.paths ?? []) {
    for (let i = 0; i < places.length && (mark.since?.[i / 2] ?? 0) <= seen; i += 2) {
      const [x, y] = [places[i] * scale, places[i + 1] * scale];
      if (mark.kind !== "points") {
        path[i ? "lineTo" : "moveTo"](x, y);
      } else if (shape.length) {
        for (let j = 0; j <= shape.length; j += 2) {
          const at = j % shape.length;
          path[j ? "lineTo" : "moveTo"](x + size * shape[at], y + size * shape[at + 1]);
        }
      } else {
        path.moveTo(x + size / 2, y);
        path.arc(x, y, size / 2, 0, 2 * Math.PI);
      }
    }
    if (mark.kind === "area") path.closePath();
  }
  return path;
}

/** @param {Context} context @param {Mark} mark @param {Path2D} path */
function paint(context, mark, path) {
  const { width = 1, opacity = 1 } = mark;
  context.globalAlpha = opacity;
  // A point's rim goes under its fill, or the rims of a crowd would hide it. Half of it then shows.
  if (mark.kind === "points") stroke(context, mark, path, mark.fill ? 2 * width : width);
  if (mark.fill) {
    context.fillStyle = mark.fill === "hatched" ? hatching(context) : colour(mark.fill);
    context.fill(path, mark.kind === "area" ? "evenodd" : "nonzero");
  }
  context.globalAlpha = 1;
  if (mark.kind !== "points") stroke(context, mark, path, width);
}

/** @param {Context} context @param {Mark} mark @param {Path2D} path @param {number} width */
function stroke(context, mark, path, width) {
  if (mark.ink) {
    context.strokeStyle = colour(mark.ink);
    context.lineWidth = width;
    context.setLineDash(mark.style ? DASHES[mark.style].map((length) => length * width) : []);
    context.stroke(path);
  }
}

/**
 * Sets lines of text under a mark's place, and breaks those that are too long.
 * @param {Context} context @param {Mark} mark @param {number} scale @param {number} room
 */
function write(context, mark, scale, room) {
  const [x, top] = (mark.paths?.[0] ?? []).map((place) => place * scale);
  const lines = [];
  for (const text of mark.words ?? []) {
    let line = "";
    for (const word of text.split(" ")) {
      if (line && context.measureText(`${line} ${word}`).width > room) {
        lines.push(line);
        line = word;
      } else {
        line = `${line} ${word}`.trim();
      }
    }
    lines.push(line);
  }
  context.fillStyle = colour(mark.ink ?? "ink");
  context.textAlign = mark.flush_right ? "right" : "center";
  for (const [row, line] of lines.entries()) context.fillText(line, x, top + 10 + 15 * row);
}

/** @param {Context} context @param {Axes} axes @param {number} width @param {number} height */
function paintAxes(context, axes, width, height) {
  context.fillStyle = colour("muted");
  context.fillRect(-1, 0, 1, height);
  context.fillRect(-1, height, width + 1, 1);
  context.textAlign = "right";
  for (const [share, label] of axes.y.ticks) {
    context.fillRect(-4, (1 - share) * height, 4, 1);
    context.fillText(label, -6, (1 - share) * height, LEFT - 20);
  }
  context.textAlign = "center";
  for (const [share, label] of axes.x.ticks) {
    context.fillRect(share * width, height, 1, 4);
    context.fillText(label, share * width, height + 13, width / axes.x.ticks.length);
  }
  context.fillStyle = colour("ink");
  context.fillText(axes.x.name, width / 2, height + 30, width);
  context.save();
  context.rotate(-Math.PI / 2);
  context.fillText(axes.y.name, -height / 2, 8 - LEFT, height);
  context.restore();
}

/** @param {Key} key */
function keyEntry(key) {
  const swatch = element("canvas");
  const context = contextOf(swatch, 22, 22);
  const square = [1, 3, 21, 3, 21, 19, 1, 19];
  const places = { area: square, line: [1, 11, 21, 11], points: [11, 11], words: [] };
  for (const mark of key.swatch) {
    const sample = { ...mark, size: Math.min(mark.size ?? 0, 17), paths: [places[mark.kind]] };
    paint(context, sample, pathOf(sample, 1, 0));
  }
  const entry = element("span", key.name);
  entry.title = key.explanation;
  entry.prepend(swatch);
  return entry;
}

/** One plot's place on the page. It outlasts a slide, and so keeps the keyboard's focus. */
class Figure {
  /** @param {number} index */
  constructor(index) {
    this.index = index;
    this.root = element("figure");
    this.key = element("div");
    this.key.className = "key";
    this.canvas = element("canvas");
    this.canvas.role = "img";
    this.caption = element("figcaption");
    this.root.append(this.key, this.canvas, this.caption);
    this.width = this.height = 0;
    /** @type {number[] | null} The pointer's shares of the area, from its top left corner. */
    this.pointer = null;
    byId(this.plot.main ? "maps" : "charts").append(this.root);
    const plots = view().slides.map((each) => each.plots[index]);
    if (plots.some((plot) => plot.marks.some((id) => content.marks[id].text))) this.listen();
  }

  get plot() {
    return slide().plots[this.index];
  }

  listen() {
    const follow = (/** @type {PointerEvent} */ event) =>
      this.point((event.offsetX - LEFT) / this.width, (event.offsetY - TOP) / this.height);
    this.canvas.tabIndex = 0;
    this.canvas.onpointermove = this.canvas.onpointerdown = follow;
    this.canvas.onkeydown = (event) => {
      const right = Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft");
      const down = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
      if (!right && !down) return;
      event.preventDefault();
      const [x, y] = this.pointer ?? [0.5, 0.5];
      this.point(x + right / 50, y + down / 50);
    };
  }

  /** @param {number} x @param {number} y */
  point(x, y) {
    for (const figure of figures) figure.pointer = null;
    if (Math.min(x, y) >= 0 && Math.max(x, y) <= 1) this.pointer = [x, y];
    showSlide();
  }

  draw() {
    const axes = content.axes[this.plot.axes];
    const marks = this.plot.marks.map((id) => content.marks[id]);
    const keys = content.legends[this.plot.legend].map((id) => content.keys[id]);
    this.key.replaceChildren(...keys.map(keyEntry));
    this.caption.textContent = this.plot.title ?? "";
    const names = keys.map((key) => key.name).join(", ");
    this.canvas.ariaLabel = `${axes.y.name} against ${axes.x.name}: ${names}`;

    const width = Math.max(this.root.clientWidth - LEFT - RIGHT, 1);
    const scale = width / axes.width;
    const height = axes.height * scale;
    [this.width, this.height] = [width, height];
    const context = contextOf(this.canvas, width + LEFT + RIGHT, height + TOP + BOTTOM);
    const shrunk = Math.min(Math.max(width / 600, 0.6), 1);
    const paths = marks.map((mark) =>
      pathOf({ ...mark, size: shrunk * (mark.size ?? 0) }, scale, slide().seen),
    );
    const [x, y] = this.pointer ?? [-1, -1];
    const [across, down] = [x * width * devicePixelRatio, y * height * devicePixelRatio];
    const under = marks.findLast(
      (mark, index) => mark.text && context.isPointInPath(paths[index], across, down, "evenodd"),
    );
    context.translate(LEFT, TOP);
    if (axes.shown) paintAxes(context, axes, width, height);
    context.clip(new Path2D(`M0 0H${width}V${height}H0Z`));
    for (const [index, mark] of marks.entries()) {
      if (mark.kind === "words") write(context, mark, scale, width);
      else paint(context, mark, paths[index]);
    }
    if (!this.pointer) return;
    const cross = new Path2D(`M${x * width - 7} ${y * height}h14m-7 -7v14`);
    paint(context, { kind: "line", ink: "ink" }, cross);
    const where = `${reading(axes.x, x)}, ${reading(axes.y, 1 - y)}`;
    byId("readout").textContent = under ? `${where}: ${under.text}` : where;
  }
}

/** @param {Axis} axis @param {number} share */
function reading(axis, share) {
  return `${axis.name} = ${Number((axis.low + share * (axis.high - axis.low)).toPrecision(4))}`;
}

/** @type {Figure[]} */
let figures = [];

function showSlide() {
  if (!view()) return;
  const { label, headline, lines, caveats, small_print } = slide();
  slider.ariaValueText = byId("label").textContent = label;
  byId("headline").textContent = content.texts[headline];
  byId("lines").replaceChildren(...lines.map((id) => element("p", content.texts[id])));
  byId("caveats").textContent = content.texts[caveats];
  byId("small-print").textContent = `${content.texts[small_print]} ${view().note}`;
  byId("readout").textContent = figures.some(({ canvas }) => canvas.tabIndex === 0) ? HINT : "";
  for (const figure of figures) figure.draw();
}

/** @param {boolean} wanted */
function play(wanted) {
  clearInterval(timer);
  timer = 0;
  byId("play").textContent = wanted ? "Pause" : "Play";
  if (!wanted) return;
  if (slider.value === slider.max) slider.value = "0";
  showSlide();
  const advance = () => {
    slider.stepUp();
    showSlide();
    if (slider.value === slider.max) play(false);
  };
  timer = setInterval(advance, Math.min((1000 * SECONDS_TO_PLAY) / view().slides.length, 2500));
}

/** @param {number} index */
function showView(index) {
  viewIndex = index;
  play(false);
  byId("view").hidden = !view();
  if (!view()) return;
  for (const [at, tab] of [...byId("tabs").children].entries()) tab.ariaPressed = `${at === index}`;
  byId("slider-name").textContent = view().slider;
  slider.max = `${view().slides.length - 1}`;
  slider.value = `${view().at}`;
  for (const figure of figures) figure.root.remove();
  figures = slide().plots.map((_, at) => new Figure(at));
  showSlide();
}

function showCaption() {
  const held = step().answer !== "" && !answered;
  byId("lesson").hidden = !step().caption;
  // gemviz made these two from Markdown, and escaped all that the author typed.
  byId("caption").innerHTML = step().caption;
  byId("answer").innerHTML = answered ? step().answer : "";
  byId("count").textContent = `Step ${stepIndex + 1} of ${content.steps.length}`;
  byId("back").ariaDisabled = `${stepIndex === 0}`;
  byId("next").ariaDisabled = `${!held && stepIndex === content.steps.length - 1}`;
  byId("next").textContent = held ? "Answer" : "Next";
}

/** @param {number} index */
function showStep(index) {
  if (!content.steps[index]) return;
  [stepIndex, answered] = [index, false];
  showCaption();
  byId("title").textContent = step().title;
  const tabs = step().views.map(({ title }, at) => {
    const tab = element("button", title);
    tab.onclick = () => showView(at);
    return tab;
  });
  byId("tabs").replaceChildren(...(tabs.length > 1 ? tabs : []));
  showView(step().at);
}

function forward() {
  if (!step().answer || answered) return showStep(stepIndex + 1);
  answered = true;
  showCaption();
}

byId("next").onclick = forward;
byId("back").onclick = () => showStep(stepIndex - 1);
byId("reset").onclick = () => showStep(stepIndex);
byId("play").onclick = () => play(!timer);
slider.oninput = () => {
  play(false);
  showSlide();
};
// A clicker sends these two keys.
addEventListener("keydown", (event) => {
  if (!step().caption || !["PageDown", "PageUp"].includes(event.key)) return;
  event.preventDefault();
  byId(event.key === "PageDown" ? "next" : "back").click();
});
addEventListener("resize", showSlide);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", showSlide);
showStep(0);
