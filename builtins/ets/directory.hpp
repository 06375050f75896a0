// The tables that exist: by name, and by the processes whose exit concerns them.
// A function that takes a table is called with that table locked.
#pragma once

#include <vector>

#include "builtins/ets/table.hpp"
#include "core/memory/counted.hpp"

namespace clause::ets {

/// The directory keeps a table alive until it is removed. False if its name is taken.
[[nodiscard]] bool add_to_directory(Table &table);
/// The caller has a reference of its own.
void remove_from_directory(Table &table);
/// False if the name is taken.
[[nodiscard]] bool rename_table(Table &table, Atom name);

/// Null if there is none.
Counted<Table> find_named_table(Atom name);

/// Each scheduler keeps alive the tables that it has lately used by name, so that using them again writes to
/// nothing that is shared.
inline CLAUSE_THREAD_LOCAL constinit Table *recent_tables[256]{};
/// A guess, or null. It is right if, once locked, it is not deleted and has that name.
inline Table *&recall_named_table(Atom name) {
    return recent_tables[name.index() % std::size(recent_tables)];
}
/// As find_named_table; the table stays alive until this scheduler's next call.
Table *remember_named_table(Atom name);

/// The oldest first.
std::vector<Counted<Table>> all_tables();

/// For erlang:system_info(ets_count) and erlang:memory(ets).
std::size_t table_count();
std::size_t total_table_bytes();

/// Has Table::let_go called when the process exits. False if it is too late for that.
bool tie(Pid pid, Table &table);
void untie(Pid pid, Table &table);

/// A super user may use all tables. OTP makes a process one while it runs ets:info(Table, binary).
void set_super_user(Pid pid, bool is_on);
bool is_super_user(Pid pid);

}  // namespace clause::ets
