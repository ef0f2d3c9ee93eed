// What the reader has chosen, which is all kept in the address, and what passes the filters.

const run = JSON.parse(byId('run').textContent);
const maps = [...document.querySelectorAll('script.chapter')].map(block => unshare(JSON.parse(block.textContent), run.sharedFields));

const LISTS = { site: 'Sites', refused: 'Refused', lint: 'Lint' };
const FAILING = ['failed', 'flaky'];
const FILTERS = {
  class: { label: 'Class', values: run.classes.map(({ name }) => name) },
  kind: { label: 'Kind', values: run.kinds },
  verdict: { label: 'Verdict', values: [...FAILING, 'crossed-anyway'] },
  rules: { label: 'Rules', values: run.sets },
};
const NO_ENTRY = { site: null, refused: null, lint: null };

let chosen = new URLSearchParams();

function address(changes) {
  const next = new URLSearchParams(chosen);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === '') next.delete(name); else next.set(name, value);
  }
  return `#${next}`;
}

const entryAddress = (list, number) => address({ ...NO_ENTRY, [list]: number });
const classTitle = name => run.classes.find(other => other.name === name).title;
const chosenSet = () => (chosen.has('rules') ? run.sets.indexOf(chosen.get('rules')) : null);
const allows = (filter, value) => !chosen.has(filter) || chosen.get(filter) === value;

// A row is anything with a rule set and a class. A `set` of null allows every rule set.
const isOfChosenBots = (row, set = chosenSet()) => (set === null || row.set === set) && allows('class', row.class);
const isOfChosenKind = row => !chosen.has('kind') || row.kinds.split('+').includes(chosen.get('kind'));
const passes = (row, set) => isOfChosenBots(row, set) && isOfChosenKind(row) && allows('verdict', row.verdict);

// An entry as the filters leave it, or null. A site that the chosen rules have done away with is
// kept, as it was under the first rules, so that the reader sees what became of it.
function viewOf(entry, list) {
  const view = { entry, list, number: entry.number, position: entry.position, example: entry.examples[0] };
  if (list === 'lint') return entry.classes.length && !entry.classes.some(name => allows('class', name)) ? null : view;
  const accounts = entry.accounts.filter(account => account.class === chosen.get('class'));
  const account = accounts.find(({ set }) => set === chosenSet());
  const isGone = account !== undefined && !account.severity;
  const set = isGone ? 0 : chosenSet();
  const example = entry.examples.find(row => passes(row, set));
  if (!example) return null;
  const [results, holdups] = [entry.results, entry.holdups].map(rows => rows.filter(row => passes(row, set)));
  const classes = run.classes.filter(({ name }) => [...results, ...holdups].some(row => row.class === name));
  return {
    ...view, example, results, holdups, isGone, accounts,
    account: accounts.find(other => other.set === example.set),
    fate: account?.fate,
    who: listing(classes.map(({ title }) => title)),
  };
}

const viewsOf = (map, list) => map[list].map(entry => viewOf(entry, list)).filter(Boolean);

// The routes of the chosen class. Rule sets walk the same ones, so they are never added up.
const trafficOf = (map, set = chosenSet() ?? 0) => map.traffic.filter(row => isOfChosenBots(row, set));
