// The page: filters, the overview and a map's lists. All that is chosen is kept in the address.

const run = JSON.parse(byId('run').textContent);
run.className = number => run.classes.find(([other]) => other === number)[1];

const LISTS = { site: 'Sites', refused: 'Refused', lint: 'Lint' };
const NOTHING = {
  site: 'No link fails.',
  refused: 'The planner refuses no link that bots can cross.',
  lint: 'The mesh has no faults.',
};
const FAILING = ['failed', 'flaky'];
const FILTERS = {
  class: ['Class', run.classes.map(([, name]) => name.toLowerCase())],
  kind: ['Kind', run.kinds.map(([, name]) => name)],
  verdict: ['Verdict', [...FAILING, 'crossed-anyway']],
  rules: ['Rules', run.sets],
};

let chosen = new URLSearchParams();
// The map that is open, with its elements.
let open = null;

function address(changes) {
  const next = new URLSearchParams(chosen);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === '') next.delete(name); else next.set(name, value);
  }
  return `#${next}`;
}

const NO_ENTRY = { site: null, refused: null, lint: null };
const entryAddress = (list, number) => address({ ...NO_ENTRY, [list]: number });
const allows = (filter, value) => !chosen.has(filter) || chosen.get(filter) === value;

// Takes a result or a row of a tally. Both begin with a rule set, a class and kinds.
function passes([set, cls, kinds]) {
  return allows('rules', run.sets[set]) && allows('class', run.className(cls).toLowerCase())
    && run.kinds.some(([bit, name]) => kinds & bit && allows('kind', name));
}

const passingResults = entry => entry.results.filter(result => passes(result) && allows('verdict', run.verdicts[result[3]]));

function buildFilters() {
  for (const [name, [label, values]] of Object.entries(FILTERS)) {
    const onchange = ({ target }) => { location.hash = address({ [name]: target.value, ...(name === 'verdict' && NO_ENTRY) }); };
    byId('filters').append(html('label', {}, label, html('select', { id: `filter-${name}`, onchange },
      html('option', { value: '' }, 'any'), values.map(value => html('option', { value }, value)))));
  }
}

function overview() {
  const verdicts = chosen.has('verdict') ? [chosen.get('verdict')] : FAILING;
  const sets = [...run.sets.keys()].filter(set => allows('rules', run.sets[set]));
  const classes = run.classes.filter(([, name]) => allows('class', name.toLowerCase()));
  const columns = sets.flatMap(set => classes.map(([cls, name], place) => ({ set, cls, name, edge: place ? '' : 'first' })));
  const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
  const measure = (maps, { set, cls }) => {
    const rows = maps.flatMap(map => map.tally).filter(row => row[0] === set && row[1] === cls && passes(row));
    const total = names => sum(rows, row => sum(names, name => row[3][run.verdicts.indexOf(name)]));
    return [total(verdicts), total(run.verdicts)];
  };
  const cells = maps => [
    html('td', {}, sum(maps, map => map.links).toLocaleString('en')),
    html('td', {}, sum(maps, map => map.counts.site).toLocaleString('en')),
    columns.map(column => {
      const [part, all] = measure(maps, column);
      return html('td', { class: column.edge, title: `${part} of ${count(all, 'link')}` },
        part ? [part, html('small', { class: 'soft' }, ` (${Math.round(100 * part / all) || '<1'} %)`)] : html('span', { class: 'soft' }, all ? 0 : '–'),
        html('span', { class: 'bar', style: `width:${all && 100 * part / all}%` }));
    }),
  ];
  const heading = (text, attributes) => html('th', { scope: 'col', class: 'number', ...attributes }, text);
  const row = map => html('tr', {},
    html('th', { scope: 'row' }, html('a', { href: address({ map: map.name }) }, map.name),
      map.missing > 0 && html('small', { class: 'soft' }, ` lacks ${count(map.missing, 'model')}`)),
    cells([map]));
  return html('div', { class: 'overview' },
    html('h1', {}, `Where bots fail: ${run.name}`),
    html('p', { class: 'soft' }, `Links that are ${verdicts.join(' or ')}, by class and rule set, from ${count(run.trials, 'trial')} of each. `,
      'A site is one place with one cause. Open a map to see its sites, the costliest first.'),
    run.unread.map(error => html('p', { class: 'doubt' }, `Not read: ${error}`)),
    html('div', { class: 'card' }, html('table', {},
      html('thead', {},
        html('tr', {}, heading('Map', { rowspan: 2, class: null }), heading('Links', { rowspan: 2 }), heading('Sites', { rowspan: 2 }),
          sets.map(set => heading(run.sets[set], { scope: 'colgroup', colspan: classes.length, class: 'first' }))),
        html('tr', {}, columns.map(column => heading(column.name, { class: `number ${column.edge}` })))),
      html('tbody', {}, run.maps.map(row)),
      run.maps.length > 1 && html('tfoot', {}, html('tr', {}, html('th', { scope: 'row' }, 'All maps'), cells(run.maps))))));
}

function openMap(index) {
  const data = JSON.parse(byId(`map-${index}`).textContent);
  for (const list in LISTS) data[list].forEach((entry, place) => Object.assign(entry, { list, number: place + 1 }));
  const plan = new Plan(data, number => { location.hash = entryAddress(open.list, number); }, () => page.classList.toggle('wide'));
  const [tabs, items] = [html('nav', { class: 'tabs', 'aria-label': 'Lists' }), html('ol', { onkeydown: stepThroughList })];
  const detail = html('article', { class: 'entry card', tabindex: 0 });
  const page = html('div', { class: 'map' },
    html('div', { class: 'browser' }, plan.element, html('section', { class: 'list card' }, tabs, items)), detail);
  byId('main').replaceChildren(page);
  return { index, data, plan, tabs, items, detail };
}

// Only the open entry is a stop for the tab key. The arrow keys move among the rest.
function stepThroughList(event) {
  const links = [...open.items.querySelectorAll('a')];
  const at = links.indexOf(document.activeElement);
  const next = links[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: links.length - 1 }[event.key]];
  if (!next) return;
  event.preventDefault();
  location.replace(next.href);
}

function listItems(entries, current) {
  const item = (entry, place) => [
    entry.list === 'site' && entry.doubts && !entries[place - 1]?.doubts && html('li', {}, html('h3', {}, '◇ Where the geometry is incomplete')),
    html('li', {}, html('a', { href: entryAddress(entry.list, entry.number), 'aria-current': entry === current && 'true', tabindex: entry === current ? 0 : -1 },
      html('span', { class: 'rank' }, entry.number),
      html('span', {}, html('b', {}, entry.title), ' ', html('span', { class: 'soft' }, entry.classes)),
      html('span', { class: 'soft' }, entry.brief))),
  ];
  const [kept, all] = [open.data[open.list].length, run.maps[open.index].counts[open.list]];
  const note = text => html('li', {}, html('p', { class: 'soft' }, text));
  return [
    entries.map(item),
    !entries.length && note(kept ? 'Nothing here passes the filters.' : NOTHING[open.list]),
    all > kept && note(`The page keeps the first ${kept} of ${all}. links.csv and linkwalk lint give them all.`),
  ];
}

function showMap(index) {
  if (open?.index !== index) open = openMap(index);
  const shown = list => open.data[list].filter(entry => list === 'lint' || passingResults(entry).length > 0);
  const lists = Object.keys(LISTS);
  open.list = lists.find(list => chosen.has(list)) ?? lists.find(list => shown(list).length > 0) ?? 'site';
  const entries = shown(open.list);
  const current = entries.find(entry => entry.number === Number(chosen.get(open.list))) ?? entries[0];
  const focused = [open.tabs, open.items].find(part => part.contains(document.activeElement));
  const replace = (part, children) => { part.replaceChildren(); fill(part, {}, children); };
  const scrolled = open.items.scrollTop;
  replace(open.tabs, lists.map(list => html('a', { href: entryAddress(list, shown(list)[0]?.number ?? 0), 'aria-current': list === open.list && 'true' }, `${LISTS[list]} ${shown(list).length}`)));
  replace(open.items, listItems(entries, current));
  open.items.scrollTop = scrolled;
  const link = () => new URL(entryAddress(open.list, current.number), location.href).href;
  replace(open.detail, current ? entryOf(run, current, passingResults(current), link()) : [html('p', { class: 'soft' }, 'There is nothing to show.')]);
  open.items.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
  focused?.querySelector('[aria-current]')?.focus();
  open.plan.show(entries, current);
}

function show() {
  chosen = new URLSearchParams(location.hash.slice(1));
  for (const [name, [, values]] of Object.entries(FILTERS)) {
    if (!values.includes(chosen.get(name))) chosen.delete(name);
    byId(`filter-${name}`).value = chosen.get(name) ?? '';
  }
  const index = run.maps.findIndex(map => map.name === chosen.get('map'));
  const name = run.maps[index]?.name;
  document.title = `${name ?? run.name}: linkwalk`;
  byId('trail').replaceChildren(...(index < 0 ? ['linkwalk'] : [html('a', { href: address({ ...NO_ENTRY, map: null }) }, 'All maps'), ` / ${name}`]));
  if (index >= 0) return showMap(index);
  open = null;
  byId('main').replaceChildren(overview());
}

buildFilters();
addEventListener('hashchange', show);
show();
