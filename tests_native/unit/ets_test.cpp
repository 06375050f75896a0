// The stores of tables against std::set, at sizes that take a B-tree four levels deep.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <vector>

#include "builtins/ets/store.hpp"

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

enum class Layout : std::uint8_t { hash, split, tree };

std::unique_ptr<Store> make_store(Layout layout) {
    if (layout == Layout::split) return make_split_store(TableType::set, 0, 2);
    return layout == Layout::tree ? make_tree_store(0) : make_hash_store(TableType::set, 0);
}

class StoreTest : public testing::TestWithParam<Layout> {
  protected:
    bool is_ordered() const { return GetParam() == Layout::tree; }
    /// As the builtins do before each use of a store.
    void finish_chores() {
        for (std::int64_t units = 0; store_->has_chores();) store_->do_chores(units = 1000);
    }

    void insert(int key) {
        const Word tuple[] = {Header(Kind::tuple, 1).word(), Term::small(key).word()};
        ASSERT_TRUE(store_->insert(*Object::create(Tuple(Term::boxed_at(tuple)))));
        model_.insert(key);
        finish_chores();
    }
    void erase(int key) {
        store_->erase(Term::small(key), Erase::all);
        model_.erase(key);
        finish_chores();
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

    std::unique_ptr<Store> store_ = make_store(GetParam());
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
    EXPECT_LT(store_->bytes(), 4096U);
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
    int portions = 0;
    for (bool is_done = false; !is_done; ++portions) {
        std::int64_t units = 1000;
        is_done = former->dispose(units);
    }
    EXPECT_GT(portions, 10);
}

TEST_P(StoreTest, IsEmptiedWhileFixedAndThenShrinks) {
    churn(kKeys, 10);
    const Term erased = Term::small(*model_.begin());
    store_->set_fixed(true);
    store_->detach();
    finish_chores();
    EXPECT_EQ(store_->size(), 0U);
    EXPECT_EQ(store_->next(erased, Direction::forward), std::optional<Object *>(nullptr));
    store_->set_fixed(false);
    finish_chores();
    EXPECT_EQ(store_->next(erased, Direction::forward).has_value(), is_ordered());
    EXPECT_LT(store_->bytes(), 4096U);
}

INSTANTIATE_TEST_SUITE_P(Ets, StoreTest, testing::Values(Layout::hash, Layout::split, Layout::tree));

}  // namespace
}  // namespace clause::ets
