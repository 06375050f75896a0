#include <gtest/gtest.h>

#include <random>

#include "core/bits/construct.hpp"
#include "core/bits/iodata.hpp"
#include "core/bits/match.hpp"

namespace clause {
namespace {

using Type = Segment::Type;

Segment segment(Type type, std::int64_t size, std::uint8_t flags = 0) {
    return {type, flags, 1, 1, size, nullptr};
}

Result append_byte(Heap &heap, Type type, Term source, Term byte) {
    const Segment segments[] = {segment(type, Segment::kAll), segment(Type::integer, 8)};
    const Term operands[] = {source, byte};
    return construct_bitstring(heap, segments, operands);
}

TEST(Construction, PrivateAppendMovesTheEndUntilTheBlobIsFull) {
    Heap heap;
    const Term first = init_writable(heap, Term::small(2));
    EXPECT_EQ(append_byte(heap, Type::private_append, first, Term::small(1)).value(), first);
    EXPECT_EQ(append_byte(heap, Type::private_append, first, Term::small(2)).value(), first);

    const Term moved = append_byte(heap, Type::private_append, first, Term::small(3)).value();
    EXPECT_EQ(read_bits(Bitstring(first).bits()), 0x0102);
    EXPECT_EQ(read_bits(Bitstring(moved).bits()), 0x010203);
    EXPECT_EQ(Slice::of(moved).header, Slice::kAppendable);
}

TEST(Construction, AppendPassesOnTheRightToWriteOnlyIfItSucceeds) {
    Heap heap;
    const Term source = init_writable(heap, Term::small(8));
    EXPECT_TRUE(append_byte(heap, Type::append, source, Term::nil()).failed());
    EXPECT_EQ(Slice::of(source).header, Slice::kAppendable);

    const Term heir = append_byte(heap, Type::append, source, Term::small(1)).value();
    const Term sibling = append_byte(heap, Type::append, source, Term::small(2)).value();
    EXPECT_EQ(Slice::of(heir).base, Slice::of(source).base);
    EXPECT_EQ(read_bits(Bitstring(heir).bits()), 1);
    EXPECT_EQ(read_bits(Bitstring(sibling).bits()), 2);
}

TEST(Construction, FieldsAreReadBackAsTheyWereWritten) {
    Heap heap;
    std::mt19937_64 random(1);  // NOLINT(*-random-generator-seed, cert-*): the test must be repeatable.
    for (int round = 0; round < 500; ++round) {
        std::vector<Segment> segments;
        std::vector<Term> values;
        for (std::size_t count = 1 + random() % 30; count > 0; --count) {
            const auto size = std::int64_t(1 + random() % 59);
            segments.push_back(segment(Type::integer, size, kSignedFlag | (random() & kLittleFlag)));
            values.push_back(Term::small(std::int64_t(random()) >> (64 - size)));
        }
        const BitSpan bits = Bitstring(construct_bitstring(heap, segments, values.data()).value()).bits();
        std::uint64_t position = 0;
        for (std::size_t index = 0; index < segments.size(); position += segments[index++].size) {
            ASSERT_EQ(read_integer(heap, bits.subspan(position, segments[index].size), segments[index].flags),
                      values[index]);
        }
        ASSERT_EQ(position, bits.size);
    }
}

TEST(Iodata, IsFlattenedAtAnyDepth) {
    Heap heap;
    Term nested = make_binary(heap, "a");
    for (int depth = 0; depth < 100000; ++depth) nested = heap.list({nested, Term::small('b')});
    EXPECT_EQ(flatten_iodata(heap, nested).value_or(Bytes{}).text(), "a" + std::string(100000, 'b'));
    EXPECT_FALSE(flatten_iodata(heap, heap.cons(nested, Term::small(1))).has_value());
}

}  // namespace
}  // namespace clause
