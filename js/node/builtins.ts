// Node's modules, through require: importing them evaluates their lazy exports, which slows every start.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

export const fs = require("node:fs") as typeof import("node:fs");
export const childProcess = () => require("node:child_process") as typeof import("node:child_process");
export const net = () => require("node:net") as typeof import("node:net");
export const os = () => require("node:os") as typeof import("node:os");
export const tty = () => require("node:tty") as typeof import("node:tty");
