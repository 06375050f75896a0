// The stores of tables against std::set, at sizes that take a B-tree four levels deep.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <vector>

#include "builtins/ets/store.hpp"
#include "core/builtin/builtin.hpp"

namespace clause::ets {
namespace {

constexpr int kKeys = 40000;

/// Takes a few keys at a time.
struct Gatherer final : Visitor {
    bool visit(Object &chain) override {
        keys.push_back(chain.tuple()[0].small_value());
        return keys.size() % 100 != 0;
    }
    std::vector<int> keys;
};

class StoreTest : public testing::TestWithParam<TableType> {
  protected:
    bool is_ordered() const { return GetParam() == TableType::ordered_set; }

    void insert(int key) {
        const Word tuple[] = {Header(Kind::tuple, 1).word(), Term::small(key).word()};
        ASSERT_TRUE(store_->insert(*Object::create(Tuple(Term::boxed_at(tuple)))));
        model_.insert(key);
    }
    void erase(int key) {
        store_->erase(Term::small(key), Erase::all);
        model_.erase(key);
    }
    void churn(int steps, unsigned insertions_in_ten) {
        for (int step = 0; step < steps; ++step) {
            const int key = int(random_() % kKeys);
            ASSERT_EQ(store_->find(Term::small(key)) != nullptr, model_.contains(key));
            random_() % 10 < insertions_in_ten ? insert(key) : erase(key);
        }
    }
    std::vector<int> walk(Direction direction) {
        std::vector<int> keys;
        for (Object *at = store_->first(direction); at != nullptr;
             at = *store_->next(at->tuple()[0], direction)) {
            keys.push_back(at->tuple()[0].small_value());
        }
        if (direction == Direction::backward) std::ranges::reverse(keys);
        if (!is_ordered()) std::ranges::sort(keys);
        return keys;
    }

    std::unique_ptr<Store> store_ = is_ordered() ? make_tree_store(0) : make_hash_store(GetParam(), 0);
    std::set<int> model_;
    std::mt19937 random_{1};  // NOLINT(*-random-generator-seed): the same run each time.
};

TEST_P(StoreTest, AgreesWithAModelAsItGrowsAndShrinks) {
    for (const unsigned insertions_in_ten : {9, 1, 5, 0}) {
        churn(2 * kKeys, insertions_in_ten);
        const std::vector<int> expected(model_.begin(), model_.end());
        EXPECT_EQ(store_->size(), expected.size());
        EXPECT_EQ(walk(Direction::forward), expected);
        EXPECT_EQ(walk(Direction::backward), expected);
    }
    for (int key = 0; key < kKeys; ++key) erase(key);
    EXPECT_LT(store_->bytes(), 2048U);
}

TEST_P(StoreTest, AScanSeesOnceEachKeyThatStays) {
    constexpr int kStaying = 2000;
    for (int key = 0; key < kStaying; ++key) {
        insert(-1 - key);
        churn(5, 10);
    }
    Gatherer gatherer;
    Term position = Term::none();
    do {
        position = store_->scan(position, Direction::forward, gatherer);
        churn(2000, gatherer.keys.size() / 500 % 2 == 0 ? 0 : 3);
    } while (!position.is_none());
    std::erase_if(gatherer.keys, [](int key) { return key >= 0; });
    EXPECT_EQ(gatherer.keys.size(), std::size_t{kStaying});
    EXPECT_EQ(std::set<int>(gatherer.keys.begin(), gatherer.keys.end()).size(), std::size_t{kStaying});
}

TEST_P(StoreTest, IsFreedInPortions) {
    churn(kKeys, 10);
    const std::unique_ptr<Store> former = store_->detach();
    EXPECT_EQ(store_->first(Direction::forward), nullptr);
    machine.fuel = machine.deferred_fuel = 0;
    int portions = 0;
    for (bool is_done = false; !is_done; ++portions) {
        WorkBudget budget;
        is_done = former->dispose(budget);
    }
    EXPECT_GT(portions, 10);
}

INSTANTIATE_TEST_SUITE_P(Ets, StoreTest, testing::Values(TableType::set, TableType::ordered_set));

}  // namespace
}  // namespace clause::ets
