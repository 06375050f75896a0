// Hash tries with keys whose hashes collide, which only C++ can choose.
#include "core/map/map.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <vector>

#include "core/memory/heap.hpp"
#include "core/term/compare.hpp"
#include "core/term/hash.hpp"

namespace clause {
namespace {

using Model = std::map<std::int64_t, std::int64_t>;

Word inverse_of(Word odd) {
    Word inverse = odd;
    for (int round = 0; round < 5; ++round) inverse *= 2 - odd * inverse;
    return inverse;
}

/// The word that hash_detail::scramble turns into `hash`.
Term unscramble(Word hash) {
    hash = (hash ^ hash >> 32) * inverse_of(0xD6E8FEB86659FD93);
    hash = (hash ^ hash >> 32) * inverse_of(0x9E3779B97F4A7C15);
    return Term::from_word(hash ^ hash >> 32);
}

/// Ordinary keys, two groups that share every slot, and a group that leaves one of those at the last level.
std::vector<std::int64_t> awkward_keys() {
    std::vector<std::int64_t> keys;
    for (const Word prefix : {0x0123456789ABCDULL, 0x0123456789ABCEULL, 0xFEDCBA98765432ULL}) {
        const std::size_t first = keys.size();
        for (Word low = 0; low < 256 && keys.size() < first + 4; ++low) {
            const Term key = unscramble(prefix << 8 | low);
            if (!key.is_small()) continue;
            EXPECT_EQ(internal_hash(key) >> 8, prefix);
            keys.push_back(key.small_value());
        }
        EXPECT_EQ(keys.size(), first + 4);
    }
    for (std::int64_t key = 0; key < 60; ++key) keys.push_back(key);
    return keys;
}

class MapTest : public ::testing::Test {
  protected:
    std::int64_t any_key() { return keys[random() % keys.size()]; }

    Model any_model(std::size_t size) {
        Model model;
        while (model.size() < size) model[any_key()] = std::int64_t(random() % 3);
        return model;
    }

    Map build(const Model &model) {
        std::vector<Term> pairs;
        for (const auto &[key, value] : model) pairs.insert(pairs.end(), {Term::small(key), Term::nil()});
        for (const auto &[key, value] : model)
            pairs.insert(pairs.end(), {Term::small(key), Term::small(value)});
        return Map(make_map(heap, pairs));
    }

    void expect_holds(Map map, const Model &model) {
        EXPECT_EQ(map.size(), model.size());
        EXPECT_EQ(map.is_flat(), model.size() <= FlatMap::kMaxSize);
        EXPECT_TRUE(exactly_equal(map, build(model))) << "the shape depends on the history";
        for (const std::int64_t key : keys) {
            EXPECT_EQ(map_find(map, Term::small(key)),
                      model.contains(key) ? Term::small(model.at(key)) : Term::none());
        }
    }

    Heap heap;
    std::mt19937 random{1};  // NOLINT(*-msc32-c, *-msc51-cpp, *-random-generator-seed): runs must repeat.
    std::vector<std::int64_t> keys = awkward_keys();
};

TEST_F(MapTest, PuttingAndRemovingKeepsTheShapeCanonical) {
    Model model;
    Map map = build(model);
    for (std::int64_t step = 0; step < 3000 && !HasFailure(); ++step) {
        const std::int64_t key = any_key();
        if (random() % 2 == 0) {
            map = Map(map_put(heap, map, Term::small(key), Term::small(step)));
            model[key] = step;
        } else {
            map = Map(map_remove(heap, map, Term::small(key)));
            model.erase(key);
        }
        expect_holds(map, model);
    }
}

TEST_F(MapTest, MergingPrefersTheSecondMap) {
    for (int round = 0; round < 300 && !HasFailure(); ++round) {
        const Model base = any_model(random() % 60);
        Model merged = any_model(random() % 60);
        const Map map(map_merge(heap, build(base), build(merged)));
        merged.insert(base.begin(), base.end());
        expect_holds(map, merged);
    }
}

TEST_F(MapTest, ACursorGoesOnFromEveryBookmark) {
    for (const std::size_t size : {std::size_t{0}, FlatMap::kMaxSize, keys.size()}) {
        const Model model = any_model(size);
        const Map map = build(model);
        Model seen;
        for (MapCursor cursor(map); cursor.next();) {
            EXPECT_TRUE(seen.emplace(cursor.key().small_value(), cursor.value().small_value()).second);
            if (!cursor.can_pause()) continue;
            const std::int64_t bookmark = cursor.bookmark();
            cursor = MapCursor(map);
            ASSERT_TRUE(cursor.resume(bookmark));
        }
        EXPECT_EQ(seen, model);
    }
}

TEST_F(MapTest, ACursorRefusesAForgedBookmark) {
    const Map map = build(any_model(40));
    for (const std::int64_t bookmark :
         {std::int64_t{-1}, std::int64_t{2}, std::int64_t{0x1FFFF}, INT64_MAX}) {
        EXPECT_FALSE(MapCursor(map).resume(bookmark)) << bookmark;
    }
}

}  // namespace
}  // namespace clause
