// The filters, and the page that the address asks for.

let mapPage = null;

function buildFilters() {
  for (const [name, { label, values }] of Object.entries(FILTERS)) {
    const onchange = ({ target }) => {
      // The open entry stays open, even if it was only the first of its list.
      const open = mapPage?.items.querySelector('[aria-current]');
      if (open) chosen = new URLSearchParams(open.hash.slice(1));
      location.hash = address({ [name]: target.value, ...(name === 'verdict' && NO_ENTRY) });
    };
    byId('filters').append(html('label', {}, label, html('select', { id: `filter-${name}`, onchange },
      html('option', { value: '' }, 'any'), values.map(value => html('option', { value }, value)))));
  }
}

function show() {
  chosen = new URLSearchParams(location.hash.slice(1));
  const notices = [];
  for (const [name, { values }] of Object.entries(FILTERS)) {
    if (chosen.has(name) && !values.includes(chosen.get(name))) {
      notices.push(`This run has no ${name} “${chosen.get(name)}”, so that filter is off.`);
      chosen.delete(name);
    }
    byId(`filter-${name}`).value = chosen.get(name) ?? '';
  }
  const map = maps.find(({ name }) => name === chosen.get('map'));
  if (!map && chosen.has('map')) notices.push(`This run has no map “${chosen.get('map')}”.`);
  replace(byId('notices'), notices.map(text => html('p', { class: 'notice' }, text)));
  document.title = `${map?.name ?? run.name}: linkwalk`;
  replace(byId('trail'), map ? [html('a', { href: address({ ...NO_ENTRY, map: null }) }, 'All maps'), ` / ${map.name}`] : 'linkwalk');
  if (!map) {
    mapPage = null;
    return replace(byId('main'), overview());
  }
  const isNew = mapPage?.map !== map;
  if (isNew) {
    mapPage = new MapPage(map);
    replace(byId('main'), mapPage.element);
    scrollTo(0, 0);
  }
  mapPage.show();
  if (isNew) mapPage.focusList();
  if (isNew && Object.keys(LISTS).some(list => chosen.has(list))) mapPage.reveal();
}

buildFilters();
addEventListener('hashchange', show);
show();
