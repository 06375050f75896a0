// How terms lie in memory.
#include <algorithm>

#include "builtins/term/families.hpp"
#include "builtins/term/portions.hpp"
#include "core/code/function.hpp"
#include "core/memory/copy.hpp"
#include "core/memory/literal_area.hpp"
#include "core/process/word_table.hpp"
#include "core/support/work_stack.hpp"

namespace clause {
namespace {

Atom boxed_type(Term term) {
    switch (term.header().kind()) {
        case Kind::tuple:
            return "tuple"_atom;
        case Kind::record:
            return "record"_atom;
        case Kind::flat_map:
            return "flatmap"_atom;
        case Kind::hash_map:
            return "hashmap"_atom;
        case Kind::fun:
            return Fun(term).callable().role == Callable::Role::lambda ? "fun"_atom : "export"_atom;
        case Kind::slice:
            return "sub_binary"_atom;
        case Kind::heap_bits:
            return "heap_binary"_atom;
        case Kind::bignum:
            return "bignum"_atom;
        case Kind::external_reference:
            return "external_reference"_atom;
        case Kind::external_pid:
            return "external_pid"_atom;
        case Kind::external_port:
            return "external_port"_atom;
        default:
            return "reference"_atom;
    }
}

Atom term_type(Term term) {
    if (term.is_float()) return "hfloat"_atom;
    if (term.is_boxed()) return boxed_type(term);
    if (term.is_small()) return "fixnum"_atom;
    if (term.is_atom()) return "atom"_atom;
    if (term.is_list()) return term.is_nil() ? "nil"_atom : "list"_atom;
    return term.is_local_pid() ? "pid"_atom : "port"_atom;
}

Result flat_size(Term term) {
    const std::optional<std::size_t> words = copy_size(term, Literals::copy, kMostCopiedWords);
    if (!words) return system_limit();
    charge_work(*words);
    return Term::small(std::int64_t(*words));
}

/// Each object counts once, and literals not at all.
Result size_shared(Term root) {
    struct Seen {
        Word key;
    };
    WordTable<Seen> seen;
    DeepStack<Term> pending;
    std::int64_t words = 0;
    for (pending.push(root); !pending.empty() && !machine.out_of_memory;) {
        const Term term = pending.pop();
        if (!term.is_pointer() || is_literal(term) || seen.find(term.word()) != nullptr) continue;
        seen.find_or_add(term.word());
        if (term.is_cons()) {
            words += 2;
            pending.push(term.tail());
            pending.push(term.head());
            continue;
        }
        const Header header = term.header();
        words += std::int64_t(1 + header.size());
        if (header.kind() == Kind::slice) pending.push(Slice::of(term).owner);
        if (header.kind() >= Kind::slice) continue;
        for (const Term field : std::span(term.fields(), header.size())) pending.push(field);
    }
    charge_work(words);
    return machine.out_of_memory ? out_of_memory() : Term::small(words);
}

/// A copy that starts `offset` bits into a byte, for testing code that takes bitstrings.
Result unaligned_bitstring(Heap &heap, Bitstring original, std::int64_t offset) {
    if (offset < 1 || offset > 7) return badarg();
    const std::uint64_t size = original.bit_size();
    const NewBitstring copy = allocate_appendable(heap, size / 8 + 2);
    Slice &slice = Slice::of(TRY(copy.term));
    std::fill_n(copy.data, size / 8 + 2, 0);
    copy_bits(copy.data, offset, original.bits());
    slice.header = Slice::kPlain;
    slice.start = offset;
    slice.end = offset + size;
    charge_work(size / 256);
    return copy.term;
}

bool same(Term a, Term b) { return a == b; }

}  // namespace

BuiltinTable term_inspection_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<term_type>("erts_internal", "term_type"),
        bif<flat_size>("erts_debug", "flat_size"),
        bif<size_shared>("erts_debug", "size_shared"),
        bif<unaligned_bitstring>("erts_debug", "unaligned_bitstring"),
        bif<same>("erts_debug", "same"),
    };
    return kEntries;
}

}  // namespace clause
