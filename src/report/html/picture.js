// A site's side view and top view, with the bots' paths and a slider for time.

const TICK_SECONDS = 0.015;
const HULL_WIDTH = 32;
// The axis that runs up the page in each view. x always runs to the right.
const UP = { side: 2, top: 1 };

// Where a trial's bot is at a tick. Samples are a think apart.
function stateAt(path, tick) {
  const next = path.samples.findIndex(sample => sample.tick > tick);
  if (next < 1) return path.samples.at(-1);
  const [from, to] = path.samples.slice(next - 1, next + 1);
  const share = (tick - from.tick) / (to.tick - from.tick);
  // Ducking in the air lifts the feet, so a standing hull on the way there would poke through ceilings.
  const isDucked = from.isDucked || (share > 0 && to.isDucked);
  return { isDucked, feet: from.feet.map((value, axis) => value + (to.feet[axis] - value) * share) };
}

class View {
  constructor(picture, name, example) {
    [this.picture, this.name, this.up] = [picture, name, UP[name]];
    const { min, max } = picture;
    [this.left, this.top, this.width, this.height] = [min[0], -max[this.up], max[0] - min[0], max[this.up] - min[this.up]];
    // The size of a letter, in units.
    this.em = this.width / 36;
    this.hulls = picture.paths.map(() => svg('rect', { width: HULL_WIDTH }));
    const corners = outline => outline.map(([x, y]) => `${x},${-y}`).join(' ');
    const label = `${name} view: ${example.finding}`;
    this.element = svg('svg', { class: `view ${name}`, role: 'img', 'aria-label': label, viewBox: [this.left, this.top, this.width, this.height].join(' ') },
      name === 'side' && this.hatch(),
      picture[name].map(shape => svg('polygon', { class: `${shape.layer} ${shape.kind}`, points: corners(shape.outline) })),
      picture.areas.map(area => svg('polygon', { class: 'area', points: this.points(area.corners) })),
      picture.ladder.length ? svg('polyline', { class: 'area', points: this.points(picture.ladder) }) : null,
      picture.paths.map((path, n) => this.trail(path, n)).reverse(),
      [...this.hulls].reverse(),
      picture.goal && this.goal(), this.areaNames(), this.ruler(), this.gauge());
  }

  flat(point) {
    return [point[0], -point[this.up]];
  }

  points(points) {
    return points.map(point => this.flat(point).join(',')).join(' ');
  }

  text(words, x, y, attributes = {}) {
    return svg('text', { x, y, 'font-size': this.em, 'text-anchor': 'middle', ...attributes }, words);
  }

  hatch() {
    const size = this.em * 0.6;
    return svg('pattern', { id: 'hatch', width: size, height: size, patternUnits: 'userSpaceOnUse', patternTransform: 'rotate(45)' },
      svg('rect', { width: size, height: size }), svg('path', { d: `M${size / 2},0v${size}` }));
  }

  trail(path, n) {
    const feet = path.samples.map(sample => sample.feet);
    const [cx, cy] = this.flat(feet[0]);
    return [svg('polyline', { class: `trail n${n}`, points: this.points(feet) }), svg('circle', { class: 'mark', cx, cy, r: this.em / 4 })];
  }

  goal() {
    const [[x, y], r] = [this.flat(this.picture.goal), this.em / 2.5];
    return svg('path', { class: 'mark', d: `M${x - r},${y - r}l${2 * r},${2 * r}m0,${-2 * r}l${-2 * r},${2 * r}` });
  }

  // Each name goes in the middle of the part of its area that is in view, the two on opposite sides.
  areaNames() {
    return this.picture.areas.map(({ name, corners: area }, end) => {
      const xs = area.map(corner => clamp(corner[0], this.left + 3.5 * this.em, this.left + this.width - 3.5 * this.em));
      const ys = area.map(corner => this.flat(corner)[1]);
      const edge = this.name === 'side' || end ? Math.max(...ys) + 1.2 * this.em : Math.min(...ys) - 0.4 * this.em;
      const y = clamp(edge + (this.name === 'side' ? 1.1 * end * this.em : 0), this.top + 3.4 * this.em, this.top + this.height - 0.5 * this.em);
      return this.text(name, (Math.min(...xs) + Math.max(...xs)) / 2, y, { class: 'area-name' });
    });
  }

  ruler() {
    const length = this.width > 400 ? 128 : HULL_WIDTH;
    const [x, y, r] = [this.left + this.em, this.top + 2 * this.em, this.em / 4];
    return [svg('path', { class: 'mark', d: `M${x},${y - r}v${r}h${length}v${-r}` }), this.text(`${length} u`, x + length / 2, y - 2 * r)];
  }

  // A measured height, beside the hull and from the floor that it stands on.
  gauge() {
    const { height } = this.picture;
    if (height === null || this.name !== 'side') return null;
    const [x, r] = [-HULL_WIDTH / 2 - this.em, this.em / 3];
    const y = Math.max(-height, this.top);
    return [
      svg('path', { class: 'mark', d: `M${x - r},0h${2 * r}M${x},0V${y}M${x - r},${-height}h${2 * r}` }),
      this.text(height, x - r, y / 2, { 'text-anchor': 'end' }),
    ];
  }

  show(tick, followed) {
    this.picture.paths.forEach((path, n) => {
      const { feet, isDucked } = stateAt(path, tick);
      const [x, y] = this.flat(feet);
      const height = this.name === 'side' ? this.picture.hull[isDucked ? 'ducked' : 'standing'] : HULL_WIDTH;
      const top = this.name === 'side' ? y - height : y - HULL_WIDTH / 2;
      fill(this.hulls[n], { x: x - HULL_WIDTH / 2, y: top, height, class: n === followed ? 'hull' : 'hull other' }, []);
    });
  }
}

function pictureKey(picture) {
  const shapes = [...picture.side, ...picture.top];
  const has = name => shapes.some(shape => shape.layer === name || shape.kind === name);
  const item = (mark, words) => html('span', {}, svg('svg', { viewBox: '0 0 22 12', 'aria-hidden': true }, mark), words);
  const box = (kind, words) => item(svg('rect', { class: kind, x: 1, y: 1, width: 20, height: 10 }), words);
  return html('div', { class: 'key' },
    has('blocker') && box('blocker', 'blocker'), box('cut', 'solid'), box('backdrop', 'beside the cut, or floor'),
    has('clip') && box('cut clip', 'clip'), has('ladder') && box('ladder', 'ladder'), has('water') && box('water', 'water'),
    box('area', 'mesh'), box('hull', 'hull'),
    item(svg('circle', { class: 'mark', cx: 14, cy: 6, r: 3 }), 'start'),
    picture.goal && item(svg('path', { class: 'mark', d: 'M10,2l8,8m0,-8l-8,8' }), 'goal'));
}

function pictureOf(example, caption) {
  const picture = unpackPicture(example.picture);
  const views = ['side', 'top'].map(name => new View(picture, name, example));
  const last = Math.max(...picture.paths.map(path => path.ticks));
  const slider = html('input', { id: 'time', class: 'grow', type: 'range', min: 0, max: last, value: picture.moment, 'aria-label': 'Time' });
  const clock = html('span', { class: 'clock' });
  const play = html('button', { type: 'button' }, 'Play');
  let [followed, playing] = [0, null];

  const show = () => {
    const [tick, path] = [Number(slider.value), picture.paths[followed]];
    const wasStuck = path.samples.some(sample => sample.isStuck && sample.tick <= tick);
    const state = tick >= path.ticks ? path.ending : [stateAt(path, tick).isDucked ? 'ducked' : 'upright', wasStuck && 'stuck'].filter(Boolean).join(', ');
    clock.textContent = `${((picture.firstTick + tick) * TICK_SECONDS).toFixed(2)} s, ${state}`;
    slider.setAttribute('aria-valuetext', clock.textContent);
    views.forEach(view => view.show(tick, followed));
  };
  const stop = () => { clearInterval(playing); playing = null; play.textContent = 'Play'; };
  play.addEventListener('click', () => {
    if (playing) return stop();
    [slider.value, play.textContent] = [0, 'Stop'];
    playing = setInterval(() => {
      slider.stepUp(2);
      show();
      if (Number(slider.value) >= last || !slider.isConnected) stop();
    }, 2000 * TICK_SECONDS);
  });
  slider.addEventListener('input', () => { stop(); show(); });
  show();

  const trial = (path, n) => html('label', {},
    html('input', { type: 'radio', name: 'trial', checked: n === 0, onchange: () => { followed = n; show(); } }),
    svg('svg', { viewBox: '0 0 22 12', 'aria-hidden': true }, svg('path', { class: `trail n${n}`, d: 'M1,6H22' })),
    path.name);
  const [x, y] = picture.ahead;
  const figure = (view, title) => html('figure', {},
    html('figcaption', {}, html('span', {}, title), html('span', {}, `${x + y > 0 ? '+' : '−'}${x ? 'x' : 'y'} →`)), view.element);
  return [
    html('div', { class: 'pair pictures' }, figure(views[0], `From the side: ${caption}`), figure(views[1], 'From above'),
      html('div', { class: 'row player' }, play, slider, clock)),
    html('div', { class: 'key', role: 'radiogroup', 'aria-label': 'Path to follow' }, picture.paths.map(trial)),
    pictureKey(picture),
  ];
}
