// A confusion matrix of any size. The browser scrolls an empty box as large as the whole, and a canvas shows what is in view.

const LABELLED = 12, READABLE = 26, LARGEST = 64; // sides of a cell, in pixels
const FONT = "12px system-ui, sans-serif";

class Matrix {
  // `describe` gives a cell's text, `onSelect` is told of the selected cell, and `onOpen` of Enter on it.
  constructor(root, { nameOf, describe, onSelect, onOpen }) {
    Object.assign(this, { root, nameOf, describe, onSelect, onOpen });
    this.viewport = root.querySelector(".viewport");
    this.canvas = root.querySelector("canvas");
    this.tooltip = root.querySelector(".tooltip");
    this.pen = this.canvas.getContext("2d");
    this.viewport.onscroll = () => this.draw();
    this.viewport.onkeydown = (event) => this.press(event);
    this.canvas.onmousemove = (event) => this.hover(event);
    this.canvas.onmouseleave = () => (this.tooltip.hidden = true);
    this.canvas.onclick = (event) => this.select(this.cellAt(event), this.side < LABELLED);
    addEventListener("resize", () => root.clientWidth !== this.width && this.zoomTo(0));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
  }

  // `order` lists the classes to show. A cell has its true class, predicted class, count and share of its row.
  show(order, cells) {
    this.order = order;
    this.places = new Map(order.map((number, place) => [number, place]));
    this.cells = cells
      .filter((cell) => this.places.has(cell.true) && this.places.has(cell.said))
      .map((cell) => ({ ...cell, row: this.places.get(cell.true), column: this.places.get(cell.said) }));
    this.pen.font = FONT;
    this.longestName = order.reduce((most, each) => Math.max(most, this.pen.measureText(this.nameOf(each)).width), 0);
    this.select(null);
    this.zoomTo(0);
  }

  cell(row, column) {
    const empty = { row, column, true: this.order[row], said: this.order[column], count: 0, share: 0 };
    return this.cells.find((each) => each.row === row && each.column === column) ?? empty;
  }

  // Keeps the selected cell, or else the middle of the view, in the middle. The whole matrix is the least zoom.
  zoomTo(side) {
    const { viewport, order } = this;
    const middle = (scrolled) => (scrolled + (viewport.clientWidth - this.margin) / 2) / this.side;
    const row = this.selected ? this.selected.row + 0.5 : middle(viewport.scrollTop);
    const column = this.selected ? this.selected.column + 0.5 : middle(viewport.scrollLeft);

    this.width = this.root.clientWidth;
    const room = Math.floor(Math.min(this.width, Math.max(320, innerHeight - 240)));
    const names = Math.ceil(Math.min(this.longestName + 14, 170, room * 0.36));
    const besideNames = Math.min(LARGEST, (room - names) / order.length);
    const whole = besideNames >= LABELLED ? besideNames : Math.min(room / order.length, LABELLED - 1);
    this.side = side < whole * 1.2 ? whole : Math.min(side, LARGEST);
    this.margin = this.side >= LABELLED ? names : 0;
    const size = Math.round(this.margin + order.length * this.side);
    viewport.style.overflow = size > room ? "scroll" : "hidden";
    viewport.style.width = viewport.style.height = `${Math.min(size, room)}px`;
    viewport.firstChild.style.width = viewport.firstChild.style.height = `${size}px`;
    const half = (viewport.clientWidth - this.margin) / 2;
    viewport.scrollTo(column * this.side - half, row * this.side - half);
    this.draw();
  }

  select(cell, zoomIn = false) {
    this.selected = cell;
    this.tooltip.hidden = true;
    this.onSelect(cell);
    if (cell && zoomIn) this.zoomTo(Math.max(this.side, READABLE));
    else if (this.side) this.draw();
  }

  goTo(trueClass, said) {
    this.select(this.cell(this.places.get(trueClass), this.places.get(said)), true);
  }

  // A cell may be smaller than a pixel, so one that is near the pointer and not empty wins.
  cellAt({ offsetX, offsetY }) {
    if (Math.min(offsetX, offsetY) < this.margin) return null;
    const column = (offsetX + this.viewport.scrollLeft - this.margin) / this.side;
    const row = (offsetY + this.viewport.scrollTop - this.margin) / this.side;
    let nearest = null, reach = 5 / this.side;
    for (const cell of this.cells) {
      const distance = Math.hypot(cell.row + 0.5 - row, cell.column + 0.5 - column);
      if (distance < reach) [nearest, reach] = [cell, distance];
    }
    return nearest ?? (Math.max(row, column) < this.order.length ? this.cell(Math.floor(row), Math.floor(column)) : null);
  }

  hover(event) {
    const { tooltip } = this, cell = this.cellAt(event);
    tooltip.hidden = !cell;
    if (!cell) return;
    tooltip.replaceChildren(...this.describe(cell));
    tooltip.style.left = `${Math.max(0, Math.min(event.offsetX + 14, this.width - tooltip.offsetWidth))}px`;
    tooltip.style.top = `${event.offsetY + 18}px`;
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || !this.order.length) return;
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    const factor = { "+": 2, "=": 2, "-": 0.5, 0: 0 }[event.key];
    if (step) {
      const inside = (place) => Math.max(0, Math.min(this.order.length - 1, place));
      const { selected } = this;
      this.select(selected ? this.cell(inside(selected.row + step[0]), inside(selected.column + step[1])) : this.cell(0, 0));
      this.zoomTo(this.side);
    } else if (factor !== undefined) this.zoomTo(this.side * factor);
    else if (event.key === "Enter" && this.selected) this.onOpen(this.selected);
    else return;
    event.preventDefault();
  }

  draw() {
    const { canvas, pen, side, margin, selected } = this;
    const { clientWidth: width, clientHeight: height, scrollLeft, scrollTop } = this.viewport;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    Object.assign(pen, { font: FONT, textBaseline: "middle", textAlign: "center" });
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    const [right, wrong, ink, paper, wash] = ["right", "wrong", "ink", "paper", "wash"].map((name) => style.getPropertyValue(`--${name}`));
    const xOf = (column) => margin + column * side - scrollLeft, yOf = (row) => margin + row * side - scrollTop;
    const fill = (colour, ...box) => Object.assign(pen, { fillStyle: colour }).fillRect(...box);

    fill(wash, margin, margin, width, height);
    const inView = (scrolled) => this.order.map((_, place) => place).slice(Math.floor(scrolled / side), Math.ceil((scrolled + width) / side));
    const [rows, columns] = margin ? [inView(scrollTop), inView(scrollLeft)] : [[], []];
    for (const row of rows) fill(paper, 0, yOf(row + 1) - 1, width, 1);
    for (const column of columns) fill(paper, xOf(column + 1) - 1, 0, 1, height);

    const dot = margin ? side - 1 : Math.max(side, 2);
    for (const { row, column, count, share } of this.cells) {
      const x = xOf(column), y = yOf(row);
      if (Math.min(x, y) < margin - side || x > width || y > height) continue;
      const strength = (pen.globalAlpha = 0.15 + 0.85 * Math.sqrt(share));
      fill(row === column ? right : wrong, x, y, dot, dot);
      pen.globalAlpha = 1;
      pen.fillStyle = strength > 0.75 ? paper : ink;
      if (side >= 18) pen.fillText(count, x + dot / 2, y + dot / 2 + 1, dot - 2);
    }
    if (selected) {
      pen.globalAlpha = 0.07;
      fill(ink, 0, yOf(selected.row), width, dot);
      fill(ink, xOf(selected.column), 0, dot, height);
      Object.assign(pen, { globalAlpha: 1, strokeStyle: ink, lineWidth: 2 });
      pen.strokeRect(xOf(selected.column), yOf(selected.row), dot, dot);
    }

    fill(paper, 0, 0, margin, height);
    fill(paper, 0, 0, width, margin);
    Object.assign(pen, { fillStyle: ink, textAlign: "right" });
    for (const row of rows) this.label(row, row === selected?.row, margin - 6, yOf(row + 0.5));
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.textAlign = "left";
    for (const column of columns) this.label(column, column === selected?.column, 6 - margin, xOf(column + 0.5));
    pen.restore();
    fill(paper, 0, 0, margin, margin);
  }

  // Long names often differ only in their ends, so they lose their middles.
  label(place, isSelected, x, y) {
    const { pen } = this, room = this.margin - 8;
    let text = this.nameOf(this.order[place]);
    const letters = [...text];
    pen.font = FONT;
    for (let kept = Math.min(30, letters.length >> 1); kept && pen.measureText(text).width > room; kept--) {
      text = `${letters.slice(0, kept).join("")}…${letters.slice(-kept).join("")}`;
    }
    if (isSelected) pen.font = `bold ${FONT}`;
    pen.fillText(text, x, y, room);
  }
}
