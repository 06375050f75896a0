// From the external term format to JavaScript values. It does not recurse, so any depth will do.
import { InternTable } from "./interning.js";
import { Tag } from "./tags.js";
import {
  atom,
  Bitstring,
  Float,
  Fun,
  ImproperList,
  NativeRecord,
  type Opaque,
  Pid,
  Port,
  Reference,
  type Term,
  Tuple,
} from "./values.js";

/** Below this, a loop reads ASCII sooner than TextDecoder is called. */
const SHORT_TEXT = 24;
const HEX_BYTES = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
/** Atoms and keys recur, and a string that has been used before is quicker to look up. By hash. */
const recentTexts = new Array<string>(1024).fill("");
const identities = new InternTable<Opaque>();

/** Stands for a term whose parts are yet to be read. */
const OPENED = Symbol();

interface Frame {
  parts: Term[];
  filled: number;
  hasKeys: boolean;
  finish: (parts: Term[]) => Term;
}

const toTuple = (parts: Term[]) => new Tuple(parts);

function toList(parts: Term[]): Term {
  const tail = parts.pop();
  return Array.isArray(tail) && tail.length === 0 ? parts : new ImproperList(parts, tail);
}

function toMap(parts: Term[]): Term {
  const map = new Map<Term, Term>();
  for (let index = 0; index < parts.length; index += 2) map.set(parts[index], parts[index + 1]);
  return map;
}

function fromAtom(name: string): Term {
  switch (name) {
    case "true":
      return true;
    case "false":
      return false;
    case "null":
      return null;
    case "undefined":
      return undefined;
    default:
      return atom(name);
  }
}

function malformed(): never {
  throw new RangeError("The bytes are not an Erlang term");
}

class Decoder {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  readonly #strings: boolean;
  readonly #frames: Frame[] = [];
  #position = 0;

  constructor(bytes: Uint8Array, strings: boolean) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#strings = strings;
  }

  decode(): Term {
    if (this.#uint8() !== Tag.version) malformed();
    const frames = this.#frames;
    let term = this.#read(false);
    for (let frame; (frame = frames.at(-1));) {
      const { parts, hasKeys } = frame;
      let { filled } = frame;
      if (term !== OPENED) parts[filled++] = term;
      while (filled < parts.length && (term = this.#read(hasKeys && filled % 2 === 0)) !== OPENED)
        parts[filled++] = term;
      frame.filled = filled;
      if (filled < parts.length) continue;
      frames.pop();
      term = frame.finish(parts);
    }
    return term as Term;
  }

  #read(isKey: boolean): Term | typeof OPENED {
    const start = this.#position;
    const tag = this.#uint8();
    switch (tag) {
      case Tag.byte:
        return this.#uint8();
      case Tag.integer:
        return this.#uint32() | 0;
      case Tag.float: {
        const value = this.#view.getFloat64(this.#skip(8));
        return Number.isSafeInteger(value) ? new Float(value) : value;
      }
      case Tag.smallAtom:
      case Tag.atom:
        return fromAtom(this.#name(tag));
      case Tag.binary:
        return this.#binary(this.#uint32(), isKey || this.#strings);
      case Tag.nil:
        return [];
      case Tag.byteList:
        return this.#byteList(this.#uint16());
      case Tag.list:
        return this.#open(this.#uint32() + 1, toList);
      case Tag.smallTuple:
        return this.#open(this.#uint8(), toTuple);
      case Tag.tuple:
        return this.#open(this.#uint32(), toTuple);
      case Tag.map:
        return this.#open(2 * this.#uint32(), toMap, true);
      case Tag.smallBignum:
        return this.#bignum(this.#uint8());
      case Tag.bignum:
        return this.#bignum(this.#uint32());
      case Tag.bitstring: {
        const [size, lastBits] = [this.#uint32(), this.#uint8()];
        return new Bitstring(this.#copy(size), 8 * (size - 1) + lastBits);
      }
      case Tag.record:
        return this.#record();
      case Tag.lambda:
      case Tag.exportedFun:
        return this.#fun(tag, start);
      default:
        return this.#identity(tag, start);
    }
  }

  #open(count: number, finish: Frame["finish"], hasKeys = false): typeof OPENED {
    if (count > this.#bytes.length - this.#position) malformed();
    this.#frames.push({ parts: new Array<Term>(count), filled: 0, hasKeys, finish });
    return OPENED;
  }

  #byteList(count: number): number[] {
    const list = new Array<number>(count);
    for (let index = 0; index < count; index++) list[index] = this.#uint8();
    return list;
  }

  #bignum(size: number): number | bigint {
    const sign = this.#uint8() === 0 ? 1 : -1;
    const start = this.#skip(size);
    const digits = this.#bytes.subarray(start, start + size);
    const approximate = digits.reduceRight((sum, digit) => sum * 256 + digit, 0);
    if (Number.isSafeInteger(approximate)) return sign * approximate;
    return BigInt(sign) * BigInt(digits.reduceRight((hex, digit) => hex + String(HEX_BYTES[digit]), "0x"));
  }

  #binary(size: number, prefersText: boolean): string | Uint8Array {
    if (prefersText) {
      const start = this.#position;
      try {
        return this.#text(size);
      } catch {
        this.#position = start;
      }
    }
    return this.#copy(size);
  }

  #record(): typeof OPENED {
    const [count, exported, module, name] = [this.#uint32(), this.#uint8() !== 0, this.#name(), this.#name()];
    const names: string[] = [];
    while (names.length < count) names.push(this.#name());
    return this.#open(count, (values) => {
      const fields = new Map(names.map((field, index) => [field, values[index]]));
      return new NativeRecord(module, name, fields, exported);
    });
  }

  #fun(tag: number, start: number): Fun {
    const number = () => (this.#uint8() === Tag.byte ? this.#uint8() : this.#uint32());
    let text: string;
    if (tag === Tag.exportedFun) {
      text = `fun ${this.#name()}:${this.#name()}/${number()}`;
    } else {
      const size = this.#uint32();
      this.#skip(1 + 16 + 4 + 4); // The arity, the module's MD5, the index, and the size of the environment.
      text = `#Fun<${this.#name()}.${number()}.${number()}>`;
      this.#position = start + 1;
      this.#skip(Math.max(size, 1));
    }
    return new Fun(text, this.#bytes.slice(start, this.#position));
  }

  #identity(tag: number, start: number): Term {
    const count = tag === Tag.reference ? this.#uint16() : 0;
    const node = this.#name();
    const origin = node === "nonode@nohost" ? "0" : node;
    let text: string;
    let creation: number;
    if (tag === Tag.reference) {
      creation = this.#uint32();
      const numbers = Array.from({ length: count }, () => this.#uint32());
      text = `#Ref<${origin}.${numbers.reverse().join(".")}>`;
    } else {
      if (tag === Tag.pid) text = `<${origin}.${this.#uint32()}.${this.#uint32()}>`;
      else if (tag === Tag.port) text = `#Port<${origin}.${this.#view.getBigUint64(this.#skip(8))}>`;
      else text = tag === Tag.narrowPort ? `#Port<${origin}.${this.#uint32()}>` : malformed();
      creation = this.#uint32();
    }
    const key = `${text}${node}.${creation}`;
    const Type = tag === Tag.pid ? Pid : tag === Tag.reference ? Reference : Port;
    return (identities.find(key) ??
      identities.add(key, new Type(text, this.#bytes.slice(start, this.#position)))) as Term;
  }

  #name(tag = this.#uint8()): string {
    return this.#text(
      tag === Tag.smallAtom ? this.#uint8() : tag === Tag.atom ? this.#uint16() : malformed(),
    );
  }

  /** Throws unless the bytes are UTF-8. */
  #text(size: number): string {
    const start = this.#skip(size);
    if (size >= SHORT_TEXT) return utf8.decode(this.#bytes.subarray(start, start + size));
    const view = this.#view;
    let hash = size;
    for (let index = 0; index < size; index++) {
      const code = view.getUint8(start + index);
      if (code >= 0x80) return utf8.decode(this.#bytes.subarray(start, start + size));
      hash = (31 * hash + code) & (recentTexts.length - 1);
    }
    const recent = recentTexts[hash] ?? "";
    let same = 0;
    while (same < size && recent.charCodeAt(same) === view.getUint8(start + same)) same++;
    if (same === size && recent.length === size) return recent;
    let text = "";
    while (text.length < size) text += String.fromCharCode(view.getUint8(start + text.length));
    return (recentTexts[hash] = text);
  }

  #copy(size: number): Uint8Array {
    return this.#bytes.slice(this.#skip(size), this.#position);
  }

  #uint8(): number {
    return this.#view.getUint8(this.#position++);
  }

  #uint16(): number {
    return this.#view.getUint16(this.#skip(2));
  }

  #uint32(): number {
    return this.#view.getUint32(this.#skip(4));
  }

  /** Gives the position of the bytes that it passes. */
  #skip(count: number): number {
    const start = this.#position;
    this.#position += count;
    return this.#position > this.#bytes.length ? malformed() : start;
  }
}

/** The result shares nothing with `bytes`. With `strings`, every binary that is UTF-8 becomes a string. */
export function decode(bytes: Uint8Array, strings = false): Term {
  return new Decoder(bytes, strings).decode();
}
