// binary:match, matches, split and compile_pattern.
#include <algorithm>

#include "builtins/binary/automaton.hpp"
#include "builtins/binary/families.hpp"
#include "core/bits/portions.hpp"
#include "core/support/byte_search.hpp"
#include "core/support/bytes.hpp"

namespace clause {
namespace {

using Needles = DeepStack<ByteSpan, 8>;

/// A binary or a list of them; neither the list nor a binary may be empty.
bool read_needles(Heap &heap, Term pattern, Needles &needles) {
    const auto add = [&](Term term) {
        const std::optional<Bytes> needle = bytes_of(heap, term);
        return needle && !needle->empty() && needles.push(*needle);
    };
    if (!pattern.is_cons()) return add(pattern);
    for (; pattern.is_cons(); pattern = pattern.tail()) {
        if (!add(pattern.head())) return false;
    }
    return pattern.is_nil();
}

std::size_t longest_of(std::span<const ByteSpan> needles) {
    std::size_t longest = 0;
    for (const ByteSpan needle : needles) longest = std::max(longest, needle.size());
    return longest;
}

std::optional<Part> find_one(ByteSpan text, ByteSpan needle) {
    const std::size_t start = find_bytes(as_text(text), as_text(needle));
    if (start == std::string_view::npos) return std::nullopt;
    return Part{start, needle.size()};
}

/// Tries every needle at every position, which in a short text beats building an automaton.
std::optional<Part> find_any(ByteSpan text, std::span<const ByteSpan> needles) {
    if (needles.size() == 1) return find_one(text, needles[0]);
    for (std::size_t start = 0; start < text.size(); ++start) {
        std::size_t longest = 0;
        for (const ByteSpan needle : needles) {
            if (needle[0] == text[start] && needle.size() > longest && needle.size() <= text.size() - start &&
                std::ranges::equal(needle, text.subspan(start, needle.size()))) {
                longest = needle.size();
            }
        }
        if (longest != 0) return Part{start, longest};
    }
    return std::nullopt;
}

/// Erlang code sees {bm, Reference} for one needle and {ac, Reference} for more.
class CompiledPattern : public ResourceOf<CompiledPattern> {
  public:
    static Result compile(Heap &heap, std::span<const ByteSpan> needles) {
        std::size_t bytes = 0;
        for (const ByteSpan needle : needles) bytes += needle.size();
        auto *pattern = new CompiledPattern(needles, bytes);
        const Term reference = heap.adopt_resource(*pattern);
        if (pattern->automaton_ ? !pattern->automaton_->is_built() : !pattern->needle_) {
            return system_limit();
        }
        return heap.tuple(pattern->tag(), reference);
    }

    static const CompiledPattern *in(Term term) {
        const CompiledPattern *pattern = Tuple::has_arity(term, 2) ? from(Tuple(term)[1]) : nullptr;
        return pattern != nullptr && Tuple(term)[0] == pattern->tag() ? pattern : nullptr;
    }

    std::size_t longest() const { return longest_; }
    std::optional<Part> find(ByteSpan text) const {
        return automaton_ ? automaton_->find(text) : find_one(text, needle_.items());
    }

  private:
    static constexpr std::size_t kUsualRowBytes = 64;

    CompiledPattern(std::span<const ByteSpan> needles, std::size_t bytes)
        : ResourceOf(needles.size() == 1 ? bytes : bytes * kUsualRowBytes), longest_(longest_of(needles)) {
        if (needles.size() > 1) {
            automaton_.emplace(needles);
            return;
        }
        needle_ = ScratchArray<std::uint8_t>(bytes);
        if (needle_) std::ranges::copy(needles[0], needle_.data());
    }

    Atom tag() const { return automaton_ ? "ac"_atom : "bm"_atom; }

    std::size_t longest_;
    ScratchArray<std::uint8_t> needle_;
    std::optional<Automaton> automaton_;
};

Result compile_pattern(Heap &heap, Term pattern) {
    Needles needles;
    if (!read_needles(heap, pattern, needles)) return badarg();
    return CompiledPattern::compile(heap, {needles.data(), needles.size()});
}

enum class Goal : std::uint8_t { match, matches, split };

/// What a search keeps from one portion to the next.
struct Search {
    Goal goal;
    bool global;
    bool trim;
    bool trim_all;
    std::size_t position;     ///< Where the next match may start.
    std::size_t end;          ///< Of the scope.
    std::size_t piece_start;  ///< For split: the end of the latest match.
};

/// As in OTP, the tail of an improper list is ignored.
bool read_options(Search &search, Term options) {
    const std::size_t total = search.end;
    if (!options.is_list()) return false;
    for (; options.is_cons(); options = options.tail()) {
        const Term option = options.head();
        const bool splits = search.goal == Goal::split;
        if (splits && option == "global"_atom) {
            search.global = true;
        } else if (splits && option == "trim"_atom) {
            search.trim = true;
        } else if (splits && option == "trim_all"_atom) {
            search.trim_all = true;
        } else if (Tuple::has_arity(option, 2) && Tuple(option)[0] == "scope"_atom) {
            const std::optional<Part> scope = Part::within(total, Tuple(option)[1]);
            if (!scope) return false;
            search.position = scope->start;
            search.end = scope->end();
        } else {
            return false;
        }
    }
    return true;
}

Result prepend_earlier(Context &context, Bytes frozen, Bitstring subject, Term earlier, Term list);

/// The result is built from its end. `earlier` has the parts that each former portion found, latest first.
Result prepend_parts(Context &context, const Search &search, Bitstring subject, std::span<const Part> parts,
                     Term earlier, Term list) {
    Heap &heap = context.heap;
    for (std::size_t index = parts.size(); index-- > 0;) {
        const Part part = parts[index];
        if (part.size == 0 && (search.trim_all || (search.trim && list.is_nil()))) continue;
        list =
            heap.cons(search.goal == Goal::split ? part.cut_from(heap, subject) : part.as_pair(heap), list);
    }
    charge_reductions(parts.size() / 8);
    if (earlier.is_nil()) return list;
    return trap<prepend_earlier>(context, TRY(freeze(heap, search)), subject, earlier, list);
}

Result prepend_earlier(Context &context, Bytes frozen, Bitstring subject, Term earlier, Term list) {
    const BitSpan bits = Bitstring(earlier.head()).bits();
    const std::span parts(reinterpret_cast<const Part *>(bits.data), bits.size / 8 / sizeof(Part));
    return prepend_parts(context, thaw<Search>(frozen), subject, parts, earlier.tail(), list);
}

Result resume_search(Context &context, Bytes frozen, Bytes subject, Term pattern, Term earlier);

Result run_search(Context &context, Search search, Bytes subject, Term pattern, Term earlier) {
    constexpr std::size_t kBytesPerUnit = 8;
    constexpr std::int64_t kUnitsPerMatch = 4;
    constexpr std::uint64_t kMostDirectTries = 2048;
    Heap &heap = context.heap;

    Needles storage;
    const CompiledPattern *compiled = CompiledPattern::in(pattern);
    if (compiled == nullptr && !read_needles(heap, pattern, storage)) return badarg();
    const std::span<const ByteSpan> needles(storage.data(), storage.size());
    if (needles.size() > 1 &&
        std::uint64_t{needles.size()} * (search.end - search.position) > kMostDirectTries) {
        pattern = TRY(CompiledPattern::compile(heap, needles));
        compiled = CompiledPattern::in(pattern);
    }
    const std::size_t longest = compiled != nullptr ? compiled->longest() : longest_of(needles);

    WorkStack<Part> parts;
    WorkBudget budget;
    while (search.position < search.end) {
        if (budget.left() <= 0) {
            const ByteSpan found(reinterpret_cast<const std::uint8_t *>(parts.data()),
                                 parts.size() * sizeof(Part));
            if (!found.empty()) earlier = heap.cons(TRY(make_binary(heap, found)), earlier);
            return trap<resume_search>(context, TRY(freeze(heap, search)), subject.term, pattern, earlier);
        }
        // Only a match that starts in the window counts, for the text beyond it may cut a longer one short.
        const std::size_t left = search.end - search.position;
        const std::size_t window =
            std::min(left, std::max<std::size_t>(budget.left() * kBytesPerUnit, longest));
        const ByteSpan text = subject.subspan(search.position, window + std::min(left - window, longest));
        const std::optional<Part> found =
            compiled != nullptr ? compiled->find(text) : find_any(text, needles);
        if (!found || found->start >= window) {
            search.position += window;
            budget.spend(1 + std::int64_t(window / kBytesPerUnit));
            continue;
        }
        budget.spend(kUnitsPerMatch + std::int64_t(found->end() / kBytesPerUnit));
        const Part match{search.position + found->start, found->size};
        if (search.goal == Goal::match) return match.as_pair(heap);
        parts.push(search.goal == Goal::split ? Part{search.piece_start, match.start - search.piece_start}
                                              : match);
        search.position = search.piece_start = match.end();
        if (!search.global) break;
    }
    if (search.goal == Goal::match) return "nomatch"_atom;
    if (search.goal == Goal::split) parts.push({search.piece_start, subject.size() - search.piece_start});
    return prepend_parts(context, search, subject.term, {parts.data(), parts.size()}, earlier, Term::nil());
}

Result resume_search(Context &context, Bytes frozen, Bytes subject, Term pattern, Term earlier) {
    return run_search(context, thaw<Search>(frozen), subject, pattern, earlier);
}

template <Goal kGoal>
Result search_with(Context &context, Bytes subject, Term pattern, Term options) {
    Search search{};
    search.goal = kGoal;
    search.global = kGoal == Goal::matches;
    search.end = subject.size();
    if (!read_options(search, options)) return badarg();
    return run_search(context, search, subject, pattern, Term::nil());
}

template <Goal kGoal>
Result search(Context &context, Bytes subject, Term pattern) {
    return search_with<kGoal>(context, subject, pattern, Term::nil());
}

}  // namespace

BuiltinTable binary_search_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<compile_pattern>("binary", "compile_pattern"),    bif<search<Goal::match>>("binary", "match"),
        bif<search_with<Goal::match>>("binary", "match"),     bif<search<Goal::matches>>("binary", "matches"),
        bif<search_with<Goal::matches>>("binary", "matches"), bif<search<Goal::split>>("binary", "split"),
        bif<search_with<Goal::split>>("binary", "split"),
    };
    return kEntries;
}

}  // namespace clause
