// A hash store in several parts, so that writers of different keys need not take turns. Traversals go through
// the parts in order.
#include <algorithm>
#include <vector>

#include "builtins/ets/store.hpp"
#include "core/term/hash.hpp"

namespace clause::ets {
namespace {

using Parts = std::vector<std::unique_ptr<Store>>;

class SplitStore final : public Store {
  public:
    SplitStore(Parts parts, std::size_t key_index) : Store(key_index), owned_parts_(std::move(parts)) {
        parts_ = owned_parts_;
    }

    Object *find(Term key) const override { return part_of(key).find(key); }
    bool insert(Object &object) override { return part_of(key_of(object)).insert(object); }
    void insert_beside(Object &neighbour, Object &object) override {
        part_of(key_of(object)).insert_beside(neighbour, object);
    }
    void erase(Term key, Erase which) override { part_of(key).erase(key, which); }

    std::unique_ptr<Store> detach() override {
        Parts former;
        for (const auto &part : parts_) former.push_back(part->detach());
        return std::make_unique<SplitStore>(std::move(former), key_index_);
    }
    bool dispose(std::int64_t &units) override {
        return std::ranges::all_of(parts_, [&](const auto &part) { return part->dispose(units); });
    }
    bool do_chores(std::int64_t &units) override {
        return std::ranges::all_of(parts_, [&](const auto &part) { return part->do_chores(units); });
    }

    Object *first(Direction direction) const override { return first_from(0, direction); }
    std::optional<Object *> next(Term key, Direction direction) const override {
        const std::size_t number = part_number(key, parts_.size());
        const std::optional<Object *> chain = part(number).next(key, direction);
        return chain == nullptr ? first_from(number + 1, direction) : chain;
    }
    std::size_t slot_count() const override {
        std::size_t count = 0;
        for (const auto &part : parts_) count += part->slot_count();
        return count;
    }
    Object *slot(std::size_t number) const override {
        auto part = parts_.begin();
        for (; number >= (*part)->slot_count(); ++part) number -= (*part)->slot_count();
        return (*part)->slot(number);
    }

    /// A position is that within a part, with the number of the part in its low bits.
    Term scan(Term position, Direction direction, Visitor &visitor) const override {
        const std::int64_t count = parts_.size();
        std::int64_t number = position.is_none() ? 0 : position.small_value() % count;
        Term within = position.is_none() ? position : Term::small(position.small_value() / count);
        for (; number < count; ++number) {
            within = part(number).scan(within, direction, visitor);
            if (!within.is_none()) return Term::small(within.small_value() * count + number);
        }
        return Term::none();
    }

    void set_fixed(bool is_fixed) override {
        for (const auto &part : parts_) part->set_fixed(is_fixed);
    }
    void survey(Spread &spread) const override {
        for (const auto &part : parts_) part->survey(spread);
    }

  private:
    Store &part_of(Term key) const { return part(part_number(key, parts_.size())); }

    Object *first_from(std::size_t number, Direction direction) const {
        for (const auto &part : parts_.subspan(number)) {
            if (Object *chain = part->first(direction)) return chain;
        }
        return nullptr;
    }

    Parts owned_parts_;
};

}  // namespace

// The low half of the hash chooses the bucket.
std::size_t part_number(Term key, std::size_t part_count) {
    return internal_hash(key) >> 32 & (part_count - 1);
}

std::unique_ptr<Store> make_split_store(TableType type, std::size_t key_index, std::size_t part_count) {
    Parts parts(part_count);
    for (auto &part : parts) part = make_hash_store(type, key_index);
    return std::make_unique<SplitStore>(std::move(parts), key_index);
}

}  // namespace clause::ets
