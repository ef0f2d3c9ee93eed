// One map: its plan, its three lists and the open entry.

const NOTHING = {
  site: 'Bots fail nowhere.',
  refused: 'The planner refuses no link that bots can cross.',
  lint: 'The mesh has no faults.',
};

class MapPage {
  constructor(map) {
    this.map = map;
    // Whether the sites that cost little are listed and marked.
    this.isUnfolded = false;
    this.plan = new Plan(map, (view, reveals) => this.open(view, reveals), () => this.element.classList.toggle('wide'));
    this.tabs = html('nav', { class: 'tabs', 'aria-label': 'Lists' });
    this.items = html('ol', { tabindex: -1, onkeydown: event => this.step(event) });
    this.detail = html('article', { class: 'entry card', tabindex: 0 });
    this.element = html('div', { class: 'map' },
      html('div', { class: 'browser' }, this.plan.element, html('section', { class: 'list card' }, this.tabs, this.items)), this.detail);
  }

  // On a narrow screen the entry lies below the list, and `reveals` scrolls to it.
  open(view, reveals = true) {
    history.pushState(null, '', entryAddress(view.list, view.number));
    show();
    if (reveals) this.reveal();
  }

  reveal() {
    this.detail.scrollIntoView({ block: 'start' });
  }

  // Only the open entry is a stop for the tab key. The arrow keys move among the rest.
  step(event) {
    const links = [...this.items.querySelectorAll('a.item')];
    const at = links.indexOf(document.activeElement);
    const next = links[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: links.length - 1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    history.replaceState(null, '', next.href);
    show();
  }

  focusList() {
    (this.items.querySelector('[aria-current]') ?? this.items).focus({ preventScroll: true });
  }

  item(view, isCurrent, isTabStop) {
    const { entry, account, fate } = view;
    const onclick = event => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.open(view);
    };
    const attributes = { class: `item ${view.isGone ? 'gone' : ''}`, href: entryAddress(view.list, view.number), 'aria-current': isCurrent && 'true', tabindex: isTabStop ? 0 : -1, onclick };
    return html('li', {}, html('a', attributes,
      html('span', { class: 'rank' }, view.number),
      html('span', {}, html('b', {}, entry.title), ' ', badges(view), ' ', html('span', { class: 'who soft' }, view.who)),
      html('span', { class: 'soft' }, view.isGone ? fate.words : account?.brief ?? entry.brief)));
  }

  listItems(list, leading, folded, current) {
    const note = (...content) => html('li', {}, html('p', { class: 'soft' }, content));
    const item = view => this.item(view, view === current, view === (current ?? leading[0] ?? folded[0]));
    const error = view => html('li', {}, html('p', {}, badge('error'), ' ', html('a', { href: entryAddress('lint', view.number) }, view.entry.title), `: ${view.example.finding}`));
    const onclick = () => {
      this.isUnfolded = !this.isUnfolded;
      if (!this.isUnfolded && current?.entry.folded) history.replaceState(null, '', entryAddress(list, leading[0].number));
      show();
      byId('fold').focus();
    };
    const [kept, all] = [this.map[list].length, this.map.counts[list]];
    return [
      list === 'site' && [errorsOf(this.map).map(error), fateCounts([...leading, ...folded]).map(text => note(text))],
      leading.map(item),
      leading.length > 0 && folded.length > 0 && html('li', {}, html('button', { id: 'fold', type: 'button', 'aria-expanded': String(this.isUnfolded), onclick },
        `${this.isUnfolded ? 'Hide' : 'Show'} ${count(folded.length, 'lesser site')}`)),
      (this.isUnfolded || !leading.length) && folded.map(item),
      !leading.length && !folded.length && note(kept ? 'Nothing here passes the filters.' : NOTHING[list]),
      all > kept && note(`The page keeps the first ${kept} of ${all}. sites.csv, links.csv and linkwalk lint give them all.`),
    ];
  }

  // Why the entry that the address names is not shown.
  absence(list, asked) {
    const name = `${list === 'site' ? 'site' : `${LISTS[list].toLowerCase()} entry`} ${asked}`;
    if (this.map[list].some(entry => String(entry.number) === asked)) {
      const unfiltered = address(Object.fromEntries(Object.keys(FILTERS).map(filter => [filter, null])));
      return [`The filters leave nothing of ${name}. `, html('a', { href: unfiltered }, 'Show it unfiltered')];
    }
    return `This page has no ${name} on ${this.map.name}. Choose one from the list.`;
  }

  show() {
    const lists = Object.keys(LISTS);
    const views = Object.fromEntries(lists.map(list => [list, viewsOf(this.map, list)]));
    const list = lists.find(one => chosen.has(one)) ?? lists.find(one => views[one].length > 0) ?? 'site';
    const asked = chosen.get(list) ?? 'first';
    const current = asked === 'first' ? views[list][0] : views[list].find(view => String(view.number) === asked);
    const [leading, folded] = [false, true].map(wanted => views[list].filter(view => Boolean(view.entry.folded) === wanted));
    this.isUnfolded ||= leading.length > 0 && folded.includes(current);

    const focused = [this.tabs, this.items].find(part => part.contains(document.activeElement));
    const scrolled = this.items.scrollTop;
    replace(this.tabs, lists.map(one => html('a', { href: entryAddress(one, 'first'), 'aria-current': one === list && 'true' },
      `${LISTS[one]} ${views[one].filter(view => !view.isGone).length}`)));
    replace(this.items, this.listItems(list, leading, folded, current));
    replace(this.detail, current ? entryOf(current, () => this.element.scrollIntoView())
      : html('p', { class: asked === 'first' ? 'soft' : 'notice' }, asked === 'first' ? 'There is nothing to show.' : this.absence(list, asked)));
    this.detail.scrollTop = 0;

    // Scrolling the item into view would scroll a narrow page as well.
    const item = this.items.querySelector('[aria-current]');
    this.items.scrollTop = item ? clamp(scrolled, item.offsetTop + item.offsetHeight - this.items.clientHeight, item.offsetTop) : scrolled;
    focused?.querySelector('[aria-current]')?.focus({ preventScroll: true });
    this.plan.show(this.isUnfolded || !leading.length ? views[list] : leading, current);
  }
}

// What the chosen rules make of the sites, in one line or none.
function fateCounts(views) {
  const counts = Object.entries(Object.groupBy(views.filter(view => view.fate), view => view.fate.name));
  const parts = counts.map(([name, some]) => `${some.length} ${name}`);
  return parts.length ? [`Under ${chosen.get('rules')}, against ${run.sets[0]}: ${listing(parts)}.`] : [];
}
