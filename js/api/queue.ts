interface Cell<T> {
  value: T;
  next?: Cell<T>;
}

/** Values that wait for their readers, or readers that wait for values. */
export class Queue<T> implements AsyncIterable<T> {
  #first: Cell<T> | undefined;
  #last: Cell<T> | undefined;
  readonly #readers = new Set<(result: IteratorResult<T>) => void>();
  #hasEnded = false;

  put(value: T): void {
    if (this.#hasEnded) return;
    const [reader] = this.#readers;
    if (reader) return reader({ value });
    const cell = { value };
    if (this.#first && this.#last) this.#last.next = cell;
    else this.#first = cell;
    this.#last = cell;
  }

  /** What has been put can still be taken. */
  end(): void {
    this.#hasEnded = true;
    for (const reader of this.#readers) reader({ done: true, value: undefined });
  }

  /** A reader that gives up is told of an end, and takes nothing. */
  take(signal?: AbortSignal): Promise<IteratorResult<T>> {
    const first = this.#first;
    if (signal?.aborted || (!first && this.#hasEnded))
      return Promise.resolve({ done: true, value: undefined });
    if (first) {
      this.#first = first.next;
      return Promise.resolve({ value: first.value });
    }
    return new Promise((resolve) => {
      const giveUp = () => reader({ done: true, value: undefined });
      const reader = (result: IteratorResult<T>) => {
        this.#readers.delete(reader);
        signal?.removeEventListener("abort", giveUp);
        resolve(result);
      };
      this.#readers.add(reader);
      signal?.addEventListener("abort", giveUp);
    });
  }

  [Symbol.asyncIterator](): AsyncIterator<T> {
    const reading = new AbortController();
    return {
      next: () => this.take(reading.signal),
      return() {
        reading.abort();
        return this.next();
      },
    };
  }
}
