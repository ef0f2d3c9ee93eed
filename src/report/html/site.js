// One entry in full: a site, a refusal or a fault of the mesh.

const MOST_LINKS_NAMED = 6;

function badges(view) {
  const severity = view.account?.severity ?? view.entry.severity;
  return [
    severity && !view.isGone && badge(severity),
    view.fate && badge(`fate ${view.fate.name.replace(' ', '-')}`, view.fate.name),
    view.example.doubts && badge('in-doubt', '◇ in doubt'),
  ];
}

function command(purpose, text) {
  // Each word is a block, so that a line does not break between the dashes of a flag.
  const words = text.split(' ').map((word, index) => [index > 0 && ' ', html('span', {}, word)]);
  return html('div', { class: 'command' },
    html('div', { class: 'grow' }, html('small', {}, purpose), html('code', {}, words)),
    copyButton('Copy', `the command: ${purpose}`, text));
}

// `columns` gives each heading a function of the row. The rows are built when it is first opened.
function foldedTable(name, summary, rows, columns) {
  const table = () => html('table', {},
    html('thead', {}, html('tr', {}, Object.keys(columns).map(heading => html('th', { scope: 'col' }, heading)))),
    html('tbody', {}, rows.map(row => html('tr', {}, Object.values(columns).map(cell => html('td', {}, cell(row)))))));
  const ontoggle = ({ target }) => target.querySelector('table') ?? target.append(table());
  return rows.length > 0 && html('details', { class: name, ontoggle }, html('summary', {}, summary));
}

function tables({ results = [], holdups = [] }) {
  const bots = { Class: row => classTitle(row.class), Rules: row => run.sets[row.set] };
  return [
    foldedTable('results', `${count(results.length, 'link result')} here`, results,
      { Link: row => row.link, Kind: row => row.kinds, ...bots, Verdict: row => row.verdict, 'Clean trials': row => `${row.clean} of ${row.trials}` }),
    foldedTable('holdups', `${count(holdups.length, 'hold-up')} on routes here`, holdups,
      { Route: row => row.route, ...bots, 'Stuck events': row => row.events, Lost: row => `${row.seconds} s`, Then: row => row.then }),
  ];
}

function whoFails({ who, results }) {
  const links = [...new Set(results.map(result => result.link))];
  const rest = links.splice(MOST_LINKS_NAMED).length;
  const where = listing(rest ? [...links, `${rest} more`] : links);
  return where ? `${who}, on ${where}` : `${who}, on routes only`;
}

// "Support on 1>2, stock".
function subjectOf(example) {
  return `${classTitle(example.class)} on ${example.subject}${run.sets.length > 1 ? `, ${run.sets[example.set]}` : ''}`;
}

// The example's own picture or, failing that, the one most like it.
function pictureFor(view) {
  const { entry, example } = view;
  const pictured = entry.examples.filter(other => other.picture);
  const likeness = other => 4 * (other === example) + 2 * (other.class === example.class) + (other.set === example.set);
  const [shown] = pictured.sort((a, b) => likeness(b) - likeness(a));
  if (!shown) return html('p', { class: 'soft' }, 'This far down a list there are no pictures. The explain command below tells what happens.');
  return [
    shown !== example && html('p', { class: 'notice other-picture' }, `The picture is of ${subjectOf(shown)}. There is none of ${subjectOf(example)}.`),
    pictureOf(shown, subjectOf(shown)),
  ];
}

function fateOf(fate, set) {
  return [`Under ${run.sets[set]}: ${fate.words}. `, fate.site && html('a', { href: entryAddress('site', fate.site) }, `Open site ${fate.site}`)];
}

function entryOf(view, showPlan) {
  const { entry, example, account } = view;
  const fact = (name, content, kind) => content && [html('dt', {}, name), html('dd', { class: kind }, content)];
  const fates = chosen.has('rules') ? [] : view.accounts?.filter(other => other.fate) ?? [];
  const isFiltered = view.list === 'site' && entry.examples[0] !== example;
  const consoleLine = line => command(line.purpose, line.text);
  const advice = mend => fact(mend.who, [sentence(mend.what), ' ', badge(mend.proof)]);
  return [
    html('div', { class: 'row' },
      html('h2', {}, `${view.number}. ${entry.title}`), badges(view),
      html('span', { class: 'soft grow' }, `at ${entry.position.join(' ')}`),
      html('button', { type: 'button', class: 'narrow-only', onclick: showPlan }, '↑ Plan'),
      copyButton('Copy link', 'a link to this entry', new URL(entryAddress(view.list, view.number), location.href).href)),
    view.fate && view.fate.name !== 'still failing' && html('p', { class: 'notice fate-note' }, fateOf(view.fate, chosenSet()), view.isGone && ` What follows is how it was under ${run.sets[0]}.`),
    html('p', { class: 'finding' }, example.finding),
    view.list === 'site' && pictureFor(view),
    example.doubts && html('p', { class: 'notice' }, `◇ In doubt: ${example.doubts}. Look in the game before you mend it.`),
    html('div', { class: 'pair' },
      html('dl', {},
        fact(view.results ? 'Who' : 'Where', view.results ? whoFails(view) : entry.brief, 'who'),
        fact('Cost', (account ? `${run.sets.length > 1 ? `Under ${run.sets[account.set]}: ` : ''}${account.cost}` : entry.cost).replaceAll(' %', '\u00a0%'), 'cost'),
        fact('Rank', entry.folded && `Not among the leading sites: ${entry.folded}.`),
        fates.map(other => fact('Rules', fateOf(other.fate, other.set))),
        entry.mends.map(advice),
        isFiltered && entry.mends.length > 0 && fact('', html('small', { class: 'soft' }, 'The advice is for the whole site, whatever the filters.'))),
      html('div', {},
        entry.mendCommand && command('in a shell: write the mended mesh', entry.mendCommand),
        example.lines.map(consoleLine),
        entry.lines.length > 0 && html('details', {}, html('summary', {}, `Make the edit by hand: ${count(entry.lines.length, 'console line')}`), entry.lines.map(consoleLine)),
        example.explain && command('in a shell: what the bot does, think by think', example.explain),
        html('small', { class: 'soft' }, 'In the game, first type ', html('code', {}, 'sv_cheats 1; nav_edit 1')))),
    entry.change && changeOf(entry.change, entry.position),
    tables(view),
  ];
}
