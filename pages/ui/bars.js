// Shows the next tokens' bars, reports clicks on them, and keeps time while the model writes.

const BEAT = 400; // milliseconds between words

export default function ({ data, parentElement, setTriggerValue }) {
  const panel = parentElement.querySelector(".lm-next");
  const place = [...panel.querySelectorAll("button")].indexOf(document.activeElement);
  panel.innerHTML = data.html;
  const buttons = panel.querySelectorAll("button");
  if (place >= 0) buttons[Math.min(place, buttons.length - 1)]?.focus(); // for the keyboard
  panel.onclick = ({ target, detail }) => {
    const pressed = target.closest("button")?.dataset;
    // The second half of a double click would land on a bar that nobody has read.
    if (pressed && detail !== 2) setTriggerValue("act", [pressed.act, Number(pressed.id)]);
  };
  clearTimeout(panel.timer);
  if (data.playing) panel.timer = setTimeout(() => setTriggerValue("act", ["beat", 0]), BEAT);
  return () => clearTimeout(panel.timer);
}
