// Draws what gemviz computed. marks.py, slides.py and page.py in gemviz/web explain these types.
/**
 * @typedef {{kind: "area" | "line" | "points" | "words" | "image", paths?: number[][], ink?: string,
 *   fill?: string, width?: number, style?: "dashed" | "dotted", opacity?: number, shape?: number[],
 *   size?: number, words?: string[], flush_right?: boolean, bold?: boolean, shades?: string,
 *   row?: number, text?: string}} Mark
 * @typedef {{name: string, explanation: string, swatch: Mark[]}} Key
 * @typedef {{name: string, low: number, high: number, ticks: [number, string][]}} Axis
 * @typedef {{x: Axis, y: Axis, width: number, height: number, shown: boolean}} Axes
 * @typedef {{axes: number, marks: number[], legend: number, place: "canvas" | "chart" | "column",
 *   title?: string, silent?: boolean}} Plot
 * @typedef {[text: number, tone: string]} Line
 * @typedef {[shares: number[], words: string[], is_judged: boolean]} Bar
 * @typedef {{label: string, summary: Line[], details: Line[], plots: Plot[], bar?: Bar, k?: number,
 *   seconds?: number}} Slide
 * @typedef {{name: string, title: string, slider: string, charts_first: boolean, slides: Slide[], at: number,
 *   note: string}} View
 * @typedef {{right: number, within: number, unit: string}} Exercise
 * @typedef {{title: string, views: View[], at: number, caption: string, answer: string,
 *   exercise: Exercise | null, choices: string[]}} Step
 * @typedef {{x: number, y: number}} Scale
 * @typedef {CanvasRenderingContext2D} Context
 */

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @returns {Promise<{marks: Mark[], keys: Key[], legends: number[][], axes: Axes[], texts: string[],
 *   steps: Step[], replies: {right: string, wrong: string, no_number: string}}>}
 */
async function readContent() {
  const { packed, ...plain } = JSON.parse(byId("content").textContent ?? "");
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
  return { ...plain, ...(await new Response(stream).json()) };
}

/** @type {Awaited<ReturnType<typeof readContent>>} */
let content;
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const reply = /** @type {HTMLInputElement} */ (byId("reply"));
const phone = matchMedia("(max-width: 44rem)");
// Around a plot's area, in pixels. A narrow plot has no room for its upright axis's labels.
const MARGINS = { left: 54, top: 6, right: 14, bottom: 36 };
const NARROW_MARGINS = { left: 8, top: 4, right: 8, bottom: 36 };
const NO_MARGINS = { left: 2, top: 2, right: 2, bottom: 2 };
const NARROW = 260;
const LOWEST_ROW_OF_TWO_LINES = 45;
const FONT = "system-ui, sans-serif";
const DASHES = { dashed: [4, 2], dotted: [1, 2] };
const DARKEST_SHADE = 9;
const SECONDS_TO_PLAY = 20;
const HINT = "Point at the picture to read its answer there.";
const KEYS_HINT = "The arrow keys move a pointer, which reads the answer.";

let stepIndex = 0;
let viewIndex = 0;
/** @type {number[]} The slide that each view of this step was left on. */
let positions = [];
/** @type {number | undefined} The k that the reader chose, which all views with a k follow. */
let chosenK;
let answered = false;
let timer = 0;
/** @type {Figure[]} */
let figures = [];
const step = () => content.steps[stepIndex];
const view = () => step().views[viewIndex];
const slide = () => view().slides[slider.valueAsNumber];
const clamp = (/** @type {number} */ value, /** @type {number} */ low, /** @type {number} */ high) =>
  Math.min(Math.max(value, low), high);

// Painting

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
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const context = /** @type {Context} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineJoin = "round";
  context.font = `12px ${FONT}`;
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

/** @param {Mark} mark @param {Scale} scale */
function pathOf(mark, scale) {
  const path = new Path2D();
  const { shape = [], size = 0 } = mark;
  for (const moves of mark.paths ?? []) {
    let [x, y] = [0, 0];
    for (let i = 0; i < moves.length; i += 2) {
      x += moves[i] * scale.x;
      y += moves[i + 1] * scale.y;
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

/** @param {Context} context @param {Mark} mark @param {Scale} scale */
function paintImage(context, mark, scale) {
  const [left, top] = mark.paths?.[0] ?? [];
  const { shades = "", size = 0 } = mark;
  const across = Math.sqrt(shades.length);
  const tile = element("canvas");
  tile.width = tile.height = across;
  const pen = /** @type {Context} */ (tile.getContext("2d"));
  pen.fillStyle = colour(mark.fill ?? "ink");
  for (const [index, shade] of [...shades].entries()) {
    pen.globalAlpha = Number(shade) / DARKEST_SHADE;
    pen.fillRect(index % across, Math.floor(index / across), 1, 1);
  }
  context.imageSmoothingEnabled = false;
  context.drawImage(tile, left * scale.x, top * scale.y, size * scale.x, size * scale.y);
}

/** @param {Context} context @param {string} text @param {number} room */
function wrapped(context, text, room) {
  const lines = [];
  let line = "";
  for (const word of text.split(" ")) {
    if (line && context.measureText(`${line} ${word}`).width > room) {
      lines.push(line);
      line = word;
    } else {
      line = `${line} ${word}`.trim();
    }
  }
  return [...lines, line];
}

/**
 * Cuts off the last words of a text that a little squeezing would not fit into its room.
 * @param {Context} context @param {string} text @param {number} room
 */
function shortened(context, text, room) {
  const [first, ...rest] = wrapped(context, text, 1.25 * room);
  return rest.length ? `${first} …` : first;
}

/**
 * Sets a mark's words. Those with a room of their own shrink to fit it, and others are wrapped.
 * @param {Context} context @param {Mark} mark @param {Scale} scale @param {number} width
 */
function write(context, mark, scale, width) {
  const [across, down] = mark.paths?.[0] ?? [];
  const room = mark.size ? mark.size * scale.x : width;
  const size = mark.size ? clamp(width / 48, 9, 14) : 12;
  const isLow = mark.row && mark.row * scale.y < LOWEST_ROW_OF_TWO_LINES;
  const words = (mark.words ?? []).slice(0, isLow ? 1 : undefined);
  context.font = `${size}px ${FONT}`;
  const lines = mark.size ? words : words.flatMap((text) => wrapped(context, text, room));
  const top = down * scale.y + (mark.flush_right ? 9 : -7 * (lines.length - 1));
  context.fillStyle = colour(mark.ink ?? "ink");
  context.textAlign = mark.flush_right ? "right" : "center";
  for (const [row, line] of lines.entries()) {
    context.font = `${mark.bold && !row ? "bold" : ""} ${size}px ${FONT}`;
    context.fillText(line, across * scale.x, top + 14 * row, room);
  }
}

/**
 * @param {Context} context @param {Axes} axes @param {number} width @param {number} height
 * @param {typeof MARGINS} margins
 */
function paintAxes(context, axes, width, height, margins) {
  const hasUpright = margins.left > NARROW_MARGINS.left;
  context.fillStyle = colour("muted");
  context.fillRect(-1, 0, 1, height);
  context.fillRect(-1, height, width + 1, 1);
  context.textAlign = "right";
  let lowest = Infinity;
  for (const [share, label] of hasUpright ? axes.y.ticks : []) {
    const y = (1 - share) * height;
    context.fillRect(-4, y, 4, 1);
    if (Math.abs(lowest - y) < 14) continue;
    context.fillText(label, -6, y, margins.left - 20);
    lowest = y;
  }
  context.textAlign = "center";
  let taken = -Infinity;
  for (const [share, label] of axes.x.ticks.toSorted((one, other) => one[0] - other[0])) {
    const half = context.measureText(label).width / 2;
    const x = clamp(share * width, half - margins.left, width + margins.right - half);
    context.fillRect(share * width, height, 1, 4);
    if (x - half < taken + 6) continue;
    context.fillText(label, x, height + 13);
    taken = x + half;
  }
  context.fillStyle = colour("ink");
  context.fillText(shortened(context, axes.x.name, width), width / 2, height + 28, width);
  if (!hasUpright) return;
  context.save();
  context.rotate(-Math.PI / 2);
  const room = height + 30;
  context.fillText(shortened(context, axes.y.name, room), -height / 2 - 12, 8 - margins.left, room);
  context.restore();
}

/** @param {Key} key */
function keyEntry(key) {
  const swatch = element("canvas");
  const context = contextOf(swatch, 18, 18);
  const square = [1, 2, 16, 0, 0, 14, -16, 0];
  const moves = { area: square, line: [1, 9, 16, 0], points: [9, 9], words: [], image: [] };
  for (const mark of key.swatch) {
    const sample = { ...mark, size: Math.min(mark.size ?? 0, 14), paths: [moves[mark.kind]] };
    paint(context, sample, pathOf(sample, { x: 1, y: 1 }));
  }
  const entry = element("span", key.name);
  entry.title = key.explanation;
  entry.prepend(swatch);
  return entry;
}

/** Returns the entries of these plots' legends, each once. @param {Plot[]} plots */
function keysOf(plots) {
  const keys = plots.flatMap((plot) => content.legends[plot.legend]).map((id) => content.keys[id]);
  return keys.filter((key, at) => keys.findIndex(({ name }) => name === key.name) === at);
}

/**
 * Fills a box, which then never shrinks within a view, so that what is under it holds still.
 * @param {HTMLElement} box @param {(Node | string)[]} children
 */
function refill(box, children) {
  box.replaceChildren(...children);
  box.style.minHeight = `${box.getBoundingClientRect().height}px`;
}

/** Returns the height that the page can give to the area of a plot. @param {Plot} plot */
function roomFor(plot) {
  const charts = slide().plots.filter(({ place }) => place === "chart").length;
  const isPicture = !content.axes[plot.axes].shown;
  if (plot.place === "column") return (phone.matches ? 70 : 120) * (isPicture ? 0.8 : 1);
  if (phone.matches) {
    if (plot.place === "chart") return charts > 1 ? 76 : 110;
    if (isPicture) return Infinity;
    return charts > 1 ? 170 : 190;
  }
  const top = byId("view").getBoundingClientRect().top + scrollY;
  const free = innerHeight - top - byId("dock").offsetHeight;
  if (plot.place === "canvas") return clamp(free - 150, 260, 720);
  return clamp((free - 170) / charts - 70, 90, 280);
}

/** One plot's place on the page. It outlasts a slide, and so keeps the keyboard's focus. */
class Figure {
  /** @param {number} index */
  constructor(index) {
    this.index = index;
    this.place = this.plot.place;
    this.root = element("figure");
    this.key = element("div");
    this.key.className = "key";
    this.canvas = element("canvas");
    this.canvas.role = "img";
    this.caption = element("figcaption");
    this.margins = MARGINS;
    this.width = this.height = 0;
    /** @type {number[] | null} The pointer's shares of the area, from its top left corner. */
    this.pointer = null;
    if (this.place === "canvas") this.root.append(this.canvas, this.caption);
    else if (this.place === "column" && !content.axes[this.plot.axes].shown) {
      this.root.append(this.caption, this.canvas);
    } else this.root.append(this.key, this.canvas);
    byId({ canvas: "maps", chart: "charts", column: "columns" }[this.place]).append(this.root);
    const marks = view().slides.flatMap((each) => each.plots[index]?.marks ?? []);
    this.isProbed = !this.plot.silent && marks.some((id) => content.marks[id].text);
    if (this.isProbed) this.listen();
  }

  get plot() {
    return slide().plots[this.index];
  }

  listen() {
    const follow = (/** @type {PointerEvent} */ event) =>
      this.point(
        (event.offsetX - this.margins.left) / this.width,
        (event.offsetY - this.margins.top) / this.height,
      );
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

  /** Sizes the area. The canvas and pictures keep their shape. @param {Axes} axes */
  measure(axes) {
    const whole = this.root.clientWidth;
    this.margins = whole < NARROW ? NARROW_MARGINS : MARGINS;
    if (!axes.shown) this.margins = NO_MARGINS;
    const shape = axes.height / axes.width;
    this.width = Math.max(whole - this.margins.left - this.margins.right, 1);
    this.height = roomFor(this.plot);
    if (this.place === "canvas" || (this.place === "column" && !axes.shown)) {
      this.width = Math.floor(Math.min(this.width, this.height / shape));
      this.height = this.width * shape;
    }
    this.height = Math.round(this.height);
  }

  draw() {
    const axes = content.axes[this.plot.axes];
    const marks = this.plot.marks.map((id) => content.marks[id]);
    const keys = keysOf([this.plot]);
    const title = this.plot.title ?? "";
    if (this.key.isConnected) refill(this.key, keys.map(keyEntry));
    refill(this.caption, [title]);
    const about = axes.shown ? `${axes.y.name} against ${axes.x.name}` : "";
    const names = keys.map((key) => key.name).join(", ");
    const words = marks.flatMap((mark) => mark.words ?? []).join(", ");
    const parts = [title, about, names, words, this.isProbed ? KEYS_HINT : ""];
    this.canvas.ariaLabel = parts.filter(Boolean).join(". ");

    this.measure(axes);
    const { width, height } = this;
    const { left, top, right, bottom } = this.margins;
    const scale = { x: width / axes.width, y: height / axes.height };
    const context = contextOf(this.canvas, width + left + right, height + top + bottom);
    const shrunk = this.place === "chart" ? 1 : clamp(width / 600, 0.6, 1);
    const paths = marks.map((mark) => pathOf({ ...mark, size: shrunk * (mark.size ?? 0) }, scale));
    const [x, y] = this.pointer ?? [-1, -1];
    const [across, down] = [x * width * devicePixelRatio, y * height * devicePixelRatio];
    const under = marks.findLast(
      (mark, index) => mark.text && context.isPointInPath(paths[index], across, down, "evenodd"),
    );
    context.translate(left, top);
    if (axes.shown) {
      paintAxes(context, axes, width, height, this.margins);
      context.clip(new Path2D(`M0 0H${width}V${height}H0Z`));
    }
    for (const [index, mark] of marks.entries()) {
      if (mark.kind === "words") write(context, mark, scale, width);
      else if (mark.kind === "image") paintImage(context, mark, scale);
      else paint(context, mark, paths[index]);
    }
    if (!this.pointer) return;
    const cross = new Path2D(`M${x * width - 7} ${y * height}h14m-7 -7v14`);
    paint(context, { kind: "line", ink: "ink" }, cross);
    const where = `${reading(axes.x, x)}, ${reading(axes.y, 1 - y)}`;
    refill(byId("readout"), [under ? `${where}: ${under.text}` : where]);
  }
}

/** Writes a coordinate as `Scene.probe` does. @param {Axis} axis @param {number} share */
function reading(axis, share) {
  return `${axis.name} = ${Number((axis.low + share * (axis.high - axis.low)).toPrecision(5))}`;
}

// A view and its slides

/** @param {Line} line */
function lineElement([text, tone]) {
  const made = element(tone.endsWith("headline") ? "h2" : "p", content.texts[text]);
  made.className = tone;
  return made;
}

/** @param {Bar} bar */
function barElements([shares, words, isJudged]) {
  const colours = [isJudged ? "accent" : "muted", "error", "muted"].map((name) => `var(--${name})`);
  const [parts, names] = [element("div"), element("div")];
  parts.className = "parts";
  for (const [at, text] of words.entries()) {
    names.appendChild(element("span", text)).style.color = colours[at];
  }
  // The stripes of no answer are the bar's own background.
  for (const [at, share] of shares.slice(0, 2).entries()) {
    const part = parts.appendChild(element("span"));
    part.style.width = `${100 * share}%`;
    part.style.background = colours[at];
  }
  return [parts, names];
}

function showSlide() {
  if (!view()) return;
  const { label, summary, details, plots, bar } = slide();
  if (`${plots.map(({ place }) => place)}` !== `${figures.map(({ place }) => place)}`) {
    for (const figure of figures) figure.root.remove();
    figures = plots.map((_, at) => new Figure(at));
  }
  byId("label").textContent = label;
  slider.ariaValueText = [label, ...summary.map(([text]) => content.texts[text])].join(". ");
  byId("less").ariaDisabled = `${slider.value === "0"}`;
  byId("more").ariaDisabled = `${slider.value === slider.max}`;
  refill(byId("lines"), summary.map(lineElement));
  byId("bar").replaceChildren(...(bar ? barElements(bar) : []));
  refill(byId("details"), details.map(lineElement));
  refill(byId("legend"), keysOf(plots.filter(({ place }) => place === "canvas")).map(keyEntry));
  refill(byId("readout"), figures.some(({ isProbed }) => isProbed) ? [HINT] : []);
  for (const figure of figures) figure.draw();
}

/** Shows the slide in a new layout, in which boxes may shrink again. */
function layOut() {
  for (const box of byId("view").querySelectorAll("div, p, figcaption")) {
    /** @type {HTMLElement} */ (box).style.minHeight = "";
  }
  showSlide();
}

/** @param {number} index */
function moveTo(index) {
  slider.value = `${index}`;
  positions[viewIndex] = slider.valueAsNumber;
  chosenK = slide().k ?? chosenK;
  showSlide();
}

/** On a phone, scrolls just so far that the picture and its charts are over the slider. */
function bringIntoView() {
  if (!phone.matches) return;
  const { top } = byId("view").getBoundingClientRect();
  const end = byId("details").getBoundingClientRect().top;
  const hidden = end - byId("dock").getBoundingClientRect().top;
  if (hidden > 0 && top > 0) scrollBy(0, Math.min(hidden, top));
}

/** @param {boolean} wanted */
function play(wanted) {
  clearTimeout(timer);
  timer = 0;
  byId("play").textContent = wanted ? "Pause" : "Play";
  if (!wanted) return;
  if (slider.value === slider.max) moveTo(0);
  const seconds = slide().seconds ?? clamp(SECONDS_TO_PLAY / view().slides.length, 0.15, 2.5);
  timer = setTimeout(() => {
    moveTo(slider.valueAsNumber + 1);
    play(slider.value !== slider.max);
    if (!timer) writeAddress();
  }, 1000 * seconds);
}

/** Returns the slide at the chosen k or nearest to it, or else the one that the view was left on. */
function startingSlide() {
  const wanted = chosenK;
  if (wanted === undefined || view().slides[0].k === undefined) return positions[viewIndex];
  const distances = view().slides.map(({ k = 0 }) => Math.abs(k - wanted));
  return distances.indexOf(Math.min(...distances));
}

/** @param {number} index */
function showView(index) {
  viewIndex = index;
  play(false);
  byId("view").hidden = !view();
  byId("controls").hidden = !view() || view().slides.length < 2;
  byId("dock").hidden = byId("controls").hidden && byId("steps").hidden;
  if (!view()) return;
  for (const [at, tab] of [...byId("tabs").children].entries()) tab.ariaPressed = `${at === index}`;
  byId("view").classList.toggle("charts-first", view().charts_first);
  const name = view().slider === "k" ? "k =" : view().slider;
  byId("slider-name").textContent = name;
  byId("note").textContent = view().note;
  // The slider must not change its length under the finger.
  const longest = Math.max(...view().slides.map(({ label }) => label.length));
  byId("position").style.minWidth = `${name.length + 1 + longest}ch`;
  slider.max = `${view().slides.length - 1}`;
  slider.value = `${startingSlide()}`;
  for (const figure of figures) figure.root.remove();
  figures = [];
  layOut();
}

// The lesson

/**
 * Shows HTML that gemviz made from Markdown, having escaped all that the author typed.
 * @param {string} id @param {string} html
 */
function showWords(id, html) {
  byId(id).innerHTML = html;
  // Without a font for mathematics, a browser leaves the brackets of a tall formula small.
  for (const bracket of byId(id).querySelectorAll("mo")) {
    const sign = bracket.textContent ?? "";
    if (!/^[()[\]{}]$/.test(sign) || bracket.getAttribute("stretchy") === "false") continue;
    const inside = "([{".includes(sign) ? bracket.nextElementSibling : bracket.previousElementSibling;
    const own = bracket.getBoundingClientRect();
    const tall = inside?.getBoundingClientRect() ?? own;
    if (tall.height < 1.4 * own.height) continue;
    const down = tall.top + tall.height / 2 - (own.top + own.height / 2);
    const { style } = /** @type {MathMLElement} */ (bracket);
    style.transform = `translateY(${down}px) scaleY(${tall.height / own.height})`;
  }
}

function showButtons() {
  const held = step().answer !== "" && !answered;
  byId("count").textContent = `Step ${stepIndex + 1} of ${content.steps.length}`;
  byId("back").ariaDisabled = `${stepIndex === 0}`;
  byId("next").ariaDisabled = `${!held && stepIndex === content.steps.length - 1}`;
  byId("next").textContent = held ? "Answer" : "Next";
}

/** @param {string} verdict What is said of the reply that led to it, if one did. */
function showAnswer(verdict) {
  answered = true;
  byId("feedback").textContent = verdict;
  byId("feedback").className = "";
  for (const [at, choice] of [...byId("choices").children].entries()) {
    choice.ariaPressed = `${at === step().exercise?.right}`;
  }
  showWords("answer", step().answer);
  showButtons();
  layOut();
  byId("answer").scrollIntoView({ block: "nearest" });
}

/**
 * Reads a typed number, as `number_in` does in gemviz/state/document/exercises.py.
 * @param {string} text @param {string} unit
 */
function numberIn(text, unit) {
  let digits = text.trim();
  if (unit && digits.endsWith(unit)) digits = digits.slice(0, -unit.length).trim();
  digits = digits.replaceAll("−", "-").replaceAll(",", ".");
  return /^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)$/.test(digits) ? Number(digits) : null;
}

/**
 * Judges a reply, as `Exercise.accepts` does.
 * @param {Exercise} exercise @param {number | null} given
 */
function check({ right, within }, given) {
  const { replies } = content;
  const isRight = given !== null && Math.abs(given - right) <= within + 1e-9 * Math.abs(right);
  if (isRight) return showAnswer(replies.right);
  byId("feedback").textContent = given === null ? replies.no_number : replies.wrong;
  byId("feedback").className = "alarming";
}

function showExercise() {
  const { exercise } = step();
  byId("exercise").hidden = !exercise;
  byId("feedback").textContent = reply.value = "";
  if (!exercise) return;
  const buttons = step().choices.map((choice, at) => {
    const button = element("button");
    button.innerHTML = choice;
    button.type = "button";
    button.onclick = () => {
      if (answered) return;
      for (const other of byId("choices").children) other.classList.toggle("tried", other === button);
      check(exercise, at);
    };
    return button;
  });
  byId("choices").replaceChildren(...buttons);
  byId("choices").hidden = !buttons.length;
  byId("number").hidden = buttons.length > 0;
  byId("unit").textContent = exercise.unit;
  // A phone's pad of digits may have no minus sign.
  reply.inputMode = exercise.right < 0 ? "text" : "decimal";
  byId("exercise").onsubmit = (event) => {
    event.preventDefault();
    check(exercise, numberIn(reply.value, exercise.unit));
  };
}

/** @param {number} index */
function showStep(index) {
  stepIndex = index;
  answered = false;
  chosenK = undefined;
  positions = step().views.map(({ at }) => at);
  byId("lesson").hidden = byId("steps").hidden = !step().caption && content.steps.length === 1;
  showWords("caption", step().caption);
  byId("answer").replaceChildren();
  showExercise();
  showButtons();
  byId("data").textContent = step().title === document.title ? "" : step().title;
  const tabs = step().views.map(({ title }, at) => {
    const tab = element("button", title);
    tab.onclick = () => {
      showView(at);
      writeAddress();
    };
    return tab;
  });
  byId("tabs").replaceChildren(...(tabs.length > 1 ? tabs : []));
  showView(step().at);
}

/** @param {number} index */
function turnTo(index) {
  if (!content.steps[index]) return;
  showStep(index);
  scrollTo(0, 0);
  writeAddress();
}

// The address, which a reload or a link returns to

function writeAddress() {
  // In a notebook, the page has no address of its own.
  if (!["file:", "http:", "https:"].includes(location.protocol)) return;
  const place = new URLSearchParams({ step: `${stepIndex + 1}` });
  if (view()) place.set("view", view().name);
  if (chosenK !== undefined) place.set("k", `${chosenK}`);
  if (view() && slide().k === undefined) place.set("at", slider.value);
  history.replaceState(null, "", `#${place}`);
}

function followAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  const wholeNumber = (/** @type {string} */ name) =>
    /^\d{1,9}$/.test(place.get(name) ?? "") ? Number(place.get(name)) : undefined;
  showStep(clamp((wholeNumber("step") ?? 1) - 1, 0, content.steps.length - 1));
  const named = step().views.findIndex(({ name }) => name === place.get("view"));
  const index = named < 0 ? step().at : named;
  chosenK = wholeNumber("k");
  positions[index] = wholeNumber("at") ?? positions[index];
  showView(index);
}

/** @param {number} by */
function nudge(by) {
  play(false);
  moveTo(slider.valueAsNumber + by);
  bringIntoView();
  writeAddress();
}

function listen() {
  byId("next").onclick = () => {
    if (step().answer && !answered) showAnswer("");
    else turnTo(stepIndex + 1);
  };
  byId("back").onclick = () => turnTo(stepIndex - 1);
  byId("reset").onclick = () => turnTo(stepIndex);
  byId("less").onclick = () => nudge(-1);
  byId("more").onclick = () => nudge(1);
  byId("play").onclick = () => {
    play(!timer);
    bringIntoView();
    writeAddress();
  };
  slider.oninput = () => {
    play(false);
    moveTo(slider.valueAsNumber);
    bringIntoView();
  };
  slider.onchange = writeAddress;
  // A clicker sends these two keys.
  addEventListener("keydown", (event) => {
    if (byId("steps").hidden || !["PageDown", "PageUp"].includes(event.key)) return;
    event.preventDefault();
    byId(event.key === "PageDown" ? "next" : "back").click();
  });
  addEventListener("hashchange", followAddress);
  addEventListener("resize", layOut);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", showSlide);
}

readContent().then((read) => {
  content = read;
  listen();
  followAddress();
  document.body.ariaBusy = "false";
});
