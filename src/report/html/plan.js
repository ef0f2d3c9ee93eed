// A map's mesh from above, with a mark for each entry. +x is to the right and +y is up, as in Hammer.

const MARK_RADIUS = 10;
// So many marks, from the top of the list, show their number.
const NUMBERED_MARKS = 12;
// A point this far outside the chosen heights, in units, still belongs to that storey.
const STOREY_SLACK = 24;

class Plan {
  constructor(map, onPick, onWiden) {
    this.map = map;
    this.areas = unpackPlan(map.plan).sort((a, b) => a.high - b.high);
    this.marks = [];
    const extent = (pick, of) => this.areas.reduce((best, area) => pick(best, of(area)), this.areas.length ? of(this.areas[0]) : 0);
    this.min = [0, 1].map(axis => extent(Math.min, area => area.from[axis]));
    this.max = [0, 1].map(axis => extent(Math.max, area => area.to[axis]));
    this.heights = [Math.floor(extent(Math.min, area => area.low)), Math.ceil(extent(Math.max, area => area.high))];
    this.storey = [...this.heights];
    this.canvas = html('canvas', {
      tabindex: 0, role: 'img',
      'aria-label': 'Plan of the map. Arrow keys pan, plus and minus zoom. The list below has the same sites.',
    });
    this.listen(onPick);
    const button = (text, label, onclick) => html('button', { type: 'button', 'aria-label': label, title: label, onclick }, text);
    this.element = html('section', { class: 'plan card' }, this.canvas,
      html('div', { class: 'row' },
        html('span', { class: 'soft grow' }, '△ spawn  ☆ objective  ◇ in doubt'),
        button('+', 'Zoom in', () => this.zoom(1.5)),
        button('−', 'Zoom out', () => this.zoom(1 / 1.5)),
        button('Fit', 'Show the whole map', () => this.fit()),
        button('Size', 'Make the plan larger or smaller', onWiden)),
      html('div', { class: 'row' }, this.heightSlider(0, 'Height from'), this.heightSlider(1, 'to')));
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

  listen(onPick) {
    let dragged = null;
    fill(this.canvas, {
      onpointerdown: event => { dragged = 0; this.canvas.setPointerCapture(event.pointerId); },
      onpointermove: event => {
        if (dragged === null) {
          const mark = this.markAt(event);
          this.canvas.title = mark ? `${mark.number}. ${mark.title}` : '';
          this.canvas.style.cursor = mark ? 'pointer' : '';
        } else {
          dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
          this.pan(-event.movementX, event.movementY);
        }
      },
      onpointerup: event => {
        const mark = dragged < 4 && this.markAt(event);
        dragged = null;
        if (mark) onPick(mark.number);
      },
      onwheel: event => {
        event.preventDefault();
        this.zoom(event.deltaY < 0 ? 1.25 : 0.8, event.offsetX - this.canvas.clientWidth / 2, this.canvas.clientHeight / 2 - event.offsetY);
      },
      onkeydown: event => {
        const step = { ArrowLeft: [-40, 0], ArrowRight: [40, 0], ArrowUp: [0, 40], ArrowDown: [0, -40] }[event.key];
        const factor = { '+': 1.5, '=': 1.5, '-': 1 / 1.5 }[event.key];
        if (event.ctrlKey || event.metaKey || event.altKey || !(step || factor)) return;
        event.preventDefault();
        if (step) this.pan(...step); else this.zoom(factor);
      },
    }, []);
  }

  fit() {
    const room = [this.canvas.clientWidth, this.canvas.clientHeight].map(size => Math.max(size - 40, 40));
    this.centre = [0, 1].map(axis => (this.min[axis] + this.max[axis]) / 2);
    this.scale = Math.min(...room.map((size, axis) => size / Math.max(this.max[axis] - this.min[axis], 64)));
    this.isMoved = false;
    this.draw();
  }

  pan(right, up) {
    this.centre = [this.centre[0] + right / this.scale, this.centre[1] + up / this.scale];
    this.isMoved = true;
    this.draw();
  }

  // The point so many pixels right and up of the middle stays where it is.
  zoom(factor, right = 0, up = 0) {
    const before = this.scale;
    this.scale = clamp(before * factor, 0.002, 8);
    this.pan(right * (this.scale / before - 1), up * (this.scale / before - 1));
  }

  show(marks, chosen) {
    [this.marks, this.chosen] = [marks, chosen];
    if (this.isMoved && chosen) {
      const [x, y] = this.place(chosen.position);
      if (x < 0 || y < 0 || x > this.canvas.clientWidth || y > this.canvas.clientHeight) this.centre = chosen.position.slice(0, 2);
    }
    this.draw();
  }

  place([x, y]) {
    return [this.half[0] + (x - this.centre[0]) * this.scale, this.half[1] - (y - this.centre[1]) * this.scale];
  }

  isInStorey([, , z]) {
    const isAbove = this.storey[0] === this.heights[0] || z >= this.storey[0] - STOREY_SLACK;
    return isAbove && (this.storey[1] === this.heights[1] || z <= this.storey[1] + STOREY_SLACK);
  }

  markAt({ offsetX, offsetY }) {
    const distance = mark => Math.hypot(...this.place(mark.position).map((at, axis) => at - [offsetX, offsetY][axis]));
    const near = this.marks.filter(mark => this.isInStorey(mark.position) && distance(mark) <= MARK_RADIUS);
    return near.sort((a, b) => distance(a) - distance(b))[0];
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
    Object.assign(pen, { textAlign: 'center', textBaseline: 'middle', font: '15px system-ui, sans-serif', fillStyle: colour('ink') });
    for (const [sign, places] of [['△', this.map.spawns], ['☆', this.map.objectives]]) {
      for (const place of places) if (this.isInStorey(place)) pen.fillText(sign, ...this.place(place));
    }
    const marks = this.marks.filter(mark => this.isInStorey(mark.position));
    marks.map((mark, order) => [mark, order < NUMBERED_MARKS || this.scale > 0.5]).reverse()
      .concat(marks.includes(this.chosen) ? [[this.chosen, true]] : [])
      .forEach(([mark, isNumbered]) => this.drawMark(pen, colour, mark, isNumbered));
  }

  // Higher floor is drawn stronger. CROUCH areas are tinted.
  drawAreas(pen, colour) {
    const areas = this.areas.filter(area => area.high >= this.storey[0] && area.low <= this.storey[1]);
    const [card, cut, mesh] = ['card', 'cut', 'mesh'].map(colour);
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

  drawMark(pen, colour, mark, isNumbered) {
    const [x, y] = this.place(mark.position);
    const isChosen = mark === this.chosen;
    const radius = isNumbered ? MARK_RADIUS + 3 * isChosen : 3.5;
    const [ink, paper] = [colour(isChosen ? 'link' : 'hot'), colour('card')];
    pen.beginPath();
    if (mark.doubts) [[0, 1], [1, 0], [0, -1], [-1, 0]].forEach(([dx, dy]) => pen.lineTo(x + dx * radius * 1.3, y + dy * radius * 1.3));
    else pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.closePath();
    Object.assign(pen, { fillStyle: mark.doubts ? paper : ink, strokeStyle: mark.doubts ? ink : paper, lineWidth: 1.2 });
    pen.fill();
    pen.stroke();
    Object.assign(pen, { fillStyle: mark.doubts ? ink : paper, font: '600 11px system-ui, sans-serif' });
    if (isNumbered) pen.fillText(mark.number, x, y + 0.5);
  }
}
