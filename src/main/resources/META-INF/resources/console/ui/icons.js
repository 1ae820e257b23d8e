import { html } from "../libraries.js";

/** Strokes on a grid of 24. */
const PATHS = {
  agent: "M6 4v9a3 3 0 0 0 3 3h10M15 12l4 4-4 4",

  again: "M19 12a7 7 0 1 1-2.3-5.2L19 9M19 4v5h-5",
  attach: "M16 8v8a4 4 0 0 1-8 0V7a2.7 2.7 0 0 1 5.4 0v8.5a1.4 1.4 0 0 1-2.8 0V8",
  back: "M14 6l-6 6 6 6",
  edit: "M5 19l1-4L16 5l3 3L9 18zM14 7l3 3",
  forward: "M10 6l6 6-6 6",
  chat: "M4 5h16v11H10l-5 4v-4H4zM12 8v5M9.5 10.5h5",
  check: "M5 12.5l4.5 4.5L19 7",
  clock: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zM12 8v4l3 2",
  close: "M6 6l12 12M18 6L6 18",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  fold: "M3 8l6-3 6 3 6-3v11l-6 3-6-3-6 3zM9 5v11M15 8v11",
  fork: "M12 4v7M12 11l-6 5v4M12 11l6 5v4",
  inspector: "M4 5h16v14H4zM14 5v14",
  menu: "M4 7h16M4 12h16M4 17h16",
  pin: "M9 4h6l-1 6 4 4H6l4-4zM12 14v7",
  send: "M12 19V5M6 11l6-6 6 6",
  start: "M8 5l11 7-11 7z",
  stop: "M7 7h10v10H7z",
  trash: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  warning: "M12 4l9 16H3zM12 10v4M12 17h.01",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) => strokes(PATHS[name]);

/** @param {string} path an SVG path, for an icon of a pack's own */
export function strokes(path) {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${path} /></svg>`;
}
