// A table: its store, and who may use it. Its identifier is a resource, which outlives the table's deletion.
#pragma once

#include <vector>

#include "builtins/ets/batch.hpp"
#include "builtins/ets/store.hpp"
#include "builtins/ets/table_lock.hpp"

namespace clause::ets {

enum class Protection : std::uint8_t { private_, protected_, public_ };

/// The first two share the lock.
enum class Access : std::uint8_t {
    inspect,  ///< Open to all.
    read,
    amend,  ///< Open to whoever may read, although it changes the table.
    write,
};

/// What ets:new/2 decides for good.
struct TableOptions {
    TableType type = TableType::set;
    std::size_t key_index = 0;  ///< Zero-based.
    bool is_named = false;
    bool has_read_concurrency = false;
    Atom write_concurrency = "false"_atom;
    // These two are only reported.
    bool is_compressed = false;
    bool has_decentralized_counters = false;
};

struct Heir {
    std::optional<Pid> pid;
    std::optional<StoredTerm> gift;  ///< Without one, the heir gets no message.
};

/// All but `options` is guarded by `lock`, which is taken before the directory's.
class Table final : public ResourceOf<Table> {
  public:
    struct Fixation {
        Pid pid;
        std::int64_t count;
    };

    Table(Atom table_name, const TableOptions &table_options, Pid owner);

    bool is_deleted() const { return store_ == nullptr; }
    Store &store() const { return *store_; }
    std::size_t bytes() const { return sizeof(Table) + store_->bytes(); }
    bool is_bag() const { return options.type == TableType::bag || options.type == TableType::duplicate_bag; }
    bool is_ordered() const { return options.type == TableType::ordered_set; }
    /// Whether `term` is a tuple with a key.
    bool can_hold(Term term) const { return term.is_tuple() && Tuple(term).arity() > options.key_index; }
    /// Its name if it is a named table, else its reference.
    Term identifier(Heap &heap);

    Pid owner() const { return owner_; }
    bool allows(Pid pid, Access access) const {
        return pid == owner_ || protection == Protection::public_ || access == Access::inspect ||
               (protection == Protection::protected_ && access != Access::write);
    }
    /// Sends the new owner `gift`, unless that is none. False if there is no such process.
    [[nodiscard]] bool give_to(Pid pid, Term gift);

    /// Adds to or takes from the number of times that `pid` has fixed the table, which stays at least zero.
    void add_fixations(Pid pid, std::int64_t count);
    std::span<const Fixation> fixations() const { return fixations_; }
    /// When it last went from unfixed to fixed, in monotonic time.
    std::int64_t fixed_at() const { return fixed_at_; }

    /// Leaves the rest of a batch as a chore, so that nobody sees the table until all of it is in.
    void adopt_batch(std::shared_ptr<Batch> batch) { batch_ = std::move(batch); }
    bool has_batch() const { return batch_ != nullptr; }
    /// Does a portion of the batch and of the store's chores. True if that was the last.
    bool do_chores();

    /// Gives up what an exiting process has of the table. A table without an owner or heir is deleted.
    void let_go(Pid pid);
    /// Deletes the table. Its objects are in the result, for the caller to free.
    std::unique_ptr<Store> remove();

    const TableOptions options;
    TableLock lock;
    Atom name;  ///< Changed through the directory.
    Protection protection = Protection::protected_;
    Heir heir;

  private:
    std::vector<Fixation>::iterator fixation_of(Pid pid);
    void untie_if_idle(Pid pid);

    Pid owner_;
    std::unique_ptr<Store> store_;
    std::shared_ptr<Batch> batch_;
    std::vector<Fixation> fixations_;
    std::int64_t fixed_at_ = 0;
};

}  // namespace clause::ets
