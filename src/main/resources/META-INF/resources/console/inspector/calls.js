import { get, path } from "../api.js";
import { count, counted } from "../format.js";
import { guard, html, nothing } from "../libraries.js";
import { redraw } from "../screen.js";
import { figures } from "../ui/parts.js";
import { tokenChart } from "./chart.js";
import { showPrompt } from "./prompt.js";
import { regionList } from "./regions.js";
import { saving, savingInWords } from "./saving.js";

const CALLS_AT_ONCE = 60;
const LEDGER_PAGE = 1000;

/** What the model was sent, call by call. */
export class CallsTab {
  #thread;
  #fullHistory = true;
  /** @type {number | undefined} where the chart ends, unless it follows the latest call */
  #end;
  /** @type {Map<number, Api.Usage | undefined>} the provider's count of each call that has been looked up */
  #reported = new Map();
  #askedUpTo = 0;

  /** @param {string} thread */
  constructor(thread) {
    this.#thread = thread;
  }

  /**
   * @param {Api.Call[]} calls
   * @param {Api.Budget | undefined} caps
   * @param {boolean} resting whether every call has ended
   */
  view(calls, caps, resting) {
    const latest = calls.at(-1);
    if (resting && calls.length > this.#askedUpTo) {
      this.#askedUpTo = calls.length;
      void this.#readLedger();
    }
    return guard([latest, latest?.cut, caps, this.#fullHistory, this.#end, this.#reported.size], () =>
      latest ? this.#draw(calls, latest, caps) : html`<p class="muted">The model has not been called yet.</p>`,
    );
  }

  /** Until this has answered, or if it fails, the saving rests on an estimate of what was cached. */
  async #readLedger() {
    const address = path`/v1/threads/${this.#thread}/calls?offset=${this.#reported.size}&limit=${LEDGER_PAGE}`;
    /** @type {Api.Page<{ call: number, status: string, usage?: Api.Usage }>} */
    const { items } = await get(address).catch(() => ({ items: [] }));
    const ended = items.filter(({ status }) => status !== "running");
    ended.forEach(({ call, usage }) => this.#reported.set(call, usage));
    redraw();
    if (ended.length === LEDGER_PAGE) {
      await this.#readLedger();
    }
  }

  /**
   * @param {Api.Call[]} calls
   * @param {Api.Call} latest
   * @param {Api.Budget | undefined} caps
   */
  #draw(calls, latest, caps) {
    const sent = calls.reduce((sum, call) => sum + call.tokens.total, 0);
    const unfolded = calls.reduce(
      (sum, call) => sum + (call.subAgent || call.purpose === "summary" ? 0 : call.fullHistory),
      0,
    );
    const largest = calls.reduce((most, call) => Math.max(most, call.tokens.total), 0);
    const end = this.#end ?? calls.length;
    const start = Math.max(0, end - CALLS_AT_ONCE);
    const choose = (/** @type {Api.Call} */ call) => showPrompt(this.#thread, call);
    return html`
      ${figures([
        ["Largest call", count(largest), "tokens"],
        ["Sent in all", count(sent), `in ${counted(calls.length, "call")}`],
        ["Full history", count(unfolded), "estimated"],
      ])}
      <p class="saving fine">
        <span class="muted">Against the full history:</span>
        <b>${savingInWords(saving(calls, this.#reported))}</b>
        <span class="muted">if a cached token costs a tenth, and</span>
        <b>${savingInWords(1 - sent / (unfolded || sent))}</b>
        <span class="muted">with no cache.</span>
      </p>
      <h3 class="eyebrow">Tokens per call</h3>
      ${tokenChart(calls.slice(start, end), { fullHistory: this.#fullHistory, choose })}
      <div class="legend">
        <label>
          <input type="checkbox" .checked=${this.#fullHistory} @change=${this.#toggleHistory} />
          <span class="stroke history"></span>Full history, estimated
        </label>
        <span><span class="stroke fold"></span>Fold</span>
        ${calls.some(({ cut }) => cut === "compaction") ? html`<span><span class="stroke compaction"></span>Compaction</span>` : nothing}
      </div>
      ${calls.length > CALLS_AT_ONCE ? this.#pager(start, end, calls.length) : nothing}
      <p class="muted fine">Choose a bar to read that call's exact prompt.</p>
      <div class="spread">
        <h3 class="eyebrow">Call ${latest.call}, against its caps</h3>
        <button class="small" @click=${() => choose(latest)}>Read the prompt</button>
      </div>
      ${regionList(latest.tokens, caps)}
    `;
  }

  /**
   * @param {number} start
   * @param {number} end
   * @param {number} total
   */
  #pager(start, end, total) {
    const endAt = (/** @type {number} */ place) => () => {
      this.#end = place < total ? Math.max(place, CALLS_AT_ONCE) : undefined;
      redraw();
    };
    return html`
      <div class="pager">
        <button class="small" ?disabled=${start === 0} @click=${endAt(start)}>Earlier calls</button>
        <button class="small" ?disabled=${end === total} @click=${endAt(end + CALLS_AT_ONCE)}>Later calls</button>
      </div>
    `;
  }

  #toggleHistory = () => {
    this.#fullHistory = !this.#fullHistory;
    redraw();
  };
}
