// What the page's lists share. Strings become text nodes, and never markup.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Isolated, so that a right-to-left name does not reorder the figures around it.
const named = (text) => element("bdi", {}, text);
const link = (onclick, ...children) => element("button", { className: "link", onclick }, ...children);
const commas = (count) => count.toLocaleString("en");

// Rounding never claims all or none.
function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return share < 1 && share >= 0.9995 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}

const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

// Whether a text holds every word in a search box, whatever their case and accents.
function searchIn(input) {
  const words = folded(input.value).split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => folded(text).includes(word));
}

// Gives a function that shows items in `list`, a page at a time.
function paged(list, pager, size, draw) {
  let items, first;
  const status = element("span", { role: "status" });
  const previous = element("button", { onclick: () => turnTo(first - size) }, "Previous");
  const next = element("button", { onclick: () => turnTo(first + size) }, "Next");
  pager.append(status, previous, next);

  function turnTo(start) {
    if (start < 0 || (start > 0 && start >= items.length)) return;
    first = start;
    const end = Math.min(items.length, first + size);
    list.replaceChildren(...items.slice(first, end).map(draw));
    status.textContent = end ? `${commas(first + 1)}–${commas(end)} of ${commas(items.length)}` : "None found";
    // A disabled button would lose the keyboard's focus.
    previous.ariaDisabled = first === 0;
    next.ariaDisabled = end === items.length;
    previous.hidden = next.hidden = items.length <= size;
  }

  return (shown) => {
    items = shown;
    turnTo(0);
  };
}
