// Keeps a file system in memory in IndexedDB too. Every save is one transaction, so what is stored is always
// the whole file system as it was at one moment.
import { HostError } from "../runtime/host_error.js";
import { DirectoryNode, FileNode, type MemoryNode } from "../runtime/memory_nodes.js";
import type { Store, Volume } from "../runtime/volume.js";
import { BLOCK_BYTES, BLOCKS, blocksFrom, NODES, resultOf, ROOT, type StoredNode } from "./stored_format.js";

/** How long a change that nobody syncs waits for others. */
const DELAY_MILLISECONDS = 100;
const NO_NODE = -1;

interface Change {
  /** Undefined if it has been removed. */
  node: MemoryNode | undefined;
  written: Set<number>;
  /** The stored blocks from this one on are out of date. */
  firstDropped: number;
}

const blockOf = (position: number) => Math.floor(position / BLOCK_BYTES);

export class PersistentStore implements Store {
  readonly #database: IDBDatabase;
  readonly #numbers = new WeakMap<MemoryNode, number>();
  #nextNumber = ROOT + 1;
  #changes = new Map<number, Change>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #lastSave: Promise<unknown> = Promise.resolve();

  constructor(database: IDBDatabase) {
    this.#database = database;
  }

  /** Fills the empty `root` with what is stored. */
  async load(root: DirectoryNode, volume: Volume): Promise<void> {
    const transaction = this.#database.transaction([NODES, BLOCKS]);
    const readAll = <Key, Value>(name: string) =>
      Promise.all([
        resultOf(transaction.objectStore(name).getAllKeys()) as Promise<Key[]>,
        resultOf(transaction.objectStore(name).getAll()) as Promise<Value[]>,
      ]).then(([keys, values]) => keys.map((key, index) => [key, values[index]] as [Key, Value]));
    const [stored, blocks] = await Promise.all([
      readAll<number, StoredNode>(NODES),
      readAll<[number, number], Uint8Array>(BLOCKS),
    ]);

    const nodes = new Map<number, MemoryNode>([[ROOT, root]]);
    for (const [number, { contents }] of stored) {
      if (number !== ROOT)
        nodes.set(number, new (Array.isArray(contents) ? DirectoryNode : FileNode)(volume));
      const node = nodes.get(number);
      if (node instanceof FileNode) node.resize(contents as number);
      this.#nextNumber = Math.max(this.#nextNumber, number + 1);
    }
    for (const [[number, index], bytes] of blocks)
      (nodes.get(number) as FileNode).write(bytes, index * BLOCK_BYTES);
    for (const [number, { contents, ...attributes }] of stored) {
      const node = Object.assign(nodes.get(number) as MemoryNode, attributes);
      if (!(node instanceof DirectoryNode) || !Array.isArray(contents)) continue;
      for (const [name, child] of contents) node.entries.set(name, nodes.get(child) as MemoryNode);
    }
    for (const [number, node] of nodes) this.#numbers.set(node, number);
  }

  changed(node: MemoryNode, start = 0, end = 0): void {
    const { written } = this.#changeOf(node);
    for (let index = blockOf(start); index * BLOCK_BYTES < end; index++) written.add(index);
  }

  shortened(node: MemoryNode): void {
    const change = this.#changeOf(node);
    change.firstDropped = Math.min(change.firstDropped, blockOf(node.size));
    change.written.add(blockOf(node.size));
  }

  removed(node: MemoryNode): void {
    Object.assign(this.#changeOf(node), { node: undefined, firstDropped: 0 });
  }

  save(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const saved = this.#lastSave.then(() => this.#saveChanges());
    this.#lastSave = saved.catch(() => undefined);
    return saved;
  }

  #numberOf(node: MemoryNode): number {
    if (!this.#numbers.has(node)) this.#numbers.set(node, this.#nextNumber++);
    return this.#numbers.get(node) as number;
  }

  #changeOf(node: MemoryNode): Change {
    // If this fails, the changes are kept, and the next sync tells.
    this.#timer ??= setTimeout(() => void this.save().catch(() => undefined), DELAY_MILLISECONDS);
    const number = this.#numberOf(node);
    const change = this.#changes.get(number) ?? { node, written: new Set(), firstDropped: Infinity };
    this.#changes.set(number, change);
    return change;
  }

  async #saveChanges(): Promise<void> {
    const changes = this.#changes;
    if (changes.size === 0) return;
    this.#changes = new Map();
    try {
      await this.#commit((transaction) => {
        for (const [number, change] of changes) this.#write(transaction, number, change);
      });
    } catch (error) {
      this.#keep(changes);
      if ((error as Error).name !== "QuotaExceededError") throw new HostError("EIO");
      // Chromium counts what it has refused against the quota until the next commit. It allows one that only deletes.
      await this.#commit((transaction) => transaction.objectStore(NODES).delete(NO_NODE)).catch(
        () => undefined,
      );
      throw new HostError("ENOSPC");
    }
  }

  #keep(unsaved: Map<number, Change>): void {
    for (const [number, earlier] of unsaved) {
      const later = this.#changes.get(number) ?? earlier;
      for (const index of earlier.written) later.written.add(index);
      later.firstDropped = Math.min(later.firstDropped, earlier.firstDropped);
      this.#changes.set(number, later);
    }
  }

  async #commit(fill: (transaction: IDBTransaction) => unknown): Promise<unknown> {
    const transaction = this.#database.transaction([NODES, BLOCKS], "readwrite", { durability: "strict" });
    try {
      fill(transaction);
    } catch (error) {
      transaction.abort();
      throw error;
    }
    return new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new HostError("EIO"));
    });
  }

  #write(transaction: IDBTransaction, number: number, { node, written, firstDropped }: Change): void {
    const [nodes, blocks] = [transaction.objectStore(NODES), transaction.objectStore(BLOCKS)];
    if (firstDropped !== Infinity) blocks.delete(blocksFrom(number, firstDropped));
    if (!node) return void nodes.delete(number);
    const { permissions, accessTime, modificationTime } = node;
    const contents: StoredNode["contents"] =
      node instanceof FileNode
        ? node.size
        : Array.from(node.entries, ([name, child]) => [name, this.#numberOf(child)]);
    nodes.put({ permissions, accessTime, modificationTime, contents } satisfies StoredNode, number);
    for (const index of written) {
      const size = Math.min(BLOCK_BYTES, node.size - index * BLOCK_BYTES);
      if (size <= 0) continue;
      const bytes = new Uint8Array(size);
      node.read(bytes, index * BLOCK_BYTES);
      blocks.put(bytes, [number, index]);
    }
  }
}
