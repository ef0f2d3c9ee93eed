// One entry in full: a site, a refusal or a fault of the mesh.

function command(purpose, text) {
  return html('div', { class: 'command' },
    html('div', { class: 'grow' }, html('small', {}, purpose), html('code', {}, text)),
    copyButton('Copy', `the command: ${purpose}`, text));
}

function resultsTable(run, results) {
  const row = ([set, cls, kinds, verdict, link, clean, trials]) => [
    link, run.kinds.filter(([bit]) => kinds & bit).map(([, name]) => name).join('+'),
    run.className(cls), run.sets[set], run.verdicts[verdict], `${clean} of ${trials}`,
  ];
  return html('details', {}, html('summary', {}, `${count(results.length, 'result')} here`),
    html('table', {},
      html('thead', {}, html('tr', {}, ['Link', 'Kind', 'Class', 'Rules', 'Verdict', 'Clean trials'].map(name => html('th', { scope: 'col' }, name)))),
      html('tbody', {}, results.map(result => html('tr', {}, row(result).map(cell => html('td', {}, cell)))))));
}

// `results` are those of the entry's that pass the filters.
function entryOf(run, entry, results, address) {
  const fact = (name, text) => text && [html('dt', {}, name), html('dd', {}, text)];
  const links = [...new Set(entry.results.map(result => result[4]))];
  const named = links.slice(0, 6).join(', ') + (links.length > 6 ? ` and ${links.length - 6} more` : '');
  const sets = [...new Set(entry.results.map(([set]) => set))].sort((a, b) => a - b).map(set => run.sets[set]);
  const caption = () => `${run.className(entry.shown[1])} on ${entry.shown[4]}${run.sets.length > 1 ? `, ${run.sets[entry.shown[0]]}` : ''}`;
  return [
    html('div', { class: 'row' },
      html('h2', {}, `${entry.number}. ${entry.title}`),
      html('span', { class: 'soft grow' }, `at ${entry.position.join(' ')}`),
      copyButton('Copy link', 'a link to this entry', address)),
    html('p', { class: 'finding' }, entry.finding),
    entry.doubts && html('p', { class: 'doubt' }, `◇ In doubt: ${entry.doubts}. Look in the game before you mend it.`),
    entry.picture && pictureOf(entry, caption()),
    entry.list === 'site' && !entry.picture && html('p', { class: 'soft' }, `This far down a list there are no pictures. To draw it, walk the map with --link ${links[0].replaceAll('>', '-')}.`),
    html('div', { class: 'pair' },
      html('dl', {},
        fact('Who', links.length ? `${entry.classes}, on ${named}` : entry.brief),
        fact('Rules', run.sets.length > 1 && sets.join(', ')),
        fact('Impact', entry.impact.replaceAll(' %', '\u00a0%')),
        entry.mends.map(mend => fact(mend.who, mend.what[0].toUpperCase() + mend.what.slice(1)))),
      html('div', {},
        entry.lines.map(line => command(line.purpose, line.text)),
        entry.explain && command('in a shell: the trials think by think', entry.explain),
        html('small', { class: 'soft' }, 'In the game, first type ', html('code', {}, 'sv_cheats 1; nav_edit 1')))),
    results.length > 0 && resultsTable(run, results),
  ];
}
