/** The menu's entries besides the chat. */
import { AgentsPage, inspectable } from "./agents/page.js";
import { ApprovalsPage } from "./approvals/page.js";
import { DocumentsPage } from "./documents/page.js";
import { packSections, site } from "./site.js";

/** @type {Section} */
const APPROVALS = {
  section: "approvals",
  icon: "M4 13l2-8h12l2 8v6H4zM4 13h5l1 2h4l1-2h5",
  open: () => new ApprovalsPage(),
};

/** @type {Section} */
const DOCUMENTS = {
  section: "documents",
  icon: "M6 3h8l4 4v14H6zM14 3v4h4M9 12h6M9 16h6",
  open: (agent) => new DocumentsPage(agent),
};

/** @type {Section} */
const AGENTS = {
  section: "agents",
  icon: "M12 4l8 4-8 4-8-4zM4 12l8 4 8-4M4 16l8 4 8-4",
  open: (agent) => new AgentsPage(agent),
};

/** Those that this user has a use for. */
export function menuSections() {
  return [
    ...(site.user.approves ? [APPROVALS] : []),
    ...packSections(),
    ...(site.agents.some(({ documents }) => documents) ? [DOCUMENTS] : []),
    ...(inspectable().length > 0 ? [AGENTS] : []),
  ];
}
