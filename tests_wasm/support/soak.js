// The loads of soak.test.js that embed an instance. They run in Node or in a page, so each must stand alone.
// `resident` collects JavaScript's garbage, and gives the bytes that the process has in memory.

/** Gives a sample after each stretch of fixtures/soak.erl. */
export async function soakInstance({ Clause }, resident, { beam, stretches, rounds, milliseconds }) {
  let table;
  let units = [];
  let unitsMade = 0;
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, [module, imports]) {
      const instance = new Instance(module, imports);
      if (!imports.slot) return instance;
      table = imports.env.table;
      units.push(new WeakRef(instance));
      unitsMade++;
      return instance;
    },
  });
  const vm = await Clause.start();
  await vm.load(Uint8Array.from(beam));
  const samples = [];
  while (samples.length < stretches) {
    const [done, counted] = await vm.call("soak", "stretch", [rounds, milliseconds]);
    const bytes = await resident();
    units = units.filter((unit) => unit.deref());
    samples.push({ done, counted, resident: bytes, slots: table.length, units: units.length, unitsMade });
  }
  await vm.dispose();
  return samples;
}

/** Gives a sample after each stretch of `rounds` instances. */
export async function cycleInstances({ Clause }, resident, { stretches, rounds }) {
  let memories = [];
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const instance = await instantiate(...args);
    if (instance.exports.memory) memories.push(new WeakRef(instance.exports.memory));
    return instance;
  };
  const cycle = async () => {
    const vm = await Clause.start();
    await vm.call("lists", "seq", [1, 10_000]);
    await vm.dispose();
  };
  const samples = [];
  while (samples.length < stretches) {
    for (let round = 0; round < rounds; round++) await cycle();
    const made = memories.length;
    const bytes = await resident();
    memories = memories.filter((memory) => memory.deref());
    samples.push({ done: rounds, resident: bytes, made, memories: memories.length });
  }
  return samples;
}
