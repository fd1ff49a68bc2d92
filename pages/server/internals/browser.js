// What only the browser can see to: the order of typing and clicking, double clicks, and history.

const BOXES = 'textarea, input:is([type="text"], [type="number"]):not([role="combobox"])';
const DOWNLOADS = '[data-testid="stDownloadButton"] button';
const PAGE_LINKS = ["stTopNavLink", "stTopNavDropdownLink", "stSidebarNavLink", "stPageLink-NavLink"]
  .map((id) => `[data-testid="${id}"]`)
  .join();
const BUTTONS = ':is([data-testid="stButton"], [data-testid="stFormSubmitButton"]) button';
const DRAFTS = "lm-explorer-drafts";
const SLIDER_DELAY = 400; // a slider reports a moment after it has stopped
const PATIENCE = 30_000;
const PHONE = matchMedia("screen and (max-width: 767px)"); // where Streamlit hides the sidebar

const app = () => document.querySelector('[data-testid="stApp"]');
const isRunning = () => app().dataset.testScriptState !== "notRunning";
const isConnected = () => app().dataset.testConnectionState === "CONNECTED";
const on = (event, handler) => window.addEventListener(event, handler, true);

async function until(condition, patience = PATIENCE) {
  const deadline = performance.now() + patience;
  do await new Promise((done) => setTimeout(done, 10));
  while (!condition() && performance.now() < deadline);
}

// A question carries every widget's value, so its answer says that the server has them.
function ask(state) {
  const question = Math.random();
  state.send("question", question);
  return until(() => state.answered === question || !isConnected());
}

// Leaving a page drops values that are on their way, and a download would miss them.
function holdClicksUntilValuesArrive(state) {
  let typed = false, slid = -Infinity, uploads = 0, held = null, passing = false;
  on("input", (event) => (typed ||= event.target.matches(BOXES)));
  for (const name of ["keyup", "pointerup"]) {
    on(name, (event) => {
      if (event.target.closest?.('[data-testid="stSlider"]')) slid = performance.now();
    });
  }
  const open = XMLHttpRequest.prototype.open;
  XMLHttpRequest.prototype.open = function (method, ...rest) {
    if (method.toUpperCase() === "PUT") {
      uploads += 1;
      this.addEventListener("loadend", () => setTimeout(() => (uploads -= 1), 100));
    }
    return open.call(this, method, ...rest);
  };

  const isSliding = () => performance.now() - slid < SLIDER_DELAY;
  async function hold(event) {
    const target = event.target.closest?.(`${DOWNLOADS}, ${PAGE_LINKS}, [role="tab"]`);
    if (!target || passing || event.ctrlKey || event.metaKey || !isConnected()) return;
    const isTab = target.matches('[role="tab"]');
    const isEarly = uploads || (!isTab && (typed || isSliding() || isRunning()));
    if (!isEarly || (event.type !== "click" && !isTab)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type !== "click" || held === target) return;
    held = target;
    if (document.activeElement.matches(BOXES)) document.activeElement.blur();
    await until(() => !uploads && !isSliding(), Infinity);
    typed = false;
    await ask(state);
    if (target.matches(DOWNLOADS)) await until(() => !isRunning(), Infinity);
    if (held !== target) return; // a later click has taken its place
    const alike = [...document.querySelectorAll(`${DOWNLOADS}, ${PAGE_LINKS}, [role="tab"]`)];
    passing = true;
    (target.isConnected ? target : alike.find((each) => each.textContent === target.textContent))?.click();
    [held, passing] = [null, false];
  }
  for (const name of ["pointerdown", "mousedown", "click"]) on(name, hold);
}

// The second click would land on the next pin or the next token.
function ignoreDoubleClicks() {
  on("click", (event) => {
    const isSecond = event.detail > 0 && event.detail % 2 === 0;
    if (isSecond && event.target.closest?.(BUTTONS) && !event.target.closest('[class*="repeatable"]')) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  });
}

// Text that is still being typed has not reached the server, so the tab keeps it over a reload,
// or Back, until its box is there again.
function keepDrafts(state) {
  const [visit, stored] = JSON.parse(sessionStorage.getItem(DRAFTS) ?? "[]");
  sessionStorage.removeItem(DRAFTS);
  const drafts = visit === state.visit ? stored : {};
  const known = new WeakSet();
  const name = (box) => `${location.pathname} ${box.getAttribute("aria-label")}`;
  const isBox = (target) => target.matches?.(BOXES) && target.type !== "number";
  const form = (target) => target.closest?.('[data-testid="stForm"]');

  on("input", ({ target }) => isBox(target) && known.add(target) && (drafts[name(target)] = target.value));
  on("focusout", ({ target }) => {
    if (isBox(target) && !form(target)) setTimeout(() => target.isConnected && delete drafts[name(target)]);
  });
  on("keydown", ({ target, key, ctrlKey, metaKey }) => {
    const sends = key === "Enter" && (target.tagName === "INPUT" || ctrlKey || metaKey);
    if (sends && isBox(target)) delete drafts[name(target)];
  });
  on("click", ({ target }) => {
    if (target.closest?.(BUTTONS)) form(target)?.querySelectorAll(BOXES).forEach((box) => delete drafts[name(box)]);
  });
  on("pagehide", () => sessionStorage.setItem(DRAFTS, JSON.stringify([state.visit, drafts])));
  setInterval(() => {
    if (!Object.keys(drafts).length || isRunning()) return;
    for (const box of document.querySelectorAll(BOXES)) {
      const text = drafts[name(box)];
      if (text === undefined || known.has(box)) continue;
      known.add(box);
      box.focus();
      box.select();
      document.execCommand(text ? "insertText" : "delete", false, text);
    }
  }, 200);
}

// Two tabs can have one address, so a tab that is reloading says which it is.
function nameTheTabOnLeaving(state) {
  let address = null; // as it was when the reload began; some phones only say when it ends
  on("beforeunload", () => (address = location.search));
  on("pagehide", () => {
    const value = encodeURIComponent(state.visit + (address ?? location.search));
    document.cookie = `lm_explorer_leaving=${value}; path=/; max-age=30; samesite=lax`;
  });
}

// Back goes to the last page, not to the slider's last position.
function keepOneHistoryEntryPerPage() {
  const push = history.pushState;
  history.pushState = function (data, title, address) {
    const isSamePage = new URL(address, location.href).pathname === location.pathname;
    return (isSamePage ? history.replaceState : push).call(history, data, title, address);
  };
}

// A server that has restarted knows nothing of this page, and Stop can leave the page blank.
function redrawWhenNeeded(state) {
  const watch = (name, act) => new MutationObserver(act).observe(app(), { attributeFilter: [name] });
  watch("data-test-connection-state", () => {
    if (!isConnected()) return;
    state.hasReconnected = true;
    ask(state);
  });
  let stopped = false;
  watch("data-test-script-state", () => {
    stopped ||= app().dataset.testScriptState === "stopRequested";
    if (!stopped || isRunning()) return;
    stopped = false;
    setTimeout(() => document.querySelector('[data-testid="stMain"] h1') || ask(state), 100);
  });
}

// The clipboard's own interface is missing where a class is served over plain HTTP.
function copyLinks() {
  on("click", (event) => {
    if (!event.target.closest?.('[class*="st-key-copy-to-clipboard"] button')) return;
    getSelection().selectAllChildren(document.querySelector(".st-key-link code"));
    document.execCommand("copy");
  });
}

function printTheReport() {
  on("click", ({ target }) => target.closest?.(".st-key-print-report button") && print());
}

// On a phone the menu covers the page that was just chosen.
function closeTheMenuAfterUse() {
  on("click", ({ target }) => {
    if (!PHONE.matches || !target.closest?.('[data-testid="stSidebarNavLink"]')) return;
    const open = '[data-testid="stSidebar"][data-collapsed="false"]';
    setTimeout(() => document.querySelector(`${open} [data-testid="stSidebarCollapseButton"] button`)?.click(), 50);
  });
}

export default function ({ data, setStateValue }) {
  const isFirst = !window.lmExplorer;
  const state = (window.lmExplorer ??= {});
  // After a lost connection the server has had to guess, so tell it which visit this was.
  if (state.hasReconnected && state.visit !== data.visit) {
    state.hasReconnected = false;
    setStateValue("before", state.visit);
  }
  Object.assign(state, data, { send: setStateValue });
  if (PHONE.matches !== data.narrow) setStateValue("narrow", PHONE.matches);
  if (!isFirst) return;
  PHONE.addEventListener("change", () => state.send("narrow", PHONE.matches));
  closeTheMenuAfterUse();
  holdClicksUntilValuesArrive(state);
  ignoreDoubleClicks();
  keepDrafts(state);
  nameTheTabOnLeaving(state);
  keepOneHistoryEntryPerPage();
  redrawWhenNeeded(state);
  copyLinks();
  printTheReport();
}
