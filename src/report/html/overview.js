// The table of all maps.

function overview() {
  const verdicts = chosen.has('verdict') ? [chosen.get('verdict')] : FAILING;
  const sets = [...run.sets.keys()].filter(set => allows('rules', run.sets[set]));
  const classes = run.classes.filter(({ name }) => allows('class', name));
  const hasRoutes = maps.some(map => map.traffic.length > 0);
  const sites = new Map(maps.map(map => [map, viewsOf(map, 'site').filter(view => !view.isGone)]));
  const figure = (value, attributes = {}) => html('td', attributes, value ? value.toLocaleString('en') : html('span', { class: 'soft' }, value ?? '–'));
  const tally = (some, set, name) => some.flatMap(map => map.tally).filter(row => row.set === set && row.class === name && isOfChosenKind(row));
  const total = (rows, names) => sum(rows, row => sum(names, name => row.verdicts[name] ?? 0));

  const failing = (some, set, { name }, index) => {
    const [part, all] = [verdicts, run.verdicts].map(names => total(tally(some, set, name), names));
    return html('td', { class: `failing ${index ? '' : 'first'}`, title: `${part} of ${count(all, 'link')}` },
      part ? [part, html('small', { class: 'soft' }, ` (${Math.round(100 * part / all) || '<1'} %)`)] : html('span', { class: 'soft' }, all ? 0 : '–'),
      html('span', { class: 'bar', style: `width:${all && 100 * part / all}%` }));
  };
  const stuck = (some, set) => {
    const traffic = some.flatMap(map => trafficOf(map, set));
    const routes = sum(traffic, row => row.routes);
    return figure(routes ? Math.round(1000 * sum(traffic, row => row.events) / routes) / 10 : null, { class: 'stuck' });
  };
  const cells = some => {
    const views = some.flatMap(map => sites.get(map));
    return [
      figure(views.filter(view => !view.entry.folded).length, { class: 'leading' }),
      figure(views.length, { class: 'sites' }),
      figure(total(tally(some, sets[0], classes[0].name), run.verdicts), { class: 'links' }),
      sets.map(set => [classes.map((one, index) => failing(some, set, one, index)), hasRoutes && stuck(some, set)]),
    ];
  };
  const heading = (text, attributes) => html('th', { scope: 'col', class: 'number', ...attributes }, text);
  const row = map => {
    const errors = errorsOf(map).length;
    return html('tr', {},
      html('th', { scope: 'row' }, html('a', { href: address({ ...NO_ENTRY, map: map.name }) }, map.name),
        errors > 0 && [' ', badge('error', count(errors, 'error'))],
        map.missingModels > 0 && html('small', { class: 'soft' }, ` lacks ${count(map.missingModels, 'model')}`)),
      cells([map]));
  };
  return html('div', { class: 'overview' },
    html('h1', {}, `Where bots fail: ${run.name}`),
    html('p', { class: 'soft' }, 'Open a map to see its sites, the costliest first. A site is one place with one cause, and those to mend are the ones that cost play. ',
      `Under each class are the links that are ${verdicts.join(' or ')}, from ${count(run.trials, 'trial')} of each.`,
      hasRoutes && ' Stuck is the number of stuck events in 100 routes, on any kind of link.'),
    run.unread.map(error => html('p', { class: 'notice' }, `Not read: ${error}`)),
    html('p', { class: 'soft narrow-only' }, 'Scroll the table sideways for the classes.'),
    html('div', { class: 'card' }, html('table', {},
      html('thead', {},
        html('tr', {}, heading('Map', { rowspan: 2, class: null }), ['To mend', 'Sites', 'Links'].map(name => heading(name, { rowspan: 2 })),
          sets.map(set => heading(run.sets[set], { scope: 'colgroup', colspan: classes.length + hasRoutes, class: 'first' }))),
        html('tr', {}, sets.map(() => [classes.map(({ title }, index) => heading(title, { class: `number ${index ? '' : 'first'}` })), hasRoutes && heading('Stuck')]))),
      html('tbody', {}, maps.map(row)),
      maps.length > 1 && html('tfoot', {}, html('tr', {}, html('th', { scope: 'row' }, 'All maps'), cells(maps))))));
}

const errorsOf = map => viewsOf(map, 'lint').filter(view => view.entry.severity === 'error');
