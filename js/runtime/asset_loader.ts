// Fetches the packs and side modules that a running system asks for: see wasm_glue/web/assets/asset.hpp.
import type { AssetName, Assets, ModuleName, PackName } from "./assets.js";
import { type Address, type Memory, toBytes } from "./memory.js";
import type { Outbox } from "./outbox.js";
import type { Platform } from "./platform.js";
import { linkSideModule, type MainExports } from "./side_module.js";

interface Exports extends MainExports {
  clause_receive_asset: (asset: Address, size: number) => number;
  clause_give_up_asset: (asset: Address) => void;
}

export interface AssetClient {
  memory: Memory;
  outbox: Outbox;
  platform: Platform;
  exports(): object;
  /** Runs `call`, which enters the module, unless the system has ended; then lets the scheduler run. */
  notify(call: () => void): void;
}

/** The packs with modules that accelerators.wasm may stand before. */
const ACCELERATED: readonly PackName[] = ["common.pack", "frequent.pack", "language.pack", "stdlib.pack"];

const isModule = (name: AssetName): name is ModuleName => name.endsWith(".wasm");

export function assetImports(assets: Assets, client: AssetClient) {
  const exports = () => client.exports() as Exports;

  let accelerators: Promise<void> | undefined;

  function report(name: AssetName, error: unknown): void {
    const reason = error instanceof Error ? error.message : String(error);
    client.platform.stderr.write(toBytes(`clause: cannot load ${name}: ${reason}\n`));
  }

  /** Without them, OTP's own code does the same work. */
  async function fetchAccelerators(): Promise<void> {
    try {
      client.notify(await linkSideModule(await assets.module("accelerators.wasm"), exports()));
    } catch (error) {
      accelerators = undefined;
      client.notify(() => report("accelerators.wasm", error));
    }
  }

  function giveUp(name: AssetName, asset: Address, error: unknown): void {
    client.platform.missAsset?.(name, error);
    report(name, error);
    exports().clause_give_up_asset(asset);
  }

  async function fetchModule(name: ModuleName, asset: Address): Promise<() => void> {
    const start = await linkSideModule(await assets.module(name), exports());
    return () => {
      start();
      exports().clause_receive_asset(asset, client.outbox.offer(""));
    };
  }

  async function fetchPack(name: PackName, asset: Address): Promise<() => void> {
    const [bytes] = await Promise.all([
      assets.pack(name),
      ACCELERATED.includes(name) && (accelerators ??= Promise.resolve().then(fetchAccelerators)),
    ]);
    return () => {
      if (exports().clause_receive_asset(asset, client.outbox.offer(bytes))) return;
      giveUp(name, asset, "it is damaged, or from another version of Clause");
    };
  }

  return {
    fetch_asset(nameAddress: Address, asset: Address): void {
      const name = new TextDecoder().decode(client.memory.string(nameAddress)) as AssetName;
      (isModule(name) ? fetchModule(name, asset) : fetchPack(name, asset)).then(
        (deliver) => client.notify(deliver),
        (error: unknown) => client.notify(() => giveUp(name, asset, error)),
      );
    },
  };
}
