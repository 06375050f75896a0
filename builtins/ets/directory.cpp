#include "builtins/ets/directory.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/process/process.hpp"
#include "core/process/shortage.hpp"

namespace clause::ets {
namespace {

/// Tables under the number of a process and then their own, which gives the order of their creation.
using Ties = std::map<std::pair<Word, Word>, Table *>;
/// Stands for a process that is tied to every table; no pid has this number.
constexpr Word kEveryone = ~Word{0};

struct Directory {
    Mutex mutex;
    Ties ties;
    std::size_t table_count = 0;
    std::vector<Table *> by_name;  ///< By the index of the atom.
    std::vector<Pid> super_users;

    Table *named(Atom name) const { return name.index() < by_name.size() ? by_name[name.index()] : nullptr; }
    bool claim_name(Atom name, Table &table) {
        if (named(name) != nullptr) return false;
        if (name.index() >= by_name.size()) by_name.resize(name.index() + 1);
        by_name[name.index()] = &table;
        return true;
    }
};

/// Never destroyed, as processes may exit for as long as the program runs.
Directory &directory = *new Directory;

std::vector<Counted<Table>> tables_of(Word process) {
    const Lock lock(directory.mutex);
    std::vector<Counted<Table>> tables;
    for (auto tie = directory.ties.lower_bound({process, 0});
         tie != directory.ties.end() && tie->first.first == process; ++tie) {
        tables.emplace_back(tie->second);
    }
    return tables;
}

void leave_tables(Pid pid) {
    set_super_user(pid, false);
    for (const Counted<Table> &table : tables_of(pid.number())) {
        const TableLock::Hold hold(table->lock, true);
        if (!table->is_deleted()) table->let_go(pid);
    }
}

std::uint64_t bytes_owned_by(Pid pid) {
    std::uint64_t bytes = 0;
    for (const Counted<Table> &table : tables_of(pid.number())) {
        const TableLock::Hold hold(table->lock, false);
        if (!table->is_deleted() && table->owner() == pid) bytes += table->bytes();
    }
    return bytes;
}

}  // namespace

bool add_to_directory(Table &table) {
    const Lock lock(directory.mutex);
    set_owned_bytes(bytes_owned_by);
    if (table.options.is_named && !directory.claim_name(table.name, table)) return false;
    directory.ties[{kEveryone, table.number()}] = &table;
    ++directory.table_count;
    table.retain();
    return true;
}

void remove_from_directory(Table &table) {
    const Lock lock(directory.mutex);
    if (table.options.is_named) directory.by_name[table.name.index()] = nullptr;
    directory.ties.erase({kEveryone, table.number()});
    --directory.table_count;
    table.release();
}

bool rename_table(Table &table, Atom name) {
    const Lock lock(directory.mutex);
    if (table.options.is_named) {
        if (!directory.claim_name(name, table)) return false;
        directory.by_name[table.name.index()] = nullptr;
    }
    table.name = name;
    return true;
}

Counted<Table> find_named_table(Atom name) {
    const Lock lock(directory.mutex);
    return Counted<Table>(directory.named(name));
}

Table *remember_named_table(Atom name) {
    Table *table = find_named_table(name).take();
    const auto forgotten = Counted<Table>::adopt(std::exchange(recall_named_table(name), table));
    return table;
}

std::vector<Counted<Table>> all_tables() { return tables_of(kEveryone); }

std::size_t table_count() {
    const Lock lock(directory.mutex);
    return directory.table_count;
}

std::size_t total_table_bytes() {
    std::size_t bytes = 0;
    for (const Counted<Table> &table : all_tables()) {
        const TableLock::Hold hold(table->lock, false);
        if (!table->is_deleted()) bytes += table->bytes();
    }
    return bytes;
}

bool tie(Pid pid, Table &table) {
    // The lock keeps a hook that runs at once from missing the tie.
    const Lock lock(directory.mutex);
    if (!call_at_exit(pid, leave_tables)) return false;
    directory.ties[{pid.number(), table.number()}] = &table;
    return true;
}

void untie(Pid pid, Table &table) {
    const Lock lock(directory.mutex);
    directory.ties.erase({pid.number(), table.number()});
}

void set_super_user(Pid pid, bool is_on) {
    const Lock lock(directory.mutex);
    std::erase(directory.super_users, pid);
    if (is_on && call_at_exit(pid, leave_tables)) directory.super_users.push_back(pid);
}

bool is_super_user(Pid pid) {
    const Lock lock(directory.mutex);
    return std::ranges::contains(directory.super_users, pid);
}

}  // namespace clause::ets
