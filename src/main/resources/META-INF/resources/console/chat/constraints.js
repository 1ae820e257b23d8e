import { get, path, send } from "../api.js";
import { html } from "../libraries.js";
import { openDialog } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { Loaded } from "../ui/loaded.js";
import { attempt } from "../ui/notice.js";

/**
 * Lets a user who has no inspector see and lift their own constraints.
 * @param {import("./session.js").Session} session
 */
export function constraintsButton(session) {
  return html`<button class="small" @click=${() => open(session)}>${icon("pin")}Pinned</button>`;
}

/** @param {import("./session.js").Session} session */
function open(session) {
  const address = path`/v1/threads/${session.id}/constraints`;
  /** @type {Loaded<Api.Page<Api.Constraint>>} */
  const pinned = new Loaded(() => get(address));
  const row = (/** @type {Api.Constraint} */ { id, quote }) => {
    const lift = () =>
      attempt(() => send("DELETE", address + path`/${id}`)).then(() =>
        Promise.all([pinned.reload(), session.refreshConstraints()]),
      );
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
