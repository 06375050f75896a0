import { HostError } from "./host_error.js";
import type { MemoryNode } from "./memory_nodes.js";

/** As in core/boot/boot.cpp. */
export const MOST_MEMORY = 3584 * 2 ** 20;

/** Where a file system in memory keeps a lasting copy. It is told of every change of a node that has a name. */
export interface Store {
  /** The bytes from `start` to `end` have been written, or only the rest of the node has changed. */
  changed(node: MemoryNode, start?: number, end?: number): void;
  shortened(node: MemoryNode): void;
  removed(node: MemoryNode): void;
  /** Resolves once all changes so far are safe. Rejects with a HostError. */
  save(): Promise<void>;
}

/** What the nodes of one file system share. */
export class Volume {
  store: Store | undefined;
  #used = 0;

  constructor(public quota = MOST_MEMORY) {}

  /** Takes bytes of the quota, or gives them back. */
  charge(bytes: number): void {
    if (bytes > 0 && this.#used + bytes > this.quota) throw new HostError("ENOSPC");
    this.#used += bytes;
  }
}
