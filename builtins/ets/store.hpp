// The objects of a table, by key. A store owns them, and is used under its table's lock, which readers share.
// What it gives for a key is a chain: the newest object with that key, with the others linked after it.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "builtins/ets/object.hpp"

namespace clause::ets {

enum class TableType : std::uint8_t { set, ordered_set, bag, duplicate_bag };

/// Only an ordered set tells them apart.
enum class Direction : std::uint8_t { forward, backward };

enum class Erase : std::uint8_t { all, marked };

inline Atom end_of_table() { return "$end_of_table"_atom; }

/// What a scan does with each chain. It must leave the store as it is.
class Visitor {
  public:
    /// False to stop after this chain.
    virtual bool visit(Object &chain) = 0;
    /// Negative if `key` and all lesser keys are of no interest, positive if it and all greater ones are not.
    virtual int locate(Term /*key*/) const { return 0; }

  protected:
    ~Visitor() = default;
};

/// How evenly keys are spread over the buckets of hash stores.
struct Spread {
    std::int64_t parts = 0;
    std::int64_t buckets = 0;
    std::int64_t keys = 0;
    std::int64_t tombstones = 0;
    // Of the numbers of keys that hash to one bucket:
    std::int64_t sum_of_squares = 0;
    std::int64_t least = INT64_MAX;
    std::int64_t most = 0;
};

class alignas(kThreadSpacing) Store {
  public:
    Store(const Store &) = delete;
    Store &operator=(const Store &) = delete;
    virtual ~Store() = default;

    Term key_of(const Object &object) const { return object.tuple()[key_index_]; }
    std::size_t size() const { return total(&Store::size_); }
    /// Of the objects and of what indexes them.
    std::size_t bytes() const { return total(&Store::bytes_); }
    /// Of a split store.
    Store &part(std::size_t number) const { return *parts_[number]; }

    /// A change can leave work that is too long to do at once, such as growing. Whoever next locks the store
    /// does that first: once it has begun, the store is good only for going on, `set_fixed` and `dispose`.
    bool has_chores() const { return total(&Store::has_chores_) != 0; }
    /// Works until none is left, which makes it true, or `units` are spent.
    virtual bool do_chores(std::int64_t & /*units*/) { return true; }

    /// Null if the key is absent.
    virtual Object *find(Term key) const = 0;
    /// Takes over `object`, which in a set replaces the one with its key. False if memory ran out.
    [[nodiscard]] virtual bool insert(Object &object) = 0;
    /// In a duplicate bag, takes over `object` and gives it the place of `neighbour`, which has its key.
    virtual void insert_beside(Object &neighbour, Object &object) {
        object.next = neighbour.next;
        neighbour.next = &object;
        count_in(object);
    }
    /// `key` may lie in an object that is erased.
    virtual void erase(Term key, Erase which) = 0;
    /// Empties the store. What remains to be freed is in the result.
    virtual std::unique_ptr<Store> detach() = 0;
    /// Frees objects until none is left, which gives true. The store is then good only for deleting.
    virtual bool dispose(std::int64_t &units) = 0;

    /// Null if the store is empty.
    virtual Object *first(Direction direction) const = 0;
    /// Null at the end; nothing if `key` has no place in the store's order.
    virtual std::optional<Object *> next(Term key, Direction direction) const = 0;
    virtual std::size_t slot_count() const = 0;
    /// Null if that slot is empty.
    virtual Object *slot(std::size_t number) const = 0;

    /// Visits the chains after `position`, or from the start if that is none. Gives the position at which
    /// the visitor stopped it, or none at the end. A position stays good whatever happens to the store,
    /// but it may be a key that lies in the store, and must then be copied.
    virtual Term scan(Term position, Direction direction, Visitor &visitor) const = 0;

    /// While a store is fixed, `next` accepts the keys that have been erased.
    virtual void set_fixed(bool /*is_fixed*/) {}
    /// For ets:info(Table, stats).
    virtual void survey(Spread & /*spread*/) const {}

  protected:
    explicit Store(std::size_t key_index) : key_index_(key_index) {}

    void count_in(const Object &object) {
        ++size_;
        bytes_ += object.bytes();
    }
    void discard(Object &object) {
        --size_;
        bytes_ -= object.bytes();
        object.destroy();
    }

    std::size_t key_index_;
    std::size_t size_ = 0;
    std::size_t bytes_ = 0;
    bool has_chores_ = false;
    std::span<const std::unique_ptr<Store>> parts_;

  private:
    std::size_t total(auto Store::*field) const {
        std::size_t sum = this->*field;
        if constexpr (kHasThreads) {
            for (const auto &part : parts_) sum += *part.*field;
        }
        return sum;
    }
};

// `key_index` is zero-based.
std::unique_ptr<Store> make_hash_store(TableType type, std::size_t key_index);
std::unique_ptr<Store> make_tree_store(std::size_t key_index);
std::unique_ptr<Store> make_split_store(TableType type, std::size_t key_index, std::size_t part_count);

/// The part of a split store that `key` belongs in.
std::size_t part_number(Term key, std::size_t part_count);

}  // namespace clause::ets
