#include "builtins/ets/table.hpp"

#include <algorithm>
#include <utility>

#include "builtins/ets/directory.hpp"
#include "builtins/ets/disposal.hpp"
#include "core/builtin/portions.hpp"
#include "core/process/process.hpp"
#include "core/scheduler/clock.hpp"

namespace clause::ets {
namespace {

/// The writers of an ordered set always take turns.
Striping striping_for(const TableOptions &options) {
    if (options.write_concurrency != "false"_atom && options.type != TableType::ordered_set)
        return Striping::by_key;
    return options.has_read_concurrency ? Striping::by_scheduler : Striping::none;
}

std::unique_ptr<Store> make_store(const TableOptions &options, std::size_t part_count) {
    if (options.type == TableType::ordered_set) return make_tree_store(options.key_index);
    if (part_count == 1) return make_hash_store(options.type, options.key_index);
    return make_split_store(options.type, options.key_index, part_count);
}

}  // namespace

Table::Table(Atom table_name, const TableOptions &table_options, Pid owner)
    : options(table_options),
      lock(striping_for(options)),
      name(table_name),
      owner_(owner),
      store_(make_store(options, lock.part_count())) {}

Term Table::identifier(Heap &heap) { return options.is_named ? name : share_resource(heap, *this); }

bool Table::give_to(Pid pid, Term gift) {
    if (!tie(pid, *this)) return false;
    const Pid former = std::exchange(owner_, pid);
    untie_if_idle(former);
    if (!gift.is_none()) {
        Heap arena;
        send_message(former, pid, arena.tuple("ETS-TRANSFER"_atom, identifier(arena), former, gift));
    }
    return true;
}

void Table::add_fixations(Pid pid, std::int64_t count) {
    const auto fixation = fixation_of(pid);
    if (fixation == fixations_.end()) {
        if (count <= 0 || !tie(pid, *this)) return;
        if (fixations_.empty()) fixed_at_ = monotonic_time();
        fixations_.push_back({pid, count});
    } else if ((fixation->count += count) <= 0) {
        fixations_.erase(fixation);
        untie_if_idle(pid);
    }
    store_->set_fixed(!fixations_.empty());
}

bool Table::do_chores() {
    return run_portion([this](std::int64_t &units) {
        if (has_batch() && !batch_->insert_into(*store_, units)) return false;
        batch_.reset();
        return store_->do_chores(units);
    });
}

void Table::let_go(Pid pid) {
    if (pid == owner_ && !(heir.pid && give_to(*heir.pid, heir.gift ? heir.gift->get() : Term::none()))) {
        dispose_in_background(remove());
    } else {
        add_fixations(pid, -INT64_MAX);
    }
}

std::unique_ptr<Store> Table::remove() {
    for (const Fixation &fixation : std::exchange(fixations_, {})) untie(fixation.pid, *this);
    untie(owner_, *this);
    heir = {};
    batch_.reset();
    remove_from_directory(*this);
    return std::move(store_);
}

std::vector<Table::Fixation>::iterator Table::fixation_of(Pid pid) {
    return std::ranges::find_if(fixations_, [pid](const Fixation &fixation) { return fixation.pid == pid; });
}

void Table::untie_if_idle(Pid pid) {
    if (pid != owner_ && fixation_of(pid) == fixations_.end()) untie(pid, *this);
}

}  // namespace clause::ets
