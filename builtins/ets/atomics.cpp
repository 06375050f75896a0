// Arrays of 64-bit integers that processes share: the modules atomics and counters.
#include <memory>
#include <new>

#include "builtins/ets/families.hpp"
#include "core/builtin/builtin.hpp"
#include "core/map/map.hpp"
#include "core/memory/allocator.hpp"
#include "core/number/arithmetic.hpp"
#include "core/scheduler/crew.hpp"

namespace clause::ets {
namespace {

/// Each module accepts only its own arrays.
enum class Module : std::uint8_t { atomics, counters };

/// The cells follow it in memory. For `counters`, which uses it only with write_concurrency, each scheduler
/// adds to a row of its own; a counter's value is the sum of its column.
template <Module kModule>
class alignas(8) Array final : public ResourceOf<Array<kModule>> {
  public:
    using Cell = Atomic<Word>;

    static Result create(Heap &heap, Term size, bool is_signed) {
        constexpr std::int64_t kMostCells = (SIZE_MAX / 4) / sizeof(Cell) / kMostSchedulers;
        if (size.is_bignum() && !Bignum(size).is_negative()) return system_limit();
        if (!size.is_small() || size.small_value() < 1) return badarg();
        if (size.small_value() > kMostCells) return system_limit();
        void *memory = try_allocate_memory(sizeof(Array) + cells_for(size.small_value()) * sizeof(Cell));
        if (memory == nullptr) return system_limit();
        charge_reductions(cells_for(size.small_value()) / 128);
        return heap.adopt_resource(*new (memory) Array(size.small_value(), is_signed));
    }

    std::size_t size() const { return size_; }
    bool is_signed() const { return is_signed_; }
    /// The running scheduler's. One-based; null if out of range.
    Cell *cell(std::int64_t index) {
        return Word(index - 1) < size_ ? &cell_in(rows() == 1 ? 0 : own_scheduler(), index) : nullptr;
    }
    /// What the other schedulers have added.
    Word rest_of_column(std::int64_t index) {
        Word sum = 0;
        for (unsigned row = 0; rows() != 1 && row < rows(); ++row) {
            if (row != own_scheduler()) sum += cell_in(row, index).load();
        }
        return sum;
    }

    /// Nothing if a cell cannot hold `integer`.
    std::optional<Word> to_bits(Term integer) const {
        if (is_signed_) return to_int64(integer);
        return to_uint64(integer);
    }
    Term to_integer(Heap &heap, Word bits) const {
        return is_signed_ ? heap.make_integer(std::int64_t(bits)) : heap.make_unsigned(bits);
    }

  private:
    Array(std::size_t size, bool is_signed)
        : ResourceOf<Array>(cells_for(size) * sizeof(Cell)), size_(size), is_signed_(is_signed) {
        std::uninitialized_value_construct_n(cells(), cells_for(size));
    }
    void destroy() override {
        this->~Array();
        free_memory(this);
    }
    static unsigned rows() { return kModule == Module::counters ? scheduler_count() : 1; }
    static std::size_t row_length(std::size_t size) {
        return rows() == 1 ? size : size + kThreadSpacing / sizeof(Cell);
    }
    static std::size_t cells_for(std::size_t size) { return rows() * row_length(size); }
    Cell &cell_in(unsigned row, std::int64_t index) { return cells()[row * row_length(size_) + (index - 1)]; }
    Cell *cells() { return reinterpret_cast<Cell *>(this + 1); }

    std::size_t size_;
    bool is_signed_;
};

using Atomics = Array<Module::atomics>;
using Counters = Array<Module::counters>;

/// Sums wrap, so an increment may be any signed or unsigned 64-bit integer.
std::optional<Word> increment_bits(Term integer) {
    if (integer.is_small()) return integer.small_value();
    if (const std::optional<std::int64_t> value = to_int64(integer)) return value;
    return to_uint64(integer);
}

Result atomics_new(Heap &heap, Term size, std::int64_t options) {
    constexpr std::int64_t kSigned = 1;
    return Atomics::create(heap, size, (options & kSigned) != 0);
}

Result counters_new(Heap &heap, Term size) { return Counters::create(heap, size, true); }

template <class Cells>
Result get(Heap &heap, Cells &array, std::int64_t index) {
    const auto *cell = array.cell(index);
    return cell == nullptr ? badarg() : array.to_integer(heap, cell->load() + array.rest_of_column(index));
}

template <class Cells>
Result put(Cells &array, std::int64_t index, Integer value) {
    auto *cell = array.cell(index);
    const std::optional<Word> bits = array.to_bits(value);
    if (cell == nullptr || !bits) return badarg();
    // A plain store could be overtaken by a later read of another cell.
    cell->exchange(*bits - array.rest_of_column(index));
    return "ok"_atom;
}

template <class Cells, bool kGivesSum>
Result add_to(Heap &heap, Cells &array, std::int64_t index, Integer increment) {
    auto *cell = array.cell(index);
    const std::optional<Word> bits = increment_bits(increment);
    if (cell == nullptr || !bits) return badarg();
    const Word sum = cell->add(*bits);
    return kGivesSum ? array.to_integer(heap, sum) : "ok"_atom;
}

Result exchange(Heap &heap, Atomics &array, std::int64_t index, Integer value) {
    auto *cell = array.cell(index);
    const std::optional<Word> bits = array.to_bits(value);
    if (cell == nullptr || !bits) return badarg();
    return array.to_integer(heap, cell->exchange(*bits));
}

Result compare_exchange(Heap &heap, Atomics &array, std::int64_t index, Integer expected, Integer desired) {
    auto *cell = array.cell(index);
    std::optional<Word> found = array.to_bits(expected);
    const std::optional<Word> bits = array.to_bits(desired);
    if (cell == nullptr || !found || !bits) return badarg();
    return cell->compare_exchange(*found, *bits) ? "ok"_atom : array.to_integer(heap, *found);
}

Result atomics_info(Heap &heap, Atomics &array) {
    const Word least = array.is_signed() ? Word{1} << 63 : 0;
    const Term pairs[] = {
        "size"_atom, Term::small(array.size()),     "memory"_atom, Term::small(array.footprint()),
        "min"_atom,  array.to_integer(heap, least), "max"_atom,    array.to_integer(heap, least - 1)};
    return make_map(heap, pairs);
}

Result counters_info(Heap &heap, Counters &array) {
    const Term pairs[] = {"size"_atom, Term::small(array.size()), "memory"_atom,
                          Term::small(array.footprint())};
    return make_map(heap, pairs);
}

}  // namespace

BuiltinTable atomics_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<atomics_new>("erts_internal", "atomics_new"),
        bif<get<Atomics>>("atomics", "get"),
        bif<put<Atomics>>("atomics", "put"),
        bif<add_to<Atomics, false>>("atomics", "add"),
        bif<add_to<Atomics, true>>("atomics", "add_get"),
        bif<exchange>("atomics", "exchange"),
        bif<compare_exchange>("atomics", "compare_exchange"),
        bif<atomics_info>("atomics", "info"),
        bif<counters_new>("erts_internal", "counters_new"),
        bif<get<Counters>>("erts_internal", "counters_get"),
        bif<put<Counters>>("erts_internal", "counters_put"),
        bif<add_to<Counters, false>>("erts_internal", "counters_add"),
        bif<counters_info>("erts_internal", "counters_info"),
    };
    return entries;
}

}  // namespace clause::ets
