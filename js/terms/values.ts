// The JavaScript forms of Erlang's terms. docs/javascript.md has the table.
import { InternTable } from "./interning.js";

/** What comes from Erlang. Sent back, it is the same term again. */
export type Term =
  | number
  | bigint
  | boolean
  | null
  | undefined
  | string
  | Uint8Array
  | Atom
  | Float
  | Tuple
  | Term[]
  | ImproperList
  | Map<Term, Term>
  | Bitstring
  | NativeRecord
  | Pid
  | Port
  | Reference
  | Fun;

/** What can go to Erlang: a term, or arrays, Maps and plain objects of such values. */
export type Value = Term | object;

const atoms = new InternTable<Atom>();

/** There is one object for each name, so `===` compares atoms. */
export class Atom {
  private constructor(readonly name: string) {}

  static named(name: string): Atom {
    return atoms.find(name) ?? atoms.add(name, new Atom(name));
  }

  toString(): string {
    return this.name;
  }
}

/** A float that as a plain number would be taken for an integer, such as 2.0. */
export class Float {
  constructor(readonly value: number) {}

  valueOf(): number {
    return this.value;
  }

  toString(): string {
    return Object.is(this.value, -0) ? "-0.0" : String(this.value).replace(/^-?\d+$/, "$&.0");
  }
}

/** It can be taken apart as an array can: `const [tag, value] = result`. */
export class Tuple<Elements extends readonly Value[] = readonly Term[]> {
  constructor(readonly elements: Elements) {}

  [Symbol.iterator](): Iterator<Elements[number]> {
    return this.elements[Symbol.iterator]();
  }
}

/** `[1, 2 | tail]`, where the tail is no list. */
export class ImproperList<Element extends Value = Term> {
  constructor(
    readonly elements: readonly Element[],
    readonly tail: Element,
  ) {}
}

/** Bits that do not fill whole bytes. They start at the top of the first byte. */
export class Bitstring {
  constructor(
    readonly bytes: Uint8Array,
    readonly bitLength: number,
  ) {
    if (bytes.length !== Math.ceil(bitLength / 8))
      throw new RangeError(`${bitLength} bits do not take ${bytes.length} bytes`);
  }
}

/** A native record. The fields are in the order of their declaration. */
export class NativeRecord<Field extends Value = Term> {
  constructor(
    readonly module: string,
    readonly name: string,
    readonly fields: ReadonlyMap<string, Field>,
    readonly exported: boolean,
  ) {}
}

/** A term that only Erlang can make or use. It means something only to the instance that it came from. */
export abstract class Opaque {
  abstract readonly type: string;

  constructor(
    /** As Erlang prints it. */
    readonly text: string,
    /** In the external term format, without the version. */
    readonly encoded: Uint8Array,
  ) {}

  toString(): string {
    return this.text;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.text;
  }
}

/** There is one object for each pid, so `===` compares them. So it is with ports and references. */
export class Pid extends Opaque {
  readonly type = "pid";
}

export class Port extends Opaque {
  readonly type = "port";
}

export class Reference extends Opaque {
  readonly type = "reference";
}

export class Fun extends Opaque {
  readonly type = "fun";
}

export const atom = (name: string): Atom => Atom.named(name);

export const float = (value: number): Float => new Float(value);

export const tuple = <Elements extends Value[]>(...elements: Elements): Tuple<Elements> =>
  new Tuple(elements);

/** An Erlang string: the list of the code points. */
export const charlist = (string: string): number[] =>
  Array.from(string, (character) => character.codePointAt(0) ?? 0);

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** The text of a UTF-8 binary, an Erlang string, a deep list of those, or an atom. */
export function text(term: Value): string {
  if (typeof term === "boolean" || term === null || term === undefined) return String(term);
  let result = "";
  for (const pending: Value[] = [term]; pending.length > 0;) {
    const part = pending.pop();
    if (typeof part === "number") result += String.fromCodePoint(part);
    else if (typeof part === "string" || part instanceof Atom) result += part.toString();
    else if (part instanceof Uint8Array) result += utf8.decode(part);
    else if (part instanceof ImproperList) pending.push(part.tail, part.elements);
    else if (Array.isArray(part)) for (const element of part.toReversed()) pending.push(element as Value);
    else throw new TypeError("The term is not text");
  }
  return result;
}
