// lists:sort/1 and its kin. Each key gets a rank, one word that orders it as far as a word can. Long lists
// are sorted by the digits of their ranks, and terms are compared only where ranks tie.
#include <algorithm>

#include "builtins/accelerators/accelerator.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/compare.hpp"

namespace clause::accelerators {
namespace {

constexpr std::size_t kFewestRanked = 8;
constexpr std::size_t kMostInserted = 12;
constexpr std::size_t kFewestForDigits = 128;
/// Comparing terms is slower than a pass over cells, so fewer of them may tie.
constexpr std::size_t kMostTied = kMostCells / 8;
constexpr Word kSignBit = Word{1} << 63;

struct Item {
    Word rank;
    Term element;
};

/// Ranks can be compared only among keys of one shape.
struct Ranked {
    enum Leaf : std::uint8_t { unranked, integer, float_, atom, bytes, string };
    static constexpr unsigned kArityBits = 8;

    Word rank = 0;
    Word shape = unranked;  ///< A Leaf, below the arities of the tuples that start with it.
};

Ranked rank_of_string(Term list) {
    Word rank = 0;
    for (int shift = 56; shift >= 0 && !list.is_nil(); shift -= 8, list = list.tail()) {
        if (!list.is_cons() || !list.head().is_small() || list.head().small_value() < 0) return {};
        const Word digit = std::min<Word>(list.head().small_value() + 1, UINT8_MAX);
        rank |= digit << shift;
        if (digit == UINT8_MAX) break;
    }
    return {rank, Ranked::string};
}

Ranked rank_of_leaf(Term key) {
    if (key.is_small()) return {Word(key.small_value()) ^ kSignBit, Ranked::integer};
    if (key.is_atom()) return {Atom(key).entry().order_prefix, Ranked::atom};
    if (key.is_list()) return rank_of_string(key);
    if (key.is_float()) {
        // Adding zero makes -0.0 tie with 0.0.
        const auto bits = std::bit_cast<Word>(key.float_value() + 0.0);
        return {bits >= kSignBit ? ~bits : bits | kSignBit, Ranked::float_};
    }
    if (!is_binary(key) || Bitstring(key).bits().offset != 0) return {};
    const BitSpan bits = Bitstring(key).bits();
    Word rank = 0;
    for (unsigned index = 0; index < sizeof(Word); ++index)
        rank = rank << 8 | (index < bits.size / 8 ? bits.data[index] : 0);
    return {rank, Ranked::bytes};
}

Ranked rank_of(Term key) {
    Word arities = 0;
    for (unsigned depth = 0; depth < 4 && key.is_tuple(); ++depth, key = Tuple(key)[0]) {
        const std::size_t arity = Tuple(key).arity();
        if (arity == 0 || arity >> Ranked::kArityBits != 0) return {};
        arities = (arities | arity) << Ranked::kArityBits;
    }
    const Ranked leaf = rank_of_leaf(key);
    return {leaf.rank, leaf.shape | arities};
}

/// A stable sort.
class Sorter {
  public:
    /// `position` is that of the key in each tuple, or 0 for the whole element.
    explicit Sorter(std::size_t position) : position_(position) {}

    Result sort(Heap &heap, Term list, bool is_unique) {
        if (!load(list)) return decline();
        const std::size_t count = items_.size();
        // The cells of the result serve as working space until they are filled.
        auto *spare = reinterpret_cast<Item *>(heap.try_allocate(2 * count));
        if (spare == nullptr) return out_of_memory();
        if (!arrange(items_.data(), spare, count)) return decline();
        auto *cell = reinterpret_cast<Term *>(spare);
        const Term sorted = Term::cons_at(cell);
        for (std::size_t index = 0; index < count; ++index) {
            const Item &item = items_[index];
            if (index > 0 && (is_unique || position_ == 0) && order(items_[index - 1], item) == 0) {
                // Which of 1 and 1.0 comes first, or stays, follows from the steps of OTP's sort.
                if (position_ == 0 && !exactly_equal(items_[index - 1].element, item.element))
                    return decline();
                if (is_unique) continue;
            }
            cell[0] = item.element;
            cell[1] = Term::cons_at(cell + 2);
            cell += 2;
        }
        cell[-1] = Term::nil();
        return sorted;
    }

  private:
    Term key(Term element) const { return position_ == 0 ? element : Tuple(element)[position_ - 1]; }

    bool load(Term list) {
        Word shape = 0;
        bool is_ranked = true;
        for (; list.is_cons() && items_.size() < kMostCells; list = list.tail()) {
            const Term element = list.head();
            if (position_ != 0 && (!element.is_tuple() || Tuple(element).arity() < position_)) return false;
            const Ranked ranked = rank_of(key(element));
            if (items_.empty()) shape = ranked.shape;
            is_ranked = is_ranked && ranked.shape == shape && std::uint8_t(shape) != Ranked::unranked;
            items_.push({ranked.rank, element});
        }
        for (std::size_t index = 0; !is_ranked && index < items_.size(); ++index) items_[index].rank = 0;
        ranks_decide_ = is_ranked && (shape == Ranked::integer || shape == Ranked::float_);
        charge_work(items_.size() * std::bit_width(items_.size()));
        return list.is_nil();
    }

    CLAUSE_INLINE int order(const Item &a, const Item &b) const {
        if (a.rank != b.rank) return a.rank < b.rank ? -1 : 1;
        return ranks_decide_ ? 0 : compare(key(a.element), key(b.element));
    }

    /// False if it would take too long.
    bool arrange(Item *items, Item *spare, std::size_t count) const {
        if (count < kFewestForDigits) {
            merge_sort(items, spare, count);
            return true;
        }
        Item *const end = items + count;
        if (!std::is_sorted(items, end, [](const Item &a, const Item &b) { return a.rank < b.rank; }))
            sort_by_digits(items, spare, count);
        for (Item *first = items; !ranks_decide_ && first != end;) {
            Item *const last =
                std::find_if(first, end, [&](const Item &item) { return item.rank != first->rank; });
            if (std::size_t(last - first) > kMostTied) return false;
            merge_sort(first, spare, last - first);
            first = last;
        }
        return true;
    }

    static void sort_by_digits(Item *items, Item *spare, std::size_t count) {
        Word least = UINT64_MAX;
        for (const Item &item : std::span(items, count)) least = std::min(least, item.rank);
        Word varying = 0;
        for (const Item &item : std::span(items, count)) varying |= item.rank - least;
        Item *from = items;
        for (unsigned shift = 0; shift < 64; shift += 8) {
            if (std::uint8_t(varying >> shift) == 0) continue;
            const auto digit = [=](const Item &item) { return std::uint8_t((item.rank - least) >> shift); };
            std::uint32_t places[UINT8_MAX + 1] = {};
            for (const Item &item : std::span(from, count)) ++places[digit(item)];
            std::uint32_t total = 0;
            for (std::uint32_t &place : places) total += std::exchange(place, total);
            for (const Item &item : std::span(from, count)) spare[places[digit(item)]++] = item;
            std::swap(from, spare);
        }
        if (from != items) std::copy_n(from, count, items);
    }

    // NOLINTNEXTLINE(misc-no-recursion): each level halves the count.
    void merge_sort(Item *items, Item *spare, std::size_t count) const {
        if (count <= kMostInserted) return insertion_sort(items, count);
        const std::size_t half = count / 2;
        const Item *const end = items + count;
        Item *right = items + half;
        merge_sort(items, spare, half);
        merge_sort(right, spare, count - half);
        if (order(right[-1], *right) <= 0) return;
        const Item *left = spare;
        const Item *const left_end = std::copy_n(items, half, spare);
        while (left != left_end && right != end) {
            const bool takes_right = order(*left, *right) > 0;
            *items++ = *(takes_right ? right : left);
            right += int(takes_right);
            left += int(!takes_right);
        }
        std::copy(left, left_end, items);
    }

    void insertion_sort(Item *items, std::size_t count) const {
        for (std::size_t next = 1; next < count; ++next) {
            const Item item = items[next];
            Item *place = items + next;
            for (; place != items && order(place[-1], item) > 0; --place) *place = place[-1];
            *place = item;
        }
    }

    WorkStack<Item, kFewestForDigits> items_;
    std::size_t position_;
    bool ranks_decide_ = false;
};

/// Apart, so that declining a short list sets up no frame.
[[gnu::noinline]] Result sort_ranked(Heap &heap, Term list, std::size_t position, bool is_unique) {
    return Sorter(position).sort(heap, list, is_unique);
}

/// OTP's body is quicker for a few elements.
bool is_worth_ranking(Term list) {
    for (std::size_t count = 0; count < kFewestRanked; ++count, list = list.tail()) {
        if (!list.is_cons()) return false;
    }
    return true;
}

bool is_strictly_ascending(Term list) {
    std::size_t count = 0;
    for (; list.tail().is_cons() && count < kMostCells && compare(list.head(), list.tail().head()) < 0;
         ++count)
        list = list.tail();
    charge_work(count);
    return list.tail().is_nil();
}

template <bool kIsUnique>
Result sort(Heap &heap, Term list) {
    if (!is_worth_ranking(list)) return decline();
    return is_strictly_ascending(list) ? list : sort_ranked(heap, list, 0, kIsUnique);
}

template <bool kIsUnique>
Result sort_by_key(Heap &heap, std::int64_t position, Term list) {
    if (position < 1 || position > std::int64_t{Tuple::kMaxArity} || !is_worth_ranking(list))
        return decline();
    return sort_ranked(heap, list, position, kIsUnique);
}

}  // namespace

BuiltinTable sorting_table() {
    static constexpr BuiltinEntry kEntries[] = {
        accelerator<sort<false>>("sort"),
        accelerator<sort<true>>("usort"),
        accelerator<sort_by_key<false>>("keysort"),
        accelerator<sort_by_key<true>>("ukeysort"),
    };
    return kEntries;
}

}  // namespace clause::accelerators
