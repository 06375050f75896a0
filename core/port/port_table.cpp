#include "core/port/port_table.hpp"

#include "core/support/heap_sort.hpp"

namespace clause {
namespace {

constexpr std::size_t kLimit = 65536;

struct Entry {
    Word key = 0;
    Port *port = nullptr;
};

struct alignas(kThreadSpacing) Shard {
    Mutex mutex;
    WordTable<Entry> entries;
};

constexpr std::size_t kShards = kHasThreads ? 16 : 1;
[[clang::no_destroy]] Shard shards[kShards];
Atomic<std::size_t> port_count;
Atomic<Word> numbers_used;

Shard &shard_of(PortId id) { return shards[id.number() % kShards]; }

}  // namespace

std::size_t PortTable::limit() { return kLimit; }
std::size_t PortTable::count() { return port_count.load(); }

bool PortTable::add(Port &port) {
    if (port_count.add(1) > limit()) {
        port_count.subtract(1);
        return false;
    }
    port.id_ = PortId::from_number(numbers_used.add(1) - 1);
    port.retain();
    Shard &shard = shard_of(port.id());
    const Lock lock(shard.mutex);
    shard.entries.find_or_add(port.id().word()).port = &port;
    return true;
}

void PortTable::remove(Port &port) {
    {
        Shard &shard = shard_of(port.id());
        const Lock lock(shard.mutex);
        shard.entries.erase(*shard.entries.find(port.id().word()));
    }
    port_count.subtract(1);
    port.release();
}

Counted<Port> find_port(Term id) {
    if (!id.is_local_port()) return {};
    Shard &shard = shard_of(PortId(id));
    const Lock lock(shard.mutex);
    const Entry *entry = shard.entries.find(id.word());
    return Counted(entry == nullptr ? nullptr : entry->port);
}

std::vector<Counted<Port>> all_ports() {
    std::vector<Counted<Port>> ports;
    for (Shard &shard : shards) {
        const Lock lock(shard.mutex);
        shard.entries.for_each([&ports](const Entry &entry) { ports.emplace_back(entry.port); });
    }
    heap_sort(ports, {}, [](const Counted<Port> &port) { return port->id().number(); });
    return ports;
}

}  // namespace clause
