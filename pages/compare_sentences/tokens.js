// Reports a click on a sentence's token, as its sentence's number and its own.
export default function ({ setTriggerValue }) {
  const report = ({ target, detail }) => {
    const place = target.closest?.("[data-token]")?.dataset.token;
    if (place && detail !== 2) setTriggerValue("act", ["open", ...place.split("-").map(Number)]);
  };
  addEventListener("click", report);
  return () => removeEventListener("click", report);
}
