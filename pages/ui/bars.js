// Shows the next tokens' bars, reports clicks on them, and keeps time while the model writes.
const BEAT = 400; // milliseconds between words
const PROMPT = ".st-key-prompt input";
const CLICKABLE = '.lm-lines, a, button, input, .st-key-start-sliders';

function draw(panel, html) {
  if (panel.drawn === html) return;
  const place = [...panel.querySelectorAll("button")].indexOf(document.activeElement);
  panel.innerHTML = panel.drawn = html;
  const buttons = panel.querySelectorAll("button");
  if (place >= 0) buttons[Math.min(place, buttons.length - 1)]?.focus(); // for the keyboard
}

export default function ({ data, parentElement, setTriggerValue }) {
  const panel = parentElement.querySelector(".lm-next");
  draw(panel, data.html);
  // On a phone, what changed the prompt stands far below it.
  if (panel.typed !== undefined && panel.typed !== data.typed && !document.activeElement.matches(PROMPT)) {
    document.querySelector(PROMPT)?.scrollIntoView({ block: "center" });
  }
  panel.typed = data.typed;
  panel.onclick = ({ target, detail }) => {
    const pressed = target.closest("button")?.dataset;
    // The second half of a double click would land on a bar that nobody has read.
    if (pressed && detail !== 2) setTriggerValue("act", [pressed.act, Number(pressed.id)]);
  };
  const stop = () => {
    clearTimeout(panel.timer);
    panel.listening?.abort();
  };
  stop();
  const { signal } = (panel.listening = new AbortController());
  const on = (event, handler) => addEventListener(event, handler, { capture: true, signal });
  const closeLines = () => panel.querySelector(".lm-lines") && setTriggerValue("act", ["open", 0]);
  on("keydown", ({ key }) => key === "Escape" && closeLines());
  on("click", ({ target }) => target.closest(CLICKABLE) || closeLines());
  if (data.playing) panel.timer = setTimeout(() => setTriggerValue("act", ["beat", 0]), BEAT);
  return stop;
}
