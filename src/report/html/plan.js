// A map's mesh from above, with its routes and a marker for each entry. +x is to the right and +y
// is up, as in Hammer.

// A point this far outside the chosen heights, in units, still belongs to that storey.
const STOREY_SLACK = 24;
// A wheel's notch is about 100 pixels. A trackpad sends many small steps, and smaller for a pinch.
const ZOOM_A_PIXEL = { wheel: 0.002, pinch: 0.01 };
const PIXELS_A_LINE = 33;
// One press of a key or a button zooms by this factor, or pans by so many pixels.
const ZOOM_STEP = 1.5;
const PAN_STEP = 40;

class Plan {
  constructor(map, onPick, onWiden) {
    this.map = map;
    this.areas = unpackPlan(map.plan).sort((a, b) => a.high - b.high);
    this.views = [];
    const extent = (pick, of) => this.areas.reduce((best, area) => pick(best, of(area)), this.areas.length ? of(this.areas[0]) : 0);
    this.min = [0, 1].map(axis => extent(Math.min, area => area.from[axis]));
    this.max = [0, 1].map(axis => extent(Math.max, area => area.to[axis]));
    this.heights = [Math.floor(extent(Math.min, area => area.low)), Math.ceil(extent(Math.max, area => area.high))];
    this.storey = [...this.heights];
    this.canvas = html('canvas', {
      tabindex: 0, role: 'img',
      'aria-label': 'Plan of the map. Arrow keys pan, plus and minus zoom. The list below has the same sites.',
    });
    this.markers = new Markers(onPick);
    this.traffic = new Traffic(map, () => this.draw());
    this.listen();
    const button = (text, label, onclick) => html('button', { type: 'button', 'aria-label': label, title: label, onclick }, text);
    this.element = html('section', { class: 'plan card' },
      html('div', { class: 'sheet', onwheel: event => this.wheel(event) }, this.canvas, this.markers.element),
      html('div', { class: 'row' },
        html('span', { class: 'soft grow' }, '△\u00a0spawn ☆\u00a0objective ◇\u00a0in\u00a0doubt'),
        button('+', 'Zoom in', () => this.zoomOnChosen(ZOOM_STEP)),
        button('−', 'Zoom out', () => this.zoomOnChosen(1 / ZOOM_STEP)),
        button('Fit', 'Show the whole map', () => this.fit()),
        button('Size', 'Make the plan larger or smaller', onWiden)),
      this.traffic.element,
      html('div', { class: 'row heights' }, this.heightSlider(0, 'Height from'), this.heightSlider(1, 'to')));
    new ResizeObserver(() => (this.isMoved ? this.draw() : this.fit())).observe(this.canvas);
  }

  heightSlider(end, label) {
    const [min, max] = this.heights;
    const shown = html('output', {}, this.storey[end]);
    const oninput = ({ target }) => {
      target.value = end ? Math.max(target.value, this.storey[0]) : Math.min(target.value, this.storey[1]);
      shown.value = this.storey[end] = Number(target.value);
      this.draw();
    };
    const name = end ? 'Greatest height shown' : 'Least height shown';
    return html('label', {}, label, html('input', { type: 'range', min, max, value: this.storey[end], 'aria-label': name, oninput }), shown);
  }

  listen() {
    fill(this.canvas, {
      onpointerdown: event => {
        this.markers.closeChooser();
        this.canvas.setPointerCapture(event.pointerId);
      },
      onpointermove: event => {
        if (this.canvas.hasPointerCapture(event.pointerId)) this.pan(-event.movementX, event.movementY);
      },
      onkeydown: event => {
        const step = { ArrowLeft: [-PAN_STEP, 0], ArrowRight: [PAN_STEP, 0], ArrowUp: [0, PAN_STEP], ArrowDown: [0, -PAN_STEP] }[event.key];
        const factor = { '+': ZOOM_STEP, '=': ZOOM_STEP, '-': 1 / ZOOM_STEP }[event.key];
        if (event.ctrlKey || event.metaKey || event.altKey || !(step || factor)) return;
        event.preventDefault();
        if (step) this.pan(...step); else this.zoomOnChosen(factor);
      },
    }, []);
  }

  wheel(event) {
    if (event.target.closest('.chooser')) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? PIXELS_A_LINE : 1);
    const factor = Math.exp(-pixels * ZOOM_A_PIXEL[event.ctrlKey ? 'pinch' : 'wheel']);
    const { left, top } = this.canvas.getBoundingClientRect();
    this.zoom(clamp(factor, 1 / ZOOM_STEP, ZOOM_STEP), [event.clientX - left, event.clientY - top]);
  }

  fit() {
    const room = [this.canvas.clientWidth, this.canvas.clientHeight].map(size => Math.max(size - 40, 40));
    this.centre = [0, 1].map(axis => (this.min[axis] + this.max[axis]) / 2);
    this.scale = Math.min(...room.map((size, axis) => size / Math.max(this.max[axis] - this.min[axis], 64)));
    this.isMoved = false;
    this.markers.closeChooser();
    this.draw();
  }

  pan(right, up) {
    this.centre = [this.centre[0] + right / this.scale, this.centre[1] + up / this.scale];
    this.isMoved = true;
    this.markers.closeChooser();
    this.draw();
  }

  // What lies at the given pixel stays there.
  zoom(factor, [x, y]) {
    const before = this.scale;
    this.scale = clamp(before * factor, 0.002, 8);
    const growth = this.scale / before - 1;
    this.pan((x - this.half[0]) * growth, (this.half[1] - y) * growth);
  }

  zoomOnChosen(factor) {
    this.zoom(factor, this.chosen && this.isInView(this.chosen.position) ? this.place(this.chosen.position) : this.half);
  }

  show(views, chosen) {
    [this.views, this.chosen] = [views, chosen];
    if (this.isMoved && chosen && !this.isInView(chosen.position)) this.centre = chosen.position.slice(0, 2);
    this.traffic.choose();
    this.draw();
  }

  place([x, y]) {
    return [this.half[0] + (x - this.centre[0]) * this.scale, this.half[1] - (y - this.centre[1]) * this.scale];
  }

  isInStorey([, , z]) {
    const isAbove = this.storey[0] === this.heights[0] || z >= this.storey[0] - STOREY_SLACK;
    return isAbove && (this.storey[1] === this.heights[1] || z <= this.storey[1] + STOREY_SLACK);
  }

  isInView(position) {
    return this.place(position).every((at, axis) => at >= 0 && at <= 2 * this.half[axis]);
  }

  draw() {
    const { canvas } = this;
    if (!this.centre) return;
    this.half = [canvas.clientWidth / 2, canvas.clientHeight / 2];
    [canvas.width, canvas.height] = this.half.map(half => 2 * half * devicePixelRatio);
    const pen = canvas.getContext('2d');
    const style = getComputedStyle(canvas);
    const colour = name => style.getPropertyValue(`--${name}`);
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.drawAreas(pen, colour);
    this.traffic.draw(pen, colour, this);
    Object.assign(pen, { textAlign: 'center', textBaseline: 'middle', font: '15px system-ui, sans-serif', fillStyle: colour('ink') });
    for (const [sign, places] of [['△', this.map.spawns], ['☆', this.map.objectives]]) {
      for (const place of places) if (this.isInStorey(place)) pen.fillText(sign, ...this.place(place));
    }
    const shown = this.views.filter(view => (view === this.chosen || this.isInStorey(view.position)) && this.isInView(view.position));
    this.markers.show(shown, this.chosen, view => this.place(view.position));
  }

  // Higher floor is drawn stronger. CROUCH areas are tinted.
  drawAreas(pen, colour) {
    const areas = this.areas.filter(area => area.high >= this.storey[0] && area.low <= this.storey[1]);
    const [card, cut, mesh] = ['card', 'cut', 'mesh'].map(colour);
    // In pixels. Small areas overlap a little, since gaps between them would wash the floor out.
    const gap = this.scale > 0.15 ? 0.5 : -0.3;
    let level = 0;
    areas.forEach((area, order) => {
      if (order && area.high > areas[order - 1].high) level = order / areas.length;
      const [left, top] = this.place([area.from[0], area.to[1]]);
      const [width, height] = [0, 1].map(axis => (area.to[axis] - area.from[axis]) * this.scale);
      if (left + width < 0 || top + height < 0 || left > 2 * this.half[0] || top > 2 * this.half[1]) return;
      Object.assign(pen, { globalAlpha: 1, fillStyle: card }).fillRect(left, top, width, height);
      Object.assign(pen, { globalAlpha: 0.2 + 0.35 * level, fillStyle: area.isCrouch ? mesh : cut });
      pen.fillRect(left + gap, top + gap, width - 2 * gap, height - 2 * gap);
    });
    pen.globalAlpha = 1;
  }
}
