// A directory that outlasts the page. One instance at a time may write to it: two with a copy each in memory
// would overwrite each other's changes.
import { StorageError } from "../api/errors.js";
import { withinLimits } from "../api/limits.js";
import type { OpenMount } from "../instance/mounted_files.js";
import type { PersistentMount } from "../instance/protocol.js";
import { MemoryFiles } from "../runtime/memory_files.js";
import { Volume } from "../runtime/volume.js";
import { PersistentStore } from "./persistent_store.js";
import { databaseName, open } from "./stored_format.js";

/** Long enough for a page that is being reloaded to let go. */
const GRACE_MILLISECONDS = 1500;

/** Gives the function that unlocks. Closing the tab does so too. */
function lock({ store, wait }: PersistentMount, stopped: AbortSignal): Promise<() => Promise<unknown>> {
  if (!isSecureContext)
    throw new StorageError(
      "A persistent mount needs a secure context: serve the page by HTTPS or from localhost",
    );
  const advice = "close that, or mount with `wait: true` or `readOnly: true`";
  const inUse = new StorageError(`The store "${store}" is in use by another tab or instance; ${advice}`);
  const request = (signal: AbortSignal) =>
    new Promise<() => Promise<unknown>>((resolve, reject) => {
      const hold = () => new Promise<void>((release) => resolve(() => (release(), held)));
      const held: Promise<unknown> = navigator.locks.request(databaseName(store), { signal }, hold);
      held.catch((error: unknown) => reject(signal.aborted ? inUse : (error as Error)));
    });
  return withinLimits({ signal: stopped, timeLimit: wait ? Infinity : GRACE_MILLISECONDS }, request);
}

function explain(error: unknown, store: string): StorageError {
  if (error instanceof StorageError) return error;
  return new StorageError(
    (error as Error).name === "VersionError"
      ? `The store "${store}" was written by a newer version of clause-erlang; upgrade, or name another store`
      : `Cannot open the store "${store}": ${String(error)}`,
  );
}

export async function openPersistentMount(mount: PersistentMount, stopped: AbortSignal): Promise<OpenMount> {
  let unlock: (() => Promise<unknown>) | undefined;
  let database: IDBDatabase | undefined;
  const release = async () => {
    database?.close();
    await unlock?.();
  };
  try {
    if (!mount.readOnly) unlock = await lock(mount, stopped);
    database = await open(mount.store);
    const [store, volume] = [new PersistentStore(database), new Volume()];
    const files = new MemoryFiles({}, volume);
    await store.load(files.root, volume);
    Object.assign(volume, { store, quota: mount.quota ?? Infinity });
    const complain = (error: unknown) => {
      throw new StorageError(
        `The last changes to the store "${mount.store}" were not saved: ${String(error)}`,
      );
    };
    return { files, close: () => store.save().catch(complain).finally(release) };
  } catch (error) {
    await release();
    throw explain(error, mount.store);
  }
}
