// Ops that move, test, take apart and build terms.
#pragma once

#include <algorithm>

#include "core/interpreter/helpers.hpp"
#include "core/interpreter/long_comparison.hpp"
#include "core/interpreter/op.hpp"
#include "core/map/map.hpp"
#include "core/memory/copy.hpp"
#include "core/term/bitstring.hpp"
#include "core/term/pausable_compare.hpp"

namespace clause::ops {

template <class T>
CLAUSE_INLINE const Op *pass_if(const T *op, bool condition) {
    return condition ? after(op) : *op->jump;
}

template <class From, class To>
struct Move : Op {
    From source;
    To destination;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        destination(r) = source(r);
        return after(this);
    }
};

template <class From1, class To1, class From2, class To2>
struct MoveTwo : Op {
    From1 first_source;
    To1 first_destination;
    From2 second_source;
    To2 second_destination;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        first_destination(r) = first_source(r);
        second_destination(r) = second_source(r);
        return after(this);
    }
};

struct Swap : Op {
    Register first;
    Register second;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        std::swap(first(r), second(r));
        return after(this);
    }
};

CLAUSE_INLINE bool passes(TypeTest test, Term term) {
    switch (test) {
        case TypeTest::atom:
            return term.is_atom();
        case TypeTest::boolean:
            return term.is_boolean();
        case TypeTest::nil:
            return term.is_nil();
        case TypeTest::cons:
            return term.is_cons();
        case TypeTest::list:
            return term.is_list();
        case TypeTest::integer:
            return term.is_integer();
        case TypeTest::float_:
            return term.is_float();
        case TypeTest::number:
            return term.is_number();
        case TypeTest::pid:
            return term.is_pid();
        case TypeTest::port:
            return term.is_port();
        case TypeTest::reference:
            return term.is_reference();
        case TypeTest::binary:
            return is_binary(term);
        case TypeTest::bitstring:
            return term.is_bitstring();
        case TypeTest::tuple:
            return term.is_tuple();
        case TypeTest::map:
            return term.is_map();
        case TypeTest::fun:
            return term.is_fun();
        case TypeTest::record:
            return term.is_record();
    }
    __builtin_unreachable();
}

template <TypeTest kTest>
struct TestX : Op {
    X source;
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const { return pass_if(this, passes(kTest, source(r))); }
};

struct TestAny : Op {
    Source source;
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        return pass_if(this, passes(TypeTest(variant), source(r)));
    }
};

template <class From>
struct TestTuple : Op {
    From source;
    std::uint32_t header;
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const Term term = source(r);
        return pass_if(this, term.is_boxed() && *term.object() == header);
    }
};

template <class From>
struct TestTaggedTuple : Op {
    From source;
    std::uint32_t header;
    Constant tag;
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const Term term = source(r);
        return pass_if(this, term.is_boxed() && *term.object() == header && term.fields()[0] == tag(r));
    }
};

struct TestFun : Op {
    Source source;
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const Term term = source(r);
        return pass_if(this, term.is_fun() && Fun(term).arity() == variant);
    }
};

template <bool kSame, class From>
struct TestImmediate : Op {
    From source;
    Constant immediate;
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        return pass_if(this, (source(r) == immediate(r)) == kSame);
    }
};

template <Relation kRelation, class Left, class Right>
struct Compare : Op {
    Left left;
    Right right;
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const Term a = left(r);
        const Term b = right(r);
        if constexpr (kRelation >= Relation::exactly_equal) {
            if (a == b || !a.is_pointer() || !b.is_pointer()) return pass_if(this, holds(int(a != b)));
            return conclude(r, try_exact_equality(a, b));
        } else if (compare_detail::both_small(a, b)) [[likely]] {
            return pass_if(this, holds(kRelation >= Relation::equal
                                           ? int(a != b)
                                           : -int(std::int64_t(a.word()) < std::int64_t(b.word()))));
        } else if constexpr (kRelation >= Relation::equal) {
            return conclude(r, try_equality(a, b));
        } else {
            if (kIsWasm && a.is_float()) hint = kSawFloat;
            return conclude(r, try_order(a, b));
        }
    }
    CLAUSE_INLINE const Op *conclude(Registers &r, int order) const {
        if (order == kUndecided) [[unlikely]]
            return r.transfer(pause_comparison, this);
        return pass_if(this, holds(order));
    }
    CLAUSE_INLINE static bool holds(int order) {
        if (kRelation < Relation::equal) return (order < 0) == (kRelation == Relation::less);
        return (order == 0) == (kRelation == Relation::equal || kRelation == Relation::exactly_equal);
    }
};

struct SelectCase {
    Packed<std::int64_t> word;
    Jump jump;
};

/// Followed by its cases, ascending. With `variant` it looks at the header.
template <class From>
struct Select : Op {
    From source;
    std::uint32_t count;
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const Term term = source(r);
        const auto word = std::int64_t(variant != 0 && term.is_boxed() ? *term.object() : term.word());
        const auto *first = after<SelectCase>(this);
        std::uint32_t left = count;
        while (left > 4) {
            const std::uint32_t half = left / 2;
            if (*first[half].word <= word) first += half;
            left -= half;
        }
        for (; left > 0; --left, ++first) {
            if (*first->word == word) return *first->jump;
        }
        return *jump;
    }
};

/// Reads the word `offset` bytes from a pointer term: a head, a tail or a field.
template <class From, class To>
struct Load : Op {
    From source;
    To destination;
    std::uint32_t offset;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        destination(r) = slot_at(reinterpret_cast<Term *>(std::uintptr_t(source(r).word())), offset);
        return after(this);
    }
};

template <class To1, class To2>
struct LoadTwo : Op {
    X source;
    To1 first;
    To2 second;
    std::uint8_t first_offset;
    std::uint8_t second_offset;
    CLAUSE_INLINE void load(Registers &r, Term term) const {
        auto *base = reinterpret_cast<Term *>(std::uintptr_t(term.word()));
        first(r) = slot_at(base, first_offset);
        second(r) = slot_at(base, second_offset);
    }
    CLAUSE_INLINE const Op *run(Registers &r) const {
        load(r, source(r));
        return after(this);
    }
};

template <class To1, class To2>
struct TestConsAndLoad : LoadTwo<To1, To2> {
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const Term term = this->source(r);
        if (!term.is_cons()) return *jump;
        this->load(r, term);
        return after(this);
    }
};

struct SetField : Op {
    Source tuple;
    Source value;
    std::uint32_t index;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        tuple(r).fields()[index] = value(r);
        return after(this);
    }
};

struct Element : Op {
    Source position;
    Source tuple;
    Register destination;
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const Term index = position(r);
        const Term term = tuple(r);
        if (!index.is_small() || !term.is_tuple() || Word(index.small_value() - 1) >= Tuple(term).arity())
            return *jump;
        destination(r) = Tuple(term)[index.small_value() - 1];
        return after(this);
    }
};

struct SizeOf : Op {
    Source source;
    Register destination;
    CLAUSE_INLINE static std::int64_t size_of(Size size, Term term) {
        if (size == Size::tuple) return std::int64_t(Tuple(term).arity());
        if (size == Size::map) return std::int64_t(Map(term).size());
        const auto bits = std::int64_t(Bitstring(term).bit_size());
        return size == Size::bits ? bits : (bits + 7) / 8;
    }
    CLAUSE_INLINE const Op *run(Registers &r) const {
        destination(r) = Term::small(size_of(Size(variant), source(r)));
        return after(this);
    }
};

/// For an immediate key, the hint is where it was last found in a flat map.
struct MapGet : Op {
    Source map;
    Source key;
    Register destination;
    Jump jump;
    CLAUSE_INLINE Term find(Term term, Term wanted) const {
        if (!wanted.is_immediate()) return map_find(Map(term), wanted);
        const std::size_t index = __atomic_load_n(&hint, __ATOMIC_RELAXED);
        if (Map(term).is_flat() && index < FlatMap(term).size() && FlatMap(term).keys()[index] == wanted) {
            return FlatMap(term).values()[index];
        }
        return helpers::find_and_hint(term, wanted, &hint);
    }
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const Term value = find(map(r), key(r));
        if (value.is_none()) return *jump;
        destination(r) = value;
        return after(this);
    }
};

struct ReserveHeap : Op {
    std::uint32_t words;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        r.heap().reserve(words);
        return after(this);
    }
};

/// `variant` is the words to reserve first, which spares most reservations an op of their own.
template <class Head, class Tail, class To>
struct PutList : Op {
    Head head;
    Tail tail;
    To destination;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        r.heap().reserve(variant);
        Word *cell = r.heap().take_reserved(2);
        cell[0] = head(r).word();
        cell[1] = tail(r).word();
        destination(r) = Term::cons_at(cell);
        return after(this);
    }
};

/// Followed by its fields. `variant` is as for PutList.
template <class From>
struct PutObject : Op {
    Register destination;
    Packed<Word> header;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const std::size_t count = Header(*header).size();
        const auto *fields = after<From>(this);
        r.heap().reserve(variant);
        Word *object = r.heap().take_reserved(1 + count);
        *object = *header;
#pragma clang loop unroll(disable) vectorize(disable)
        for (std::size_t index = 0; index < count; ++index) object[1 + index] = fields[index](r).word();
        destination(r) = Term::boxed_at(object);
        return reinterpret_cast<const Op *>((std::uintptr_t(fields + count) + 3) & ~std::uintptr_t{3});
    }
};

struct FieldUpdate {
    std::uint32_t index;
    Source value;
};

/// Followed by its updates. With `variant`, nothing else refers to the record.
struct UpdateRecord : Op {
    Source source;
    Register destination;
    std::uint32_t count;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        Term record = source(r);
        if (variant == 0 || !r.heap().is_in_nursery(record)) {
            const std::size_t words = 1 + record.header().size();
            Word *copy = r.heap().take_reserved(words);
            copy_words(copy, record.object(), words);
            record = Term::boxed_at(copy);
        }
        const std::span updates(after<FieldUpdate>(this), count);
        for (const FieldUpdate &update : updates) record.fields()[update.index] = update.value(r);
        destination(r) = record;
        return reinterpret_cast<const Op *>(std::to_address(updates.end()));
    }
};

}  // namespace clause::ops
