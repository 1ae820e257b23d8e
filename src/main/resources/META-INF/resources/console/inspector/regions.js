import { count } from "../format.js";
import { html, nothing } from "../libraries.js";

/** @type {[key: keyof Api.RegionTokens, name: string][]} the regions of a prompt, in its order */
export const REGIONS = [
  ["system", "System"],
  ["tools", "Tools"],
  ["memory", "Memory"],
  ["conversation", "Conversation"],
  ["toolResults", "Tool results"],
  ["documents", "Documents"],
];

/** @type {Record<string, string>} where an agent file's name for a region differs */
const FILE_KEYS = { toolResults: "tool_results" };

/** @param {number | false | undefined} tokens */
const cap = (tokens) => (tokens ? html`<span class="muted"> / ${count(tokens)}</span>` : nothing);

/**
 * A call's tokens by region. It is also the chart's legend. Only a fixed region has a cap of its own.
 * @param {Api.Regions} tokens
 * @param {Api.Budget} [caps]
 */
export function regionList(tokens, caps) {
  return html`
    <dl class="regions">
      ${REGIONS.map(
        ([key, name]) => html`
          <div>
            <dt><span class="swatch ${key}"></span>${name}</dt>
            <dd>${count(tokens[key])}${cap(caps?.fixed.includes(FILE_KEYS[key] ?? key) && caps[key])}</dd>
          </div>
        `,
      )}
      <div>
        <dt>Total</dt>
        <dd>${count(tokens.total)}${cap(caps && REGIONS.reduce((sum, [key]) => sum + caps[key], 0))}</dd>
      </div>
    </dl>
  `;
}
