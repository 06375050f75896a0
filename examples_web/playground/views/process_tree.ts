// Where each process goes in the picture: to the right of its parent, with a row for each leaf.

/** As playground_processes.erl describes it. */
export interface ProcessInfo {
  pid: string;
  parent: string;
  name: string;
  role: "supervisor" | "behaviour" | "process";
  function: string;
  status: string;
  links: string[];
  queue: number;
  memory: number;
  reductions: number;
}

export interface Placed {
  process: ProcessInfo;
  column: number;
  row: number;
}

export interface Edge {
  from: Placed;
  to: Placed;
  /** "child" is a parent's link, "spawned" a parent without one, and "link" any other link. */
  kind: "child" | "spawned" | "link";
}

/** Parents come before their children, so that Tab goes through the picture as one reads it. */
export function placeProcesses(processes: ProcessInfo[]): Placed[] {
  const pids = new Set(processes.map(({ pid }) => pid));
  const placed: Placed[] = [];
  let row = 0;
  const place = (process: ProcessInfo, column: number) => {
    placed.push({ process, column, row });
    const children = processes.filter(({ parent }) => parent === process.pid);
    for (const child of children) place(child, column + 1);
    if (children.length === 0) row++;
  };
  for (const root of processes.filter(({ parent }) => !pids.has(parent))) place(root, 0);
  return placed;
}

export function edgesOf(placed: Placed[]): Edge[] {
  return placed.flatMap((to, index) =>
    placed.slice(0, index).flatMap((from): Edge[] => {
      const isLinked = to.process.links.includes(from.process.pid);
      if (to.process.parent === from.process.pid) return [{ from, to, kind: isLinked ? "child" : "spawned" }];
      return isLinked ? [{ from, to, kind: "link" }] : [];
    }),
  );
}
