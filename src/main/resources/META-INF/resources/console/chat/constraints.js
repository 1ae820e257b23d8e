import { get, path, send } from "../api.js";
import { html } from "../libraries.js";
import { openDialog } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { Loaded } from "../ui/loaded.js";
import { attempt } from "../ui/notice.js";

/**
 * Lets a user who has no inspector see and lift their own constraints.
 * @param {string} thread
 */
export function constraintsButton(thread) {
  return html`<button class="small" @click=${() => open(path`/v1/threads/${thread}/constraints`)}>
    ${icon("pin")}Pinned
  </button>`;
}

/** @param {string} address */
function open(address) {
  /** @type {Loaded<Api.Page<Api.Constraint>>} */
  const pinned = new Loaded(() => get(address));
  const row = (/** @type {Api.Constraint} */ { id, quote }) => {
    const lift = () => attempt(() => send("DELETE", address + path`/${id}`)).then(() => pinned.reload());
    return html`<div class="spread">
      <q>${quote}</q><button class="small" aria-label="Lift: ${quote}" @click=${lift}>Lift</button>
    </div>`;
  };
  const none = html`<p class="muted">
    Nothing is pinned. Pin a message, and the agent keeps to it for the whole chat.
  </p>`;
  openDialog({
    title: "What you have pinned",
    narrow: true,
    body: () => pinned.view(({ items }) => (items.length > 0 ? items.map(row) : none)),
  });
}
