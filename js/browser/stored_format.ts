// How a persistent mount lies in IndexedDB. A change of it needs a new VERSION, and an upgrade in `open`.
//
// The database "clause-erlang:NAME" has two object stores. "nodes" has a StoredNode under each number, of
// which 0 is the root. "blocks" has the contents of files under [number, index], in pieces of BLOCK_BYTES;
// what is missing there is zero.

export const VERSION = 1;
export const BLOCK_BYTES = 1 << 15;
export const ROOT = 0;
export const [NODES, BLOCKS] = ["nodes", "blocks"];

export interface StoredNode {
  permissions: number;
  accessTime: number;
  modificationTime: number;
  /** A file's size, or a directory's names and numbers. */
  contents: number | [name: string, node: number][];
}

export const databaseName = (store: string) => `clause-erlang:${store}`;

export function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("IndexedDB gave no reason"));
  });
}

export function open(store: string): Promise<IDBDatabase> {
  const request = indexedDB.open(databaseName(store), VERSION);
  request.onupgradeneeded = () => {
    for (const name of [NODES, BLOCKS]) request.result.createObjectStore(name);
  };
  return resultOf(request);
}

export const blocksFrom = (node: number, index: number) => IDBKeyRange.bound([node, index], [node, Infinity]);
