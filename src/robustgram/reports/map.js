// A map of words that can be dragged, zoomed and clicked. `points` have `row`, `word`, `x` and
// `y` from 0 to 1, the most frequent first.
class WordMap {
  constructor(canvas, points, pick) {
    Object.assign(this, { canvas, points, marked: [], labels: [], pointers: new Map() });
    this.showAll();
    new ResizeObserver(() => this.draw()).observe(canvas);
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / (event.deltaMode ? 15 : 400)), event.offsetX, event.offsetY);
    });
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
      this.travelled = 0;
    };
    canvas.onpointermove = (event) => this.drag(event.pointerId, event.offsetX, event.offsetY);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.pointers.delete(event.pointerId);
    canvas.onclick = ({ offsetX: x, offsetY: y }) => {
      const hit = this.labels.find((box) => Math.abs(box.x - x) < box.half && Math.abs(box.y - y) < 9);
      if (hit && this.travelled < 6) pick(hit.row);
    };
  }

  showAll() {
    this.view = { x: 0.5, y: 0.5, scale: 0.9 };
    this.draw();
  }

  // The first of `marked` is the word that was asked for.
  mark(marked, move) {
    this.marked = marked;
    if (move) this.view = { x: marked[0].x, y: marked[0].y, scale: Math.max(this.view.scale, Math.sqrt(this.points.length) / 10) };
    this.draw();
  }

  zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const { view, canvas } = this;
    const scale = Math.min(Math.max(view.scale * factor, 0.5), 200);
    const shift = 1 / view.scale - 1 / scale;
    view.x += (x / canvas.clientWidth - 0.5) * shift;
    view.y += (y / canvas.clientHeight - 0.5) * shift;
    view.scale = scale;
    this.draw();
  }

  drag(pointer, x, y) {
    if (!this.pointers.has(pointer)) return;
    const [oldX, oldY] = this.pointers.get(pointer);
    const other = [...this.pointers].find(([id]) => id !== pointer)?.[1];
    this.pointers.set(pointer, [x, y]);
    this.travelled += Math.hypot(x - oldX, y - oldY);
    if (other) {
      const before = Math.hypot(oldX - other[0], oldY - other[1]) || 1;
      return this.zoom(Math.hypot(x - other[0], y - other[1]) / before, ...other);
    }
    this.view.x -= (x - oldX) / this.canvas.clientWidth / this.view.scale;
    this.view.y -= (y - oldY) / this.canvas.clientHeight / this.view.scale;
    this.draw();
  }

  draw() {
    const { canvas, view, marked } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    const colour = (name) => getComputedStyle(canvas).getPropertyValue(name);
    const [ink, accent, rule] = ["--ink", "--accent", "--rule"].map(colour);
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });

    const shown = [...marked, ...this.points.filter((p) => !marked.some((m) => m.row === p.row))]
      .map((point, rank) => ({
        ...point,
        rank,
        x: ((point.x - view.x) * view.scale + 0.5) * width,
        y: ((point.y - view.y) * view.scale + 0.5) * height,
      }))
      .filter(({ x, y }) => x > 0 && x < width && y > 0 && y < height);
    pen.fillStyle = rule;
    for (const { x, y } of shown) pen.fillRect(x - 1.5, y - 1.5, 3, 3);

    this.labels = [];
    for (const { row, word, rank, x, y } of shown) {
      const text = [...word].slice(0, 30).join("");
      pen.font = `${rank || !marked.length ? "13px" : "bold 15px"} system-ui, sans-serif`;
      const half = pen.measureText(text).width / 2 + 4;
      if (this.labels.some((box) => Math.abs(box.y - y) < 17 && Math.abs(box.x - x) < box.half + half)) continue;
      this.labels.push({ row, x, y, half });
      pen.fillStyle = rank < marked.length ? accent : ink;
      pen.fillText(text, x, y);
    }
  }
}
