/** Numbers and times as the console writes them. */

export const LOCALE = "en";
const whole = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat(LOCALE, { notation: "compact", maximumFractionDigits: 1 });
const share = new Intl.NumberFormat(LOCALE, { style: "percent", maximumFractionDigits: 1 });
const moment = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeStyle: "short" });
const date = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium" });
const time = new Intl.DateTimeFormat(LOCALE, { timeStyle: "short" });

export const count = whole.format;
export const compact = short.format;
export const percent = share.format;

/** @param {string} instant */
export const day = (instant) => date.format(new Date(instant));

/** @param {string} instant */
export const when = (instant) => moment.format(new Date(instant));

/** @param {string} instant as the time of day if it was today, and otherwise as the date */
export function lately(instant) {
  return day(instant) === date.format() ? time.format(new Date(instant)) : day(instant);
}

/**
 * @param {number} number
 * @param {string} one
 */
export const counted = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;

/**
 * A key such as `tool_results` as a label.
 * @param {string} key
 */
export function label(key) {
  const words = key.replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}
