// What only the browser can see to: the order of typing and clicking, double clicks, and history.

const BOXES = 'textarea, input:is([type="text"], [type="number"]):not([role="combobox"])';
const DOWNLOADS = '[data-testid="stDownloadButton"] button';
const PAGE_LINKS = '[data-testid="stTopNavLink"], [data-testid="stSidebarNavLink"]';
const BUTTONS = ':is([data-testid="stButton"], [data-testid="stFormSubmitButton"]) button';
const DRAFT = "lm-explorer-draft";
const SLIDER_DELAY = 400; // a slider reports a moment after it has stopped
const PATIENCE = 30_000;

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

// Text that is still being typed has not reached the server, so the tab keeps it over a reload.
function keepDrafts(state) {
  let box = null;
  const name = (each) => each.getAttribute("aria-label");
  on("input", (event) => (box = event.target.matches(BOXES) ? event.target : box));
  on("pagehide", () => {
    if (box !== document.activeElement) return;
    sessionStorage.setItem(DRAFT, JSON.stringify([state.visit, name(box), box.value]));
  });
  const [visit, label, text] = JSON.parse(sessionStorage.getItem(DRAFT) ?? "[]");
  sessionStorage.removeItem(DRAFT);
  if (visit !== state.visit) return;
  const find = () => [...document.querySelectorAll(BOXES)].find((each) => name(each) === label);
  until(find).then(() => {
    find()?.focus();
    find()?.select();
    if (find()) document.execCommand(text ? "insertText" : "delete", false, text);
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
  watch("data-test-connection-state", () => isConnected() && ask(state));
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

export default function ({ data, setStateValue }) {
  const isFirst = !window.lmExplorer;
  const state = (window.lmExplorer ??= {});
  if (!isFirst && state.visit !== data.visit) setStateValue("lost", data.visit);
  Object.assign(state, data, { send: setStateValue });
  if (!isFirst) return;
  holdClicksUntilValuesArrive(state);
  ignoreDoubleClicks();
  keepDrafts(state);
  keepOneHistoryEntryPerPage();
  redrawWhenNeeded(state);
  copyLinks();
}
