/** What an import would do, or did. */
import { html, nothing } from "../libraries.js";
import { figures, table } from "../ui/parts.js";
import { count, money } from "./format.js";

/** @type {[Imports.Counted, string][]} */
const COUNTS = [
  ["newOrders", "New orders"],
  ["replacedOrders", "Replaced orders"],
  ["removedOrders", "Removed orders"],
  ["ordersNotSold", "Unpaid or refunded orders"],
  ["ordersOfNobody", "Orders with no customer"],
  ["newCustomers", "New customers"],
  ["updatedCustomers", "Updated customers"],
  ["removedCustomers", "Merged or removed customers"],
  ["optOuts", "Opt-outs"],
  ["newCampaigns", "New campaigns"],
  ["updatedCampaigns", "Updated campaigns"],
  ["newEvents", "New events"],
  ["newProducts", "New products"],
  ["updatedProducts", "Updated products"],
];

/**
 * The changes that are not zero, each a name and a value.
 * @param {Imports.Report} report
 * @returns {string[][]}
 */
export function changesOf({ changes }) {
  if (!changes) {
    return [];
  }
  const counts = COUNTS.filter(([key]) => changes[key]).map(([key, name]) => [name, count(changes[key])]);
  const sales = `${changes.sales > 0 ? "+" : ""}${money(changes.sales, 2)}`;
  return changes.sales || changes.replacedOrders ? [["Net sales", sales], ...counts] : counts;
}

/** @param {Imports.Report} report */
export function reportView(report) {
  const changes = changesOf(report);
  const notes = report.problems.filter(({ line }) => !line);
  return html`
    ${changes.length > 0 ? figures(changes) : nothing}
    ${notes.map(({ file, message }) => html`<p class="callout warn">${file ? `${file}: ` : ""}${message}</p>`)}
    ${problemsView(report.problems)}
  `;
}

/** @param {Imports.Problem[]} problems of which those about one line are shown */
export function problemsView(problems) {
  const rows = problems
    .filter(({ line }) => line)
    .map(({ file, line, message, badRow }) => [
      `Line ${line}${file ? ` of ${file}` : ""}`,
      message,
      badRow ? "Cannot be read" : "A warning",
    ]);
  return rows.length > 0
    ? html`<div class="import-problems">${table("Problems", ["Where", "Problem", "Row"], rows)}</div>`
    : nothing;
}
