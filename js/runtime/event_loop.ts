// Drives the scheduler's step from the event loop. At most one task or one timer is ever pending.

/** Longer delays overflow. Sleeping on a timer even with no deadline also keeps Node from exiting. */
const LONGEST_DELAY = 2 ** 31 - 1;

export class EventLoopDriver {
  readonly #step: () => number;
  readonly #defer: (task: () => void) => void;
  #state: "asleep" | "scheduled" | "stopped" = "asleep";
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `step` gives the milliseconds until there is more to do. */
  constructor(step: () => number, defer: (task: () => void) => void) {
    this.#step = step;
    this.#defer = defer;
  }

  // Even a timer only schedules the step: browsers delay timers that are set from within timers.
  readonly wake = (): void => {
    if (this.#state !== "asleep") return;
    clearTimeout(this.#timer);
    this.#state = "scheduled";
    this.#defer(this.#run);
  };

  stop(): void {
    clearTimeout(this.#timer);
    this.#state = "stopped";
  }

  get stopped(): boolean {
    return this.#state === "stopped";
  }

  readonly #run = (): void => {
    if (this.#state !== "scheduled") return;
    const delay = this.#step();
    if (this.stopped) return;
    if (delay <= 0) {
      this.#defer(this.#run);
    } else {
      this.#state = "asleep";
      this.#timer = setTimeout(this.wake, Math.min(Math.ceil(delay), LONGEST_DELAY));
    }
  };
}
