/** What marketing adds to the console. */
import { html, nothing } from "../libraries.js";
import { addStylesheet, site } from "../site.js";
import { strokes } from "../ui/icons.js";
import { BrandPage } from "./brand.js";
import { CampaignPage, campaignsPage } from "./campaigns.js";
import { CustomerPage, CustomersPage } from "./customers.js";
import { ICONS } from "./icons.js";
import { ImportPage } from "./import.js";
import { OpportunitiesPage, OpportunityPage } from "./opportunities.js";
import { OutboxPage } from "./outbox.js";
import { queryView } from "./query.js";
import { reviewView } from "./review.js";
import { SegmentPage, segmentsPage } from "./segments.js";
import { SuppressionsPage } from "./suppressions.js";
import { loadShop, shop } from "./shop.js";
import { TemplatePage, templatesPage } from "./templates.js";

/** @type {Section[]} */
const SECTIONS = [
  {
    section: "opportunities",
    icon: ICONS.opportunities,
    resource: "opp",
    open: (id) => (id ? new OpportunityPage(id) : new OpportunitiesPage()),
  },
  {
    section: "segments",
    icon: ICONS.segments,
    resource: "seg",
    open: (id) => (id ? new SegmentPage(id) : segmentsPage()),
  },
  { section: "customers", icon: ICONS.customers, open: (id) => (id ? new CustomerPage(id) : new CustomersPage()) },
  {
    section: "templates",
    icon: ICONS.templates,
    resource: "tpl",
    open: (id) => (id ? new TemplatePage(id) : templatesPage()),
  },
  {
    section: "campaigns",
    icon: ICONS.campaigns,
    resource: "cmp",
    open: (id) => (id ? new CampaignPage(id) : campaignsPage()),
  },
  { section: "outbox", icon: ICONS.outbox, open: (campaign) => new OutboxPage(campaign) },
  { section: "suppressions", icon: ICONS.suppressions, open: () => new SuppressionsPage() },
  { section: "brand", icon: ICONS.brand, open: () => new BrandPage() },
  { section: "import", icon: ICONS.import, open: () => new ImportPage() },
];

const SAMPLES = new Map([
  [
    "launchpad",
    "Look at how Q4 went, find our most valuable customers, build a win-back campaign for lapsed VIPs " +
      "(net spend of at least 1,000 and no purchase for over 90 days), write a personalised email, and launch it.",
  ],
  ["compass", "What are our best opportunities? Explain the top one."],
]);

const styled = addStylesheet("/console/marketing/styles.css");

/** @returns {Promise<Pack>} */
export default async function load() {
  await Promise.all([styled, loadShop()]);
  return {
    sections: SECTIONS,
    approvalCard: (tool, details) =>
      tool === "launch_campaign" && "audience" in details ? reviewView(/** @type {Api.Review} */ (details)) : undefined,
    resultView: queryView,
    welcome,
    aboutNote: () => (site.server.demo ? html`<p><b>Sample shop</b> All its data is synthetic.</p>` : nothing),
  };
}

/** @param {string} agent */
function welcome(agent) {
  const sample = SAMPLES.get(agent);
  if (!sample) {
    return undefined;
  }
  return shop?.hasData === false ? { note: importFirst() } : { sample };
}

function importFirst() {
  return html`
    <div class="callout good spread">
      <p><b>There is no data yet.</b> Import your orders and customers, and the agents will work from them.</p>
      <a class="button primary" href="#/import">${strokes(ICONS.import)}Import data</a>
    </div>
  `;
}
