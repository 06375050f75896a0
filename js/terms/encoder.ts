// From JavaScript values to the external term format. It does not recurse, so any depth will do.
import { Tag } from "./tags.js";
import { Atom, Bitstring, Float, ImproperList, NativeRecord, Opaque, Tuple, type Value } from "./values.js";

const SCRATCH_BYTES = 1 << 14;
/** Below this, a loop copies ASCII sooner than TextEncoder is called. */
const SHORT_TEXT = 32;
const LONGEST_ATOM = 255;
const FIRST_DEPTH_CHECKED = 1024;
const utf8 = new TextEncoder();

/** The parts of `owner` that are yet to be written. */
interface Frame {
  owner: object;
  parts: readonly unknown[];
  next: number;
  endsInNil: boolean;
}

/** Jest and iframes have classes of their own, which `instanceof` would miss. */
const classOf = (value: object) => Object.prototype.toString.call(value).slice("[object ".length, -1);

function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function refuse(what: string, advice: string): never {
  throw new TypeError(`${what} has no Erlang form; ${advice}`);
}

class Encoder {
  #bytes: Uint8Array<ArrayBuffer>;
  #view: DataView;
  #size = 0;
  readonly #frames: Frame[] = [];
  #depthToCheck = FIRST_DEPTH_CHECKED;

  constructor() {
    this.#bytes = new Uint8Array(SCRATCH_BYTES);
    this.#view = new DataView(this.#bytes.buffer);
  }

  get isReusable(): boolean {
    return this.#bytes.length === SCRATCH_BYTES;
  }

  encode(value: Value): Uint8Array<ArrayBuffer> {
    this.#size = 0;
    this.#byte(Tag.version);
    this.#write(value);
    const frames = this.#frames;
    for (let frame; (frame = frames.at(-1));) {
      const { parts } = frame;
      const depth = frames.length;
      while (frame.next < parts.length && frames.length === depth) this.#write(parts[frame.next++]);
      if (frames.length > depth) continue;
      if (frame.endsInNil) this.#byte(Tag.nil);
      frames.pop();
    }
    return this.isReusable ? this.#bytes.slice(0, this.#size) : this.#bytes.subarray(0, this.#size);
  }

  #write(value: unknown): void {
    switch (typeof value) {
      case "number":
        if ((value | 0) === value) return this.#integer(value);
        return Number.isSafeInteger(value) ? this.#bignum(BigInt(value)) : this.#float(value);
      case "string":
        return this.#string(value);
      case "bigint":
        return this.#bignum(value);
      case "boolean":
      case "undefined":
        return this.#atom(String(value));
      case "object":
        return value === null ? this.#atom("null") : this.#object(value);
      case "function":
        return refuse("A function", "register it, and call it with js:call/2");
      case "symbol":
        return refuse("A symbol", "use atom(name)");
    }
  }

  #object(value: object): void {
    if (Array.isArray(value)) {
      if (value.length === 0) return this.#byte(Tag.nil);
      this.#counted(Tag.list, value.length);
      this.#open(value, value, true);
    } else if (value instanceof Atom) {
      this.#atom(value.name);
    } else if (value instanceof Tuple) {
      const { elements } = value as Tuple;
      this.#counted(Tag.tuple, elements.length);
      this.#open(value, elements);
    } else if (value instanceof Float) {
      this.#float(value.value);
    } else if (value instanceof Opaque) {
      this.#append(value.encoded);
    } else if (value instanceof ImproperList) {
      const { elements, tail } = value as ImproperList;
      if (elements.length > 0) this.#counted(Tag.list, elements.length);
      this.#open(value, [...elements, tail]);
    } else if (value instanceof Bitstring) {
      if (value.bitLength % 8 === 0) return this.#binary(value.bytes);
      this.#counted(Tag.bitstring, value.bytes.length);
      this.#byte(value.bitLength % 8);
      this.#append(value.bytes);
    } else if (value instanceof NativeRecord) {
      this.#record(value as NativeRecord);
    } else if (ArrayBuffer.isView(value)) {
      this.#binary(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    } else {
      this.#collection(value);
    }
  }

  #collection(value: object): void {
    const parts: unknown[] = [];
    if (isPlain(value)) {
      for (const key of Object.keys(value)) parts.push(key, (value as Record<string, unknown>)[key]);
    } else if (classOf(value) === "Map") {
      (value as Map<unknown, unknown>).forEach((element, key) => parts.push(key, element));
    } else if (classOf(value) === "ArrayBuffer") {
      return this.#binary(new Uint8Array(value as ArrayBuffer));
    } else {
      refuse(`An instance of ${value.constructor.name}`, "convert it to an array, a Map or a plain object");
    }
    this.#counted(Tag.map, parts.length / 2);
    this.#open(value, parts);
  }

  #record(record: NativeRecord): void {
    this.#counted(Tag.record, record.fields.size);
    this.#byte(Number(record.exported));
    for (const name of [record.module, record.name, ...record.fields.keys()]) this.#atom(name);
    this.#open(record, [...record.fields.values()]);
  }

  /** A cycle shows as depth, so it is looked for only whenever the depth has doubled. */
  #open(owner: object, parts: readonly unknown[], endsInNil = false): void {
    const depth = this.#frames.push({ owner, parts, next: 0, endsInNil });
    if (depth < this.#depthToCheck) return;
    this.#depthToCheck *= 2;
    if (new Set(this.#frames.map((frame) => frame.owner)).size < depth)
      refuse("A value that contains itself", "break the cycle");
  }

  #integer(value: number): void {
    if (value < 0 || value > 0xff) return this.#counted(Tag.integer, value);
    const at = this.#claim(2);
    this.#bytes[at] = Tag.byte;
    this.#bytes[at + 1] = value;
  }

  /** Hexadecimal text is the one way to the digits that takes linear time. */
  #bignum(value: bigint): void {
    const digits = (value < 0n ? -value : value).toString(16);
    this.#counted(Tag.bignum, Math.ceil(digits.length / 2));
    this.#byte(Number(value < 0n));
    for (let end = digits.length; end > 0; end -= 2) this.#byte(parseInt(digits.substring(end - 2, end), 16));
  }

  #float(value: number): void {
    if (!Number.isFinite(value)) refuse(String(value), "Erlang's floats are finite");
    const at = this.#claim(9);
    this.#bytes[at] = Tag.float;
    this.#view.setFloat64(at + 1, value);
  }

  #atom(name: string): void {
    if (name.length > LONGEST_ATOM && Array.from(name).length > LONGEST_ATOM)
      refuse(`An atom of more than ${LONGEST_ATOM} characters`, "use a string");
    const at = this.#claim(3);
    this.#bytes[at] = Tag.atom;
    const size = this.#text(name);
    this.#view.setUint16(at + 1, size);
  }

  #string(value: string): void {
    const at = this.#claim(5);
    this.#bytes[at] = Tag.binary;
    const size = this.#text(value);
    this.#view.setUint32(at + 1, size);
  }

  /** Gives the number of bytes. */
  #text(value: string): number {
    const start = this.#claim(3 * value.length);
    const bytes = this.#bytes;
    let size = 0;
    if (value.length < SHORT_TEXT) {
      for (let code; size < value.length && (code = value.charCodeAt(size)) < 0x80; size++)
        bytes[start + size] = code;
    }
    if (size < value.length) size = utf8.encodeInto(value, bytes.subarray(start, this.#size)).written;
    this.#size = start + size;
    return size;
  }

  #binary(bytes: Uint8Array): void {
    this.#counted(Tag.binary, bytes.length);
    this.#append(bytes);
  }

  #counted(tag: number, count: number): void {
    const at = this.#claim(5);
    this.#bytes[at] = tag;
    this.#view.setInt32(at + 1, count);
  }

  #byte(value: number): void {
    const at = this.#claim(1);
    this.#bytes[at] = value;
  }

  #append(bytes: Uint8Array): void {
    const at = this.#claim(bytes.length);
    this.#bytes.set(bytes, at);
  }

  /** Gives the position of `count` more bytes. It may replace the buffer. */
  #claim(count: number): number {
    const at = this.#size;
    this.#size += count;
    if (this.#size > this.#bytes.length) {
      const larger = new Uint8Array(Math.max(this.#size + SCRATCH_BYTES, 2 * this.#bytes.length));
      larger.set(this.#bytes.subarray(0, at));
      this.#bytes = larger;
      this.#view = new DataView(larger.buffer);
    }
    return at;
  }
}

/** Making a buffer takes longer than encoding a small term. */
let idle: Encoder | undefined;

/** The result owns its buffer. Throws a TypeError for a value that has no Erlang form. */
export function encode(value: Value): Uint8Array<ArrayBuffer> {
  const encoder = idle ?? new Encoder();
  idle = undefined;
  const bytes = encoder.encode(value);
  if (encoder.isReusable) idle = encoder;
  return bytes;
}
