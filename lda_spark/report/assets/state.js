// The address names what is shown. How each view was sorted, paged and scrolled is kept beside it.
"use strict";

const SLIDER_STEPS = 10;
// It carries over from one topic to the next, by way of the links.
let sliderStep = 0;
const topicAddress = (id) =>
  `#topic/${id}${sliderStep ? `?distinctive=${sliderStep / SLIDER_STEPS}` : ""}`;
const within = (least, most, number) => Math.max(least, Math.min(most, Math.round(number) || 0));

const viewStates = new Map();
const scrollsByVisit = new Map();
let viewState, shownVisit, shownAddress, partsMade;
history.scrollRestoration = "manual";

// A visit is one entry of the history. The same address may be in several.
const isShown = () => location.hash === shownAddress && history.state?.visit === shownVisit;

// Returns how far this entry of the history was scrolled.
function enterView(key) {
  scrollsByVisit.set(shownVisit, scrollY);
  shownVisit = history.state?.visit ?? `${Date.now()} ${scrollsByVisit.size}`;
  history.replaceState({ visit: shownVisit }, "");
  shownAddress = location.hash;
  if (!viewStates.has(key)) viewStates.set(key, {});
  viewState = viewStates.get(key);
  partsMade = 0;
  return scrollsByVisit.get(shownVisit) ?? 0;
}

// A view makes its tables and charts in the same order each time, which tells them apart.
const partState = () => (viewState[partsMade++] ??= {});

// Corrects the address without a step in the history. The view's tab then leads back to it.
function nameAddress(address) {
  if (address !== location.hash) history.replaceState(history.state, "", address);
  shownAddress = location.hash;
  const tab = document.querySelector(`nav [data-view="${address.match(/\w+/)[0]}"]`);
  tab.setAttribute("href", address);
}
