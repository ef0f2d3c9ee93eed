// What the plan shows of play: where bots go, where they lose time, and where servers logged them stuck.

// In pixels.
const WIDEST_FLOW = 4;
const LARGEST_SPOT = 26;
// A place must lose this many seconds for each route to be drawn that large, even if none loses more.
const LARGE_LOSS = 0.5;

class Traffic {
  constructor(map, onChange) {
    this.map = map;
    this.logged = unpackSpots(map.logged ?? '');
    const toggle = (colour, label) => {
      const box = html('input', { type: 'checkbox', checked: true, style: `accent-color:var(--${colour})`, onchange: onChange });
      return { box, label: html('label', {}, box, label) };
    };
    this.layers = { flows: toggle('link', 'routes'), losses: toggle('hot', 'time lost'), logged: toggle('ink', '× in server logs') };
    this.caption = html('span', { class: 'soft' });
    const hasRoutes = map.traffic.length > 0;
    this.element = (hasRoutes || map.logged !== null) && html('div', { class: 'row layers' },
      hasRoutes && [this.layers.flows.label, this.layers.losses.label], map.logged !== null && this.layers.logged.label, hasRoutes && this.caption);
  }

  // Adds up the routes that pass the filters.
  choose() {
    const rows = trafficOf(this.map);
    const merged = (items, key, amount) => [...Map.groupBy(items, key).values()].map(same => ({ ...same[0], [amount]: sum(same, item => item[amount]) }));
    this.flows = merged(rows.flatMap(row => unpackFlows(row.flows)), ({ from, to }) => [String(from), String(to)].sort().join(), 'routes');
    this.losses = merged(rows.flatMap(row => unpackSpots(row.losses)), ({ position }) => String(position.map(value => Math.round(value / run.lossCube))), 'weight');
    this.routes = sum(rows, row => row.routes);
    const who = chosen.has('class') ? ` of ${classTitle(chosen.get('class'))}` : '';
    const rules = run.sets.length > 1 ? ` under ${run.sets[chosenSet() ?? 0]}` : '';
    this.caption.textContent = `${count(this.routes, 'route')}${who}${rules}`;
  }

  draw(pen, colour, plan) {
    // Paints each item of a layer. Its size is the root of its share of the largest, so a disc's area shows the amount.
    const each = (layer, amount, position, paint) => {
      const most = this[layer].reduce((best, item) => Math.max(best, item[amount]), layer === 'losses' ? LARGE_LOSS * this.routes : 1);
      for (const item of this.layers[layer].box.checked ? this[layer] : []) {
        if (!plan.isInStorey(item[position])) continue;
        pen.beginPath();
        paint(item, Math.sqrt(item[amount] / most), plan.place(item[position]));
      }
    };
    Object.assign(pen, { strokeStyle: colour('link'), fillStyle: colour('hot'), lineCap: 'round' });
    each('flows', 'routes', 'from', (flow, size, at) => {
      Object.assign(pen, { lineWidth: Math.max(0.5, WIDEST_FLOW * size), globalAlpha: 0.15 + 0.5 * size });
      pen.moveTo(...at);
      pen.lineTo(...plan.place(flow.to));
      pen.stroke();
    });
    pen.globalAlpha = 0.35;
    each('losses', 'weight', 'position', (_, size, at) => {
      pen.arc(...at, Math.max(2, LARGEST_SPOT * size), 0, 2 * Math.PI);
      pen.fill();
    });
    Object.assign(pen, { strokeStyle: colour('ink'), lineWidth: 1.5, globalAlpha: 1 });
    each('logged', 'weight', 'position', (_, size, [x, y]) => {
      const arm = 3 + LARGEST_SPOT * size / 2;
      for (const slope of [1, -1]) {
        pen.moveTo(x - arm, y - arm * slope);
        pen.lineTo(x + arm, y + arm * slope);
      }
      pen.stroke();
    });
  }
}
