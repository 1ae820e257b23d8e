/** Strokes on a grid of 24. */
export const ICONS = {
  brand: "M4 4h8l8 8-8 8-8-8zM8.5 8.5h.01",
  campaigns: "M4 10v4h4l8 5V5l-8 5zM19.5 9.5a4 4 0 0 1 0 5",
  customers: "M12 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM5 20a7 5.5 0 0 1 14 0",
  opportunities: "M4 17l5-6 4 3 7-8M15 6h5v5",
  outbox: "M4 13l2-8h12l2 8v6H4zM4 13h5l1 2.5h4l1-2.5h5",
  segments: "M12 4a8 8 0 1 0 8 8h-8zM15.5 3.5a7 7 0 0 1 5 5h-5z",
  suppressions: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zM6.5 6.5l11 11",
  templates: "M4 6h16v12H4zM4 7l8 6 8-6",
  import: "M12 16V5M7 9l5-5 5 5M5 20h14",
};
