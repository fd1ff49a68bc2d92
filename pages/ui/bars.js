// Shows the next tokens' bars, reports clicks on them, and keeps time while the model writes.
const BEAT = 400; // milliseconds between words
const PROMPT = ".st-key-prompt input";

function draw(panel, html) {
  if (panel.drawn === html) return;
  const place = [...panel.querySelectorAll("button")].indexOf(document.activeElement);
  panel.innerHTML = panel.drawn = html;
  const buttons = panel.querySelectorAll("button");
  if (place >= 0) buttons[Math.min(place, buttons.length - 1)]?.focus(); // for the keyboard
}

async function preview(panel, visit, prompt) {
  const asked = (panel.awaited = {});
  const answer = await fetch(`preview/${visit}`, { method: "POST", body: prompt }).catch(() => null);
  const html = answer?.status === 200 && (await answer.text());
  if (html && panel.awaited === asked) draw(panel, html);
}

export default function ({ data, parentElement, setTriggerValue }) {
  const panel = parentElement.querySelector(".lm-next");
  const hasPreviews = typeof data.typed === "string";
  const box = document.activeElement;
  const isOvertaken = hasPreviews && panel.drawn && box.matches(PROMPT) && box.value !== data.typed;
  if (!isOvertaken) {
    panel.awaited = null;
    draw(panel, data.html);
  }
  panel.onclick = ({ target, detail }) => {
    const pressed = target.closest("button")?.dataset;
    // The second half of a double click would land on a bar that nobody has read.
    if (pressed && detail !== 2) setTriggerValue("act", [pressed.act, Number(pressed.id)]);
  };
  const stop = () => {
    clearTimeout(panel.timer);
    removeEventListener("input", panel.typing, true);
  };
  stop();
  panel.typing = ({ target }) => target.matches(PROMPT) && preview(panel, data.visit, target.value);
  if (hasPreviews) addEventListener("input", panel.typing, true);
  if (data.playing) panel.timer = setTimeout(() => setTriggerValue("act", ["beat", 0]), BEAT);
  return stop;
}
