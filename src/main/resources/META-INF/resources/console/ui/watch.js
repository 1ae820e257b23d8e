const EVERY_MILLIS = 15_000;

/**
 * Keeps up with what other tabs change: calls `refresh` when the user comes back to this one, and
 * now and then while it is visible.
 * @param {() => unknown} refresh
 * @returns {() => void} stops that
 */
export function whileWatched(refresh) {
  const check = () => document.hidden || refresh();
  const timer = setInterval(check, EVERY_MILLIS);
  addEventListener("focus", check);
  return () => {
    clearInterval(timer);
    removeEventListener("focus", check);
  };
}
