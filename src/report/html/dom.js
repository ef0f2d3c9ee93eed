// Building elements. A string is always set as text, never as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(child => child || child === 0));
  return element;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function replace(element, children) {
  element.replaceChildren();
  fill(element, {}, [children]);
}

const badge = (kind, text = kind) => html('span', { class: `badge ${kind}` }, text);
const byId = id => document.getElementById(id);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const count = (number, noun) => `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const listing = items => new Intl.ListFormat('en-GB').format(items);
const sentence = text => text[0].toUpperCase() + text.slice(1);

// Browsers keep the clipboard from some local files. The older command still works there.
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const focused = document.activeElement;
    const field = document.body.appendChild(html('textarea', { class: 'unseen' }, text));
    field.select();
    const isCopied = document.execCommand('copy');
    field.remove();
    focused?.focus();
    return isCopied;
  }
}

function copyButton(label, what, text) {
  const button = html('button', { type: 'button', class: 'copy', 'aria-label': `Copy ${what}` }, label);
  button.addEventListener('click', async () => {
    button.textContent = byId('status').textContent = await copy(text) ? 'Copied' : 'Not copied';
    setTimeout(() => { button.textContent = label; }, 1500);
  });
  return button;
}
