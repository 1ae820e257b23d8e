import { label } from "../format.js";
import { html, nothing } from "../libraries.js";
import { addressOf } from "../routes.js";

/**
 * A page with a heading.
 * @param {{ title: string, lead?: unknown, within?: string, actions?: unknown }} head `within` names its section
 * @param {unknown} body
 */
export function page({ title, lead, within, actions }, body) {
  return html`
    <div class="page stack">
      <div class="page-head">
        <div>
          ${within ? html`<a class="fine" href=${addressOf(within)}>${label(within)}</a>` : nothing}
          <h1>${title}</h1>
          <p class="muted">${lead}</p>
        </div>
        <div class="row wrap">${actions}</div>
      </div>
      ${body}
    </div>
  `;
}
