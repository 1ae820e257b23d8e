/** What the server's import routes look like to the console. */
declare namespace Imports {
  interface Problem {
    file?: string;
    line?: number;
    message: string;
    badRow?: boolean;
  }

  type Counted =
    | `${"new" | "replaced" | "removed"}Orders`
    | `orders${"OfNobody" | "NotSold"}`
    | `${"new" | "updated" | "removed"}Customers`
    | `${"new" | "updated"}Campaigns`
    | "optOuts"
    | "newEvents"
    | "newProducts"
    | "updatedProducts";

  interface Changes extends Record<Counted, number> {
    sales: number;
    completeTo?: string;
  }

  interface Report extends Api.Report {
    problems: Problem[];
    badRows: number;
    changes?: Changes;
    number?: number;
  }

  interface Progress extends Api.Progress {
    id: string;
    kind: string;
    problems?: Problem[];
  }

  interface Entry {
    number: number;
    kind: string;
    name?: string;
    at: string;
    state: "done" | "failed" | "undone";
    canUndo: boolean;
    report: Report;
    failure?: string;
  }
}
