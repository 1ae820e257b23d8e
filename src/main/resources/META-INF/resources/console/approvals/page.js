import { get, path, send } from "../api.js";
import { label, when } from "../format.js";
import { html, nothing, repeat } from "../libraries.js";
import { redraw } from "../screen.js";
import { Loaded } from "../ui/loaded.js";
import { attempt, notify } from "../ui/notice.js";
import { page } from "../ui/page.js";
import { empty } from "../ui/parts.js";
import { approvalCard } from "./card.js";

const SHOWN = 20;
const REFRESH_MILLIS = 3000;

/** Other users' requests that wait for one of this user's roles. */
export class ApprovalsPage {
  title = "Approvals";
  /** @type {Loaded<Api.Page<Api.Waiting>>} */
  #queue = new Loaded(() => get(`/v1/approvals?limit=${SHOWN}`));
  #timer = setInterval(() => document.hidden || this.#queue.reload(), REFRESH_MILLIS);
  /** @type {Map<string, Map<string, Api.Answer>>} by request, then by interrupt */
  #answers = new Map();
  #sending = false;

  close() {
    clearInterval(this.#timer);
  }

  view() {
    const lead = "Calls that wait for one of your roles, oldest first. You see the request, and not the conversation.";
    return page(
      { title: this.title, lead },
      this.#queue.view(({ items, total }) =>
        items.length === 0
          ? empty("Nothing is waiting", "New requests appear here by themselves.")
          : html`
              ${repeat(
                items,
                ({ id }) => id,
                (request) => this.#cards(request),
              )}
              ${total > items.length ? html`<p class="muted">More will follow as you answer these.</p>` : nothing}
            `,
      ),
    );
  }

  /** @param {Api.Waiting} request */
  #cards(request) {
    const heading = `${request.user} · ${label(request.agent)} · ${when(request.askedAt)}`;
    return request.interrupts.map((interrupt) =>
      approvalCard(interrupt, {
        request: request.id,
        heading,
        chosen: this.#answers.get(request.id)?.get(interrupt.id),
        onAnswer: (answer) => this.#answer(request, answer),
      }),
    );
  }

  /**
   * @param {Api.Waiting} request
   * @param {Api.Answer} answer
   */
  #answer({ id, interrupts }, answer) {
    if (this.#sending) {
      return;
    }
    const answers = (this.#answers.get(id) ?? new Map()).set(answer.interruptId, answer);
    if (answers.size < interrupts.length) {
      this.#answers.set(id, answers);
      redraw();
      return;
    }
    const resume = [...answers.values()].map(({ interruptId, ...payload }) => ({
      interruptId,
      status: "resolved",
      payload,
    }));
    this.#sending = true;
    void attempt(async () => {
      await send("POST", path`/v1/approvals/${id}`, { resume });
      this.#answers.delete(id);
      notify(answers.size > 1 ? "Answered." : answer.approved ? "Approved." : "Rejected.");
    }).then(async () => {
      await this.#queue.reload();
      this.#sending = false;
    });
  }
}
