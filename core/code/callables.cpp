// The tables of exports and lambdas. `apply` looks up an export on every call, so reading takes no lock.
#include <bit>
#include <deque>

#include "core/code/function.hpp"
#include "core/support/published_table.hpp"

namespace clause {
namespace {

template <class Entry>
class CallableTable {
  public:
    CLAUSE_INLINE Entry *find(const auto &key) const {
        return table_.find(key.hash(), [&key](const Entry &entry) { return key.matches(entry); });
    }
    Entry &find_or_add(const auto &key) {
        if (Entry *found = find(key)) return *found;
        const Lock lock(mutex_);
        if (Entry *found = find(key)) return *found;
        if (entries_ == nullptr) entries_ = new std::deque<Entry>;
        Entry &entry = entries_->emplace_back(key.make());
        table_.add(key.hash(), entry);
        return entry;
    }

  private:
    PublishedTable<Entry> table_;
    Mutex mutex_;
    std::deque<Entry> *entries_ = nullptr;
};

std::uint32_t mix(Word value) { return value * 0x9E3779B97F4A7C15 >> 32; }

struct ExportKey {
    Atom module;
    Atom name;
    unsigned arity;

    std::uint32_t hash() const { return mix(module.word() << 20 ^ name.word() ^ arity); }
    bool matches(const Export &entry) const {
        return entry.module == module && entry.name == name && entry.arity == arity;
    }
    Export make() const {
        return {
            {.module = module, .name = name, .arity = std::uint8_t(arity), .role = Callable::Role::exported}};
    }
};

/// Everything counts, so a fun from an external term never reaches a body of another shape.
struct LambdaKey {
    Lambda wanted;

    std::uint32_t hash() const {
        const auto [low, high] = std::bit_cast<std::array<Word, 2>>(wanted.module_md5);
        return mix(mix(mix(low) ^ high) ^ wanted.module.word() << 32 ^ (wanted.old_uniq + wanted.index));
    }
    bool matches(const Lambda &entry) const {
        return entry.module == wanted.module && entry.module_md5 == wanted.module_md5 &&
               entry.index == wanted.index && entry.old_uniq == wanted.old_uniq &&
               entry.arity == wanted.arity && entry.captured == wanted.captured;
    }
    Lambda make() const { return wanted; }
};

[[clang::no_destroy]] constinit CallableTable<Export> exports;
[[clang::no_destroy]] constinit CallableTable<Lambda> lambdas;

}  // namespace

Export &export_for(Atom module, Atom name, unsigned arity) {
    return exports.find_or_add(ExportKey{module, name, arity});
}

Export *find_export(Atom module, Atom name, unsigned arity) {
    return exports.find(ExportKey{module, name, arity});
}

Lambda &lambda_for(Atom module, const std::array<std::uint8_t, 16> &md5, std::uint32_t index,
                   std::uint32_t old_uniq, unsigned arity, unsigned captured) {
    const Callable callable{.module = module, .arity = std::uint8_t(arity), .role = Callable::Role::lambda};
    return lambdas.find_or_add(LambdaKey{{callable, index, old_uniq, std::uint8_t(captured), md5}});
}

}  // namespace clause
