/** Buttons that are meant to be pressed again and again. */
const REPEATABLE = "[aria-pressed], [aria-expanded], .pager button";

/** Makes a double click one action. Its second half may land on a button that the first has just drawn. */
export function ignoreSecondClicks() {
  const ignore = (/** @type {MouseEvent} */ event) => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (event.detail > 1 && button && !button.matches(REPEATABLE)) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("click", ignore, { capture: true });
}
