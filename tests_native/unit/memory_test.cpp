#include <gtest/gtest.h>

#include <memory>
#include <random>
#include <vector>

#include "core/memory/collector.hpp"
#include "core/memory/copy.hpp"
#include "core/memory/literal_area.hpp"
#include "core/memory/stack.hpp"
#include "core/term/bitstring.hpp"
#include "core/term/compare.hpp"

namespace clause {
namespace {

class Roots final : public RootSet {
  public:
    std::vector<Term> terms;
    void trace_roots(Collector &collector) override { collector.trace(terms); }
};

void collect(Heap &heap, Roots &roots, Collection kind, const LiteralArea *condemned = nullptr) {
    heap.request_collection(kind);
    ASSERT_TRUE(Collector::collect(heap, roots, condemned));
}

/// A term that may share parts with the earlier ones.
Term random_term(Heap &heap, std::mt19937_64 &random, const std::vector<Term> &earlier) {
    const auto part = [&] { return earlier.empty() ? Term::nil() : earlier[random() % earlier.size()]; };
    switch (random() % 7) {
        case 0:
            return heap.cons(Term::small(7), part());
        case 1:
            return heap.tuple("tag"_atom, part());
        case 2:
            return heap.make_unsigned(random());
        case 3:
            return heap.make_float(1e200);
        case 4:
            return heap.make_reference();
        case 5:
            return make_binary(heap, std::string(random() % 200, char(random())));
        default: {
            const Bitstring whole(make_binary(heap, std::string(300, char(random()))));
            return make_sub_bitstring(heap, whole, random() % 100, random() % 2000);
        }
    }
}

TEST(Term, FloatsHaveOneEncodingAndKeepTheirBits) {
    Heap heap;
    for (const double value : {0.0, -0.0, 1.0, -2.5, 1e-38, 1e38, 1e-39, 1e39, 5e-324, 1.7e308}) {
        EXPECT_EQ(std::bit_cast<Word>(heap.make_float(value).float_value()), std::bit_cast<Word>(value));
    }
    EXPECT_TRUE(heap.make_float(0.0).is_immediate());
    EXPECT_TRUE(heap.make_float(1e38).is_immediate());
    EXPECT_TRUE(heap.make_float(1e39).is_boxed());
}

TEST(Collector, KeepsEveryRootThroughEveryKindOfCollection) {
    std::mt19937_64 random(1);  // NOLINT(*-random-generator-seed): the test must repeat.
    const std::size_t blob_bytes = Blob::total_bytes();
    {
        Heap heap;
        Roots roots;
        std::vector<StoredTerm> expected;
        for (int round = 0; round < 300; ++round) {
            for (std::size_t count = random() % 100; count > 0; --count) {
                const Term term = random_term(heap, random, roots.terms);
                if (random() % 20 != 0) continue;
                roots.terms.push_back(term);
                expected.emplace_back(term);
            }
            collect(heap, roots, round % 7 == 0 ? Collection(1 + random() % 3) : Collection::minor);
            ASSERT_EQ(heap.young_words_used(), 0U);
            for (std::size_t index = 0; index < expected.size(); ++index) {
                ASSERT_TRUE(exactly_equal(roots.terms[index], expected[index].get())) << round;
            }
        }
    }
    EXPECT_EQ(Blob::total_bytes(), blob_bytes);
}

TEST(Collector, KeepsSharingAndFreesDeadBinaries) {
    Heap heap;
    Roots roots;
    Term shared = Term::nil();
    for (int level = 0; level < 100; ++level) shared = heap.tuple(shared, shared);
    roots.terms = {shared};
    const std::size_t blob_bytes = Blob::total_bytes();
    ASSERT_FALSE(make_binary(heap, std::string(1000, 'x')).is_none());
    collect(heap, roots, Collection::major);
    EXPECT_EQ(heap.old_words_used(), 300U);
    EXPECT_EQ(Blob::total_bytes(), blob_bytes);
}

TEST(LiteralArea, IsCopiedOnlyWhenItIsCondemned) {
    Heap arena;
    const Term original =
        arena.list({arena.tuple(Term::small(1)), make_binary(arena, std::string(100, 'x'))});
    std::unique_ptr<LiteralArea> area(LiteralArea::create(original));
    ASSERT_TRUE(is_literal(area->term()));
    EXPECT_EQ(copy_size(area->term(), Literals::share), 0U);

    Heap heap;
    Roots roots;
    roots.terms = {heap.tuple(area->term().tail())};
    collect(heap, roots, Collection::major);
    EXPECT_EQ(Tuple(roots.terms[0])[0], area->term().tail());
    collect(heap, roots, Collection::major, area.get());
    area.reset();
    EXPECT_FALSE(is_literal(Tuple(roots.terms[0])[0]));
    EXPECT_TRUE(exactly_equal(Tuple(roots.terms[0])[0], original.tail()));
}

TEST(Copy, NeedsNoStackForDeepTerms) {
    Heap source;
    Term deep = Term::nil();
    for (int level = 0; level < 200'000; ++level) deep = source.cons(source.tuple(deep), Term::nil());
    Heap destination;
    EXPECT_TRUE(exactly_equal(copy_to_heap(destination, deep), deep));
    EXPECT_EQ(destination.young_words_used(), 800'000U);
}

TEST(Stack, KeepsItsContentsWhenItGrowsAndShrinks) {
    Stack stack;
    for (int value = 0; value < 100'000; ++value) {
        ASSERT_TRUE(stack.reserve(1));
        *--stack.top = Term::small(value);
    }
    stack.top += 99'998;
    stack.trim();
    EXPECT_LT(stack.capacity(), 10'000U);
    ASSERT_EQ(stack.used().size(), 2U);
    EXPECT_EQ(stack.top[0], Term::small(1));
}

}  // namespace
}  // namespace clause
