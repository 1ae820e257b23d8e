/** What an agent says and does in a turn. */
import { count, counted, label } from "../format.js";
import { showResult } from "../inspector/result.js";
import { foldDetails, foldSummary } from "../inspector/fold.js";
import { summaryView } from "../inspector/summary.js";
import { html, nothing, repeat } from "../libraries.js";
import { site } from "../site.js";
import { disclosure } from "../ui/disclosure.js";
import { icon } from "../ui/icons.js";
import { markdown } from "../ui/markdown.js";
import { bullets, code } from "../ui/parts.js";
import { approvalView } from "./approval.js";
import { decisionView } from "./decision.js";

/**
 * @typedef {object} Place
 * @property {import("./session.js").Session} session
 * @property {import("./files.js").StoredFiles} files
 * @property {() => void} touch has this turn drawn again
 */

const FAILURES = {
  failed: "Failed",
  rejected: "Rejected",
  denied: "Denied",
  not_run: "Not run",
  unknown: "Outcome unknown",
};

const COMPACTIONS = {
  summary: "Summarised older turns",
  trim: "Trimmed older turns",
  clear: "Cleared results already read",
};

/**
 * @param {Chat.Item[]} items
 * @param {Place} place
 * @returns {unknown}
 */
export function itemsView(items, place) {
  return repeat(
    items,
    (item) => item,
    (item) => itemView(item, place),
  );
}

/**
 * @param {Chat.Item} item
 * @param {Place} place
 */
function itemView(item, place) {
  switch (item.kind) {
    case "text":
      return markdown(item.text);
    case "reasoning":
      return disclosure(item, {
        kind: "tool reasoning",
        summary: html`<b>Reasoning</b> <span class="gist">${item.text.slice(0, 200)}</span>`,
        body: () => html`<p class="verbatim muted">${item.text}</p>`,
        onToggle: place.touch,
      });
    case "tool":
      // A handoff that worked is shown as its fold.
      return item.name === "phase_handoff" && !item.result?.failed
        ? nothing
        : [toolCard(item, place), packsView(item, place)];
    case "fold":
      return disclosure(item, {
        kind: "fold",
        summary: foldSummary(item.fold),
        body: () => foldDetails(item.fold, place.session.id),
        onToggle: place.touch,
      });
    case "compaction":
      return compactionCard(item, place);
    case "approval":
      return approvalView(item, place);
    case "stopped":
      return html`<p class="muted stopped">${icon("stop")}Stopped. Send a message to carry on.</p>`;
    case "failure":
      return html`<p class="callout bad"><b>This turn ended early.</b> ${item.message}</p>`;
    case "elsewhere":
      return html`<div class="callout warn fine">${bullets(item.lines)}</div>`;
  }
}

/**
 * @param {Chat.Tool} tool
 * @param {Place} place
 */
function toolCard(tool, place) {
  const { id, name, result, delegated, decisions = [] } = tool;
  const summary = html`
    ${icon(result ? (result.failed ? "warning" : delegated ? "agent" : "check") : "clock")}
    ${delegated ? html`<b>Sub-agent</b>` : html`<code>${name}</code>`}
    <span class="gist">${delegated?.task ?? gist(tool.arguments)}</span>
    <span class="cost">${result ? cost(result) : "Waiting"}</span>
  `;
  const body = () => html`
    ${decisions.map(decisionView)}
    ${
      delegated
        ? html`<p class="verbatim muted">${delegated.task}</p>
            <div class="delegated">${itemsView(delegated.items, place)}</div>`
        : html`<h3 class="eyebrow">Arguments</h3>
            ${code(tool.arguments)}`
    }
    ${
      result
        ? html`
            <div class="spread">
              <h3 class="eyebrow">What the model saw</h3>
              <button class="small" @click=${() => showResult(place.session.id, id, name)}>Whole result</button>
            </div>
            ${code(result.view)} ${place.files.view(result.files ?? [], place.touch)}
          `
        : nothing
    }
  `;
  const kind = result?.failed ? "tool failed" : "tool";
  const denial = tool.open ? undefined : decisions.find(({ effect }) => effect === "deny");
  return html`${disclosure(tool, { kind, summary, body, onToggle: place.touch })}${denial ? decisionView(denial) : nothing}`;
}

/** @param {string} json a call's arguments, which lose their punctuation to fit on a line */
function gist(json) {
  return json
    .slice(0, 200)
    .replace(/":|,"/g, (mark) => mark.replace('"', "") + " ")
    .replace(/["{}]/g, "");
}

/** @param {NonNullable<Chat.Tool["result"]>} result */
function cost({ status, tokens, wholeTokens }) {
  if (status !== "ok") {
    return FAILURES[status];
  }
  return wholeTokens > tokens ? `${count(tokens)} of ${count(wholeTokens)} tokens` : counted(tokens, "token");
}

/**
 * @param {Chat.Compaction} item
 * @param {Place} place
 */
function compactionCard(item, { touch }) {
  const { method, items, tokensBefore, tokensAfter, summary, failure } = item.compaction;
  return disclosure(item, {
    kind: "fold",
    summary: html`${icon("fold")}<b>${COMPACTIONS[method] ?? label(method)}</b>
      <span class="gist">${count(tokensBefore)} → ${count(tokensAfter)} tokens</span>`,
    body: () => html`
      <p>${counted(items, "item")} left the prompt. Nothing is lost: the agent can find and read it again.</p>
      ${failure ? html`<p>No summary took their place. ${failure}</p>` : nothing}
      ${summary ? summaryView(summary) : nothing}
    `,
    onToggle: touch,
  });
}

/**
 * A result as a pack draws it, if one does.
 * @param {Chat.Tool} tool
 * @param {Place} place
 */
function packsView(tool, { session, touch }) {
  const packs = tool.result && !tool.result.failed ? site.packs : [];
  return packs.map((pack) => pack.resultView?.(tool, session.id, touch)).find(Boolean) ?? nothing;
}
