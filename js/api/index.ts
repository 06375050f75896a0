// What the package exports on every platform, beside `Clause`.
export type { Allowance } from "../drivers/allowance.js";
export { fetchDriver, type FetchDriverOptions } from "../drivers/fetch.js";
export { webSocketDriver, type WebSocketDriverOptions } from "../drivers/websocket.js";
export type { DirectoryMount, Mount, PersistentMount, Progress } from "../instance/protocol.js";
export type { AssetName } from "../runtime/assets.js";
export type { Screen } from "../runtime/emulated_terminal.js";
export {
  Atom,
  atom,
  Bitstring,
  charlist,
  Float,
  float,
  Fun,
  ImproperList,
  NativeRecord,
  Pid,
  Port,
  Reference,
  type Term,
  text,
  Tuple,
  tuple,
  type Value,
} from "../terms/values.js";
export type { Destination, Server } from "./clause.js";
export type { CompileResult, LoadResult } from "./code.js";
export type { Driver, DriverPort, PortHandlers } from "./drivers.js";
export {
  AssetError,
  ClauseError,
  CompileError,
  type Diagnostic,
  ErlangError,
  ExitError,
  FileError,
  type StackFrame,
  StorageError,
  TimeoutError,
} from "./errors.js";
export type { FileInfo, Files } from "./files.js";
export type { NifLibrary } from "./nifs.js";
export type * from "./options.js";
export type { Process } from "./process.js";
export type { EntryPoint, RunResult } from "./program.js";
export { Input } from "./streams.js";
