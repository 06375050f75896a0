// The objects of a table, by key. A store owns them, and is used under its table's lock.
// What it gives for a key is a chain: the newest object with that key, with the others linked after it.
#pragma once

#include <memory>
#include <optional>

#include "builtins/ets/object.hpp"

namespace clause {
class WorkBudget;
}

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

class Store {
  public:
    Store(const Store &) = delete;
    Store &operator=(const Store &) = delete;
    virtual ~Store() = default;

    Term key_of(const Object &object) const { return object.tuple()[key_index_]; }
    std::size_t size() const { return size_; }
    /// Of the objects and of what indexes them.
    std::size_t bytes() const { return bytes_; }

    /// Null if the key is absent.
    virtual Object *find(Term key) const = 0;
    /// Takes over `object`, which in a set replaces the one with its key. False if memory ran out.
    [[nodiscard]] virtual bool insert(Object &object) = 0;
    /// In a duplicate bag, takes over `object` and gives it the place of `neighbour`, which has its key.
    void insert_beside(Object &neighbour, Object &object) {
        object.next = neighbour.next;
        neighbour.next = &object;
        count_in(object);
    }
    /// `key` may lie in an object that is erased.
    virtual void erase(Term key, Erase which) = 0;
    /// Empties the store. What remains to be freed is in the result.
    virtual std::unique_ptr<Store> detach() = 0;
    /// Frees objects until none is left, which gives true. The store is then good only for deleting.
    virtual bool dispose(WorkBudget &budget) = 0;

    /// Null if the store is empty.
    virtual Object *first(Direction direction) = 0;
    /// Null at the end; nothing if `key` has no place in the store's order.
    virtual std::optional<Object *> next(Term key, Direction direction) = 0;
    virtual std::size_t slot_count() const = 0;
    /// Null if that slot is empty.
    virtual Object *slot(std::size_t number) = 0;

    /// Visits the chains after `position`, or from the start if that is none. Gives the position at which
    /// the visitor stopped it, or none at the end. A position stays good whatever happens to the store,
    /// but it may be a key that lies in the store, and must then be copied.
    virtual Term scan(Term position, Direction direction, Visitor &visitor) const = 0;

    /// While a store is fixed, `next` accepts the keys that have been erased.
    virtual void set_fixed(bool /*is_fixed*/) {}
    /// For ets:info(Table, stats).
    virtual Term statistics(Heap & /*heap*/) const { return Term::boolean(false); }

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
};

// `key_index` is zero-based.
std::unique_ptr<Store> make_hash_store(TableType type, std::size_t key_index);
std::unique_ptr<Store> make_tree_store(std::size_t key_index);

}  // namespace clause::ets
