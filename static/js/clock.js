// Keeps relative times and countdowns moving, by the server's clock and in its words.

const offset = Number(document.body.dataset.now) - Date.now();

function span(seconds) {
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 172800) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86400)} days`;
}

const exact = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

const styles = {
  ago: (age) => (age < 5 ? "just now" : `${span(age)} ago`),
  left: (age) => (age < 0 ? `${span(-age)} left` : "out of time"),
  exact: (_, at) => exact.format(at),
};

export function tick() {
  for (const time of document.querySelectorAll("time[data-style]")) {
    const at = new Date(time.dateTime);
    const age = Math.floor((Date.now() + offset - at) / 1000);
    const text = styles[time.dataset.style](age, at);
    if (time.textContent !== text) time.textContent = text;
    if (time.dataset.style === "left") time.classList.toggle("urgent", age > -300);
  }
}

tick();
setInterval(() => document.hidden || tick(), 1000);
