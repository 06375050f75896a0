/** Gives one object for each key while anybody holds it, so that `===` and Map keys work on such objects. */
export class InternTable<T extends object> {
  readonly #entries = new Map<string, WeakRef<T>>();
  readonly #registry = new FinalizationRegistry<string>((key) => {
    if (!this.find(key)) this.#entries.delete(key);
  });

  find(key: string): T | undefined {
    return this.#entries.get(key)?.deref();
  }

  add(key: string, value: T): T {
    this.#entries.set(key, new WeakRef(value));
    this.#registry.register(value, key);
    return value;
  }
}
