// Numbers and times, as the pages write and read them.

export const whole = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
export const fixed = (number, digits) => (number == null ? "–" : number.toFixed(digits).replace("-", "−"));
export const percent = (share, digits = 0) => (share == null ? "–" : `${(100 * share).toFixed(digits)}%`);
export const pValue = (p) => (p < 0.001 ? "< 0.001" : fixed(p, 3));
/** Names such as pH and eGFR keep their case. */
export const capitalised = (text) => (/^.\p{Lu}/u.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1));
/** A unit as it follows a number, so that 30 and 10^3/µL do not run together. */
export const afterNumber = (unit) => (unit ?? "").replace(/^(?=\d)/, "× ");
export const rounded = (number, digits) => Number(number.toPrecision(digits));
/** Without the noise of binary arithmetic. */
export const tidy = (number) => rounded(number, 10);
/** A measurement, to a precision that suits its size. */
export const amount = (number) => String(Math.abs(number) >= 100 ? Math.round(number) : rounded(number, 3)).replace("-", "−");
export const signed = (number) => (number > 0 ? "+" : "") + amount(rounded(number, 2));

/** How a figure has moved, with an arrow. */
export function moved(now, before, format) {
  if (now == null || before == null || format(now) === format(before)) return "";
  return `${now > before ? "▲" : "▼"} ${format(Math.abs(now - before))}`;
}

/** Times typed by people are shown as they were typed. */
export function time(when) {
  const exact = /^\d{4}-\d\d-\d\dT.*(Z|[-+]\d\d:\d\d)$/.test(when ?? "");
  return exact ? new Date(when).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }) : when;
}

export const signature = ({ who, when }) => [who, time(when)].filter(Boolean).join(", ");

const GROUPS_BY_POINT = (1.5).toLocaleString().includes(",");

/** `{ number }` or `{ error }`. A comma or a point may be the decimal mark, unless it could also mark thousands. */
export function readNumber(typed) {
  const text = typed.trim().replace("−", "-");
  if (!/^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?$/i.test(text)) {
    return { error: text ? `“${text}” is not a number. Write one like 2.5, with no unit.` : "Enter a number." };
  }
  const [, mark] = /^[-+]?[1-9]\d{0,2}([.,])\d{3}$/.exec(text) ?? [];
  if (mark === "," || (mark === "." && GROUPS_BY_POINT)) {
    return { error: `“${text}” can be read in two ways. Write ${text.replace(mark, "")}, or ${text}0 for the decimal.` };
  }
  return { number: Number(text.replace(",", ".")) };
}

/** Text that `readNumber` reads back as this number. */
export const numberText = (number) => String(number) + (readNumber(String(number)).error ? "0" : "");
