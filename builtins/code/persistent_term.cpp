// Persistent terms. Each value lies in a literal area of its own, so `get` neither copies nor locks.
// Keys are only ever copied out, and an immediate needs no area: changing one disturbs no process.
#include <vector>

#include "core/builtin/portions.hpp"
#include "core/code/literal_release.hpp"
#include "core/map/map.hpp"
#include "core/memory/copy.hpp"
#include "core/memory/literal_area.hpp"
#include "core/process/process.hpp"
#include "core/support/published_table.hpp"
#include "core/term/hash.hpp"
#include "core/term/pausable_compare.hpp"

namespace clause {
namespace {

/// With its key and bookkeeping, roughly.
constexpr std::uint64_t kEntryBytes = 256;

/// An erased entry stays in the table, with none for its value, until the table is rebuilt.
struct Entry {
    explicit Entry(Term name) : key(name) {}

    Term value() const { return Term::from_word(word.load()); }

    const StoredTerm key;
    Atomic<Word> word{Term::kNoneWord};
    std::shared_ptr<const LiteralArea> area;
};

struct Store {
    PublishedTable<Entry> table;
    std::vector<std::shared_ptr<Entry>> entries;
    std::size_t live = 0;

    CLAUSE_INLINE Entry *find(Term key) const {
        return table.find(internal_hash(key),
                          [key](const Entry &entry) { return exactly_equal(entry.key.get(), key); });
    }
    Entry &add(std::shared_ptr<Entry> entry) {
        table.add(internal_hash(entry->key.get()), *entry);
        return *entries.emplace_back(std::move(entry));
    }
    /// `area` holds `value`, unless that is an immediate or none.
    void set(Entry &entry, Term value, std::shared_ptr<const LiteralArea> area) {
        live += std::size_t(entry.value().is_none()) - std::size_t(value.is_none());
        entry.word.exchange(value.word());
        entry.area.swap(area);
        if (area != nullptr) release_later(area, area.get(), kEntryBytes);
    }
};

/// Held for all but look-ups.
Mutex mutex;
Atomic<Store *> store{new Store};

void drop_erased_entries() {
    constexpr std::size_t kTolerated = 32;
    Store *old = store.load();
    if (old->entries.size() <= 2 * old->live + kTolerated) return;
    auto *rebuilt = new Store;
    for (const std::shared_ptr<Entry> &entry : old->entries) {
        if (!entry->value().is_none()) rebuilt->add(entry);
    }
    rebuilt->live = old->live;
    store.store(rebuilt);
    release_later(std::shared_ptr<Store>(old), nullptr, old->entries.size() * kEntryBytes);
}

CLAUSE_INLINE Term look_up(Term key) {
    const Entry *entry = store.load()->find(key);
    return entry != nullptr ? entry->value() : Term::none();
}

Result get(Term key) {
    const Term value = look_up(key);
    return value.is_none() ? badarg() : value;
}

Term get_or(Term key, Term fallback) {
    const Term value = look_up(key);
    return value.is_none() ? fallback : value;
}

Result get_all(Heap &heap) {
    const Lock lock(mutex);
    charge_reductions(store.load()->entries.size());
    ListBuilder pairs(heap);
    for (const std::shared_ptr<Entry> &entry : store.load()->entries) {
        if (!entry->value().is_none()) pairs.add(heap.tuple(TRY(entry->key.copy_to(heap)), entry->value()));
    }
    return pairs.finish();
}

/// `area` holds `value`, unless that is an immediate. Another process may have put the key since this one
/// looked.
Result publish(Term key, Term value, std::shared_ptr<const LiteralArea> area, bool replaces) {
    const Lock lock(mutex);
    Store &current = *store.load();
    Entry *entry = current.find(key);
    if (!replaces && entry != nullptr && !entry->value().is_none())
        return exactly_equal(entry->value(), value) ? "ok"_atom : badarg();
    if (entry == nullptr) {
        auto created = std::make_shared<Entry>(key);
        if (created->key.get().is_none()) return out_of_memory();
        entry = &current.add(std::move(created));
    }
    current.set(*entry, value, std::move(area));
    return "ok"_atom;
}

struct Copying final : TrapState {
    explicit Copying(Term value) : copy(value) {}
    void trace_roots(Collector &collector) override { copy.trace_roots(collector); }

    LongCopy copy;
    std::shared_ptr<const LiteralArea> area;
};

Result go_on_copying(Context &context, Term key, bool replaces) {
    auto &state = context.trap_state<Copying>();
    const auto run = [&](bool (LongCopy::*step)(std::int64_t &)) {
        return run_portion([&](std::int64_t &units) { return (state.copy.*step)(units); });
    };
    if (state.area == nullptr && run(&LongCopy::measure)) {
        const LiteralArea *created = LiteralArea::create(state.copy);
        if (created == nullptr) return out_of_memory();
        state.area.reset(created);
    }
    if (state.area == nullptr || !run(&LongCopy::fill))
        return trap<go_on_copying>(context, key, Term::boolean(replaces));
    const std::shared_ptr<const LiteralArea> area = std::move(state.area);
    context.set_trap_state(nullptr);
    return publish(key, area->term(), area, replaces);
}

/// `old` is the value that the key had, or none.
Result put_unless_equal(Context &context, Term key, Term value, Term old, bool replaces) {
    const int difference =
        old.is_pointer() && value.is_pointer() ? try_exact_equality(old, value) : int(old != value);
    if (difference == kUndecided)
        return trap<put_unless_equal>(context, key, value, old, Term::boolean(replaces));
    if (difference == 0) return "ok"_atom;
    if (!replaces && !old.is_none()) return badarg();
    if (value.is_immediate()) return publish(key, value, nullptr, replaces);
    context.set_trap_state(new Copying(value));
    return go_on_copying(context, key, replaces);
}

template <bool kReplaces>
Result put(Process &process, Term key, Term value) {
    // Replacing or erasing a value is far quicker than freeing it.
    if (must_await_releases(process.pid())) return park<put<kReplaces>>(process, key, value);
    return put_unless_equal(process, key, value, look_up(key), kReplaces);
}

bool erase(Term key) {
    const Lock lock(mutex);
    Entry *entry = store.load()->find(key);
    if (entry == nullptr || entry->value().is_none()) return false;
    store.load()->set(*entry, Term::none(), nullptr);
    drop_erased_entries();
    return true;
}

/// For init:restart/0.
Term erase_all() {
    const Lock lock(mutex);
    for (const std::shared_ptr<Entry> &entry : store.load()->entries)
        store.load()->set(*entry, Term::none(), nullptr);
    drop_erased_entries();
    return Term::boolean(true);
}

Term info(Heap &heap) {
    const Lock lock(mutex);
    std::uint64_t bytes = 0;
    for (const std::shared_ptr<Entry> &entry : store.load()->entries) {
        if (entry->value().is_none()) continue;
        bytes += sizeof(Entry) + copy_size(entry->key.get(), Literals::copy).value_or(0) * sizeof(Word);
        if (entry->area != nullptr) bytes += entry->area->block().size_bytes();
    }
    const Term pairs[] = {"count"_atom, heap.make_unsigned(store.load()->live), "memory"_atom,
                          heap.make_unsigned(bytes)};
    return make_map(heap, pairs);
}

}  // namespace

BuiltinTable persistent_term_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<get>("persistent_term", "get"),
        bif<get_or>("persistent_term", "get"),
        bif<get_all>("persistent_term", "get"),
        bif<put<true>>("persistent_term", "put"),
        bif<put<false>>("persistent_term", "put_new"),
        bif<erase>("persistent_term", "erase"),
        bif<info>("persistent_term", "info"),
        bif<erase_all>("erts_internal", "erase_persistent_terms"),
    };
    return entries;
}

}  // namespace clause
