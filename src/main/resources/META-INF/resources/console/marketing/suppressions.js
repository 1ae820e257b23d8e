import { path, send } from "../api.js";
import { html, nothing } from "../libraries.js";
import { confirmThen } from "../ui/dialog.js";
import { changed } from "../ui/forms.js";
import { attempt, notify } from "../ui/notice.js";
import { page } from "../ui/page.js";
import { Paged } from "../ui/paged.js";
import { empty, table } from "../ui/parts.js";
import { label, when } from "./format.js";

const REASONS = new Map([
  ["complained", "Marked as spam"],
  ["stop", "Texted STOP"],
]);

/** The addresses that get no messages. */
export class SuppressionsPage {
  title = "Suppressions";
  #search = "";
  /** @type {Paged<Api.Suppression>} */
  #list = new Paged(() => path`/v1/suppressions?q=${this.#search}`);

  view() {
    const search = changed((words) => {
      this.#search = words;
      return this.#list.reload(0);
    });
    const actions = html`<input type="search" aria-label="Address" placeholder="Address" @input=${search} />`;
    const lead = "These addresses get no messages. An opt-out ends only when its owner signs up again.";
    const draw = (/** @type {Api.Suppression[]} */ all) =>
      table(
        this.title,
        ["Address", "Channel", "Reason", "Since", "Action"],
        all.map((each) => this.#row(each)),
      );
    return page(
      { title: this.title, lead, actions },
      this.#list.view(
        draw,
        empty(
          "No suppressed addresses",
          this.#search ? "None matches this search." : "Bounces and opt-outs appear here.",
        ),
      ),
    );
  }

  /** @param {Api.Suppression} suppression */
  #row({ channel, address, reason, since, liftable }) {
    const lift = async () => {
      await send("DELETE", path`/v1/suppressions/${channel}/${address}`);
      await this.#list.reload();
      notify(`${address} is no longer suppressed.`);
    };
    const question = {
      title: "Lift this suppression?",
      text: `${address} can then be sent messages again. Lift it only if you know that the address works and its owner wants them.`,
      verb: "Lift it",
    };
    return [
      address,
      label(channel),
      REASONS.get(reason) ?? label(reason),
      when(since),
      liftable
        ? html`<button class="small" @click=${() => confirmThen(question, () => attempt(lift))}>Lift</button>`
        : nothing,
    ];
  }
}
