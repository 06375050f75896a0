// Making, naming, fixing, handing over and deleting tables.
#include <algorithm>
#include <utility>

#include "builtins/ets/disposal.hpp"
#include "builtins/ets/families.hpp"
#include "builtins/ets/option_names.hpp"
#include "builtins/ets/table_builtin.hpp"
#include "builtins/options.hpp"

namespace clause::ets {
namespace {

/// The options that can be changed later. Those that were not given are empty.
struct Settings {
    std::optional<Protection> protection;
    std::optional<Tuple> heir;  ///< The whole option.

    /// False unless it is {heir, none}, {heir, Pid} or {heir, Pid, Gift}.
    bool read_heir(Term option) {
        if (!Tuple::has_arity(option, 2) && !Tuple::has_arity(option, 3)) return false;
        heir = Tuple(option);
        const Term who = (*heir)[1];
        return (*heir)[0] == "heir"_atom &&
               (who.is_local_pid() || (who == "none"_atom && heir->arity() == 2));
    }

    /// False if memory ran out.
    bool apply_to(Table &table) const {
        table.protection = protection.value_or(table.protection);
        if (!heir) return true;
        table.heir = {};
        const Term who = (*heir)[1];
        if (!who.is_local_pid() || !process_exists(Pid(who))) return true;
        Heir chosen{Pid(who), {}};
        if (heir->arity() == 3 && chosen.gift.emplace((*heir)[2]).get().is_none()) return false;
        table.heir = std::move(chosen);
        return true;
    }
};

/// Reads the options of ets:new/2.
class NewOptions {
  public:
    /// False if any is bad.
    bool read(Term list) {
        const bool is_valid = read_options(list, [this](Term option) {
            return option.is_atom() ? read_word(option) : read_pair(option) || settings.read_heir(option);
        });
        if (settings.protection == Protection::private_) {
            options.write_concurrency = "false"_atom;
            options.has_read_concurrency = false;
        }
        const bool is_usual =
            options.type == TableType::ordered_set || options.write_concurrency == "auto"_atom;
        options.has_decentralized_counters =
            options.write_concurrency != "false"_atom && decentralized_counters_.value_or(is_usual);
        return is_valid;
    }

    TableOptions options;
    Settings settings;

  private:
    bool read_word(Term flag) {
        if (const auto type = value_named<TableType>(type_names(), flag)) {
            options.type = *type;
        } else if (const auto protection = value_named<Protection>(protection_names(), flag)) {
            settings.protection = protection;
        } else if (flag == "named_table"_atom) {
            options.is_named = true;
        } else if (flag == "compressed"_atom) {
            options.is_compressed = true;
        } else {
            return false;
        }
        return true;
    }

    bool read_pair(Term option) {
        if (!Tuple::has_arity(option, 2)) return false;
        const Term name = Tuple(option)[0];
        const Term value = Tuple(option)[1];
        if (name == "keypos"_atom && value.is_small() && value.small_value() > 0) {
            // No object fits a position beyond the largest tuple, so those are all alike.
            options.key_index = std::min<std::int64_t>(value.small_value() - 1, INT32_MAX);
        } else if (name == "write_concurrency"_atom && (value.is_boolean() || value == "auto"_atom)) {
            options.write_concurrency = Atom(value);
        } else if (name == "read_concurrency"_atom && value.is_boolean()) {
            options.has_read_concurrency = value.is_true();
        } else if (name == "decentralized_counters"_atom && value.is_boolean()) {
            decentralized_counters_ = value.is_true();
        } else {
            return false;
        }
        return true;
    }

    std::optional<bool> decentralized_counters_;
};

Result new_table(Process &process, Atom name, Term option_list) {
    NewOptions given;
    if (!given.read(option_list)) return badarg();
    const auto table = Counted<Table>::adopt(new Table(name, given.options, process.pid()));
    const TableLock::Hold hold(table->lock, true);
    if (!given.settings.apply_to(*table)) return out_of_memory();
    if (!add_to_directory(*table)) return process.badarg_because("already_exists"_atom);
    tie(process.pid(), *table);
    return table->identifier(process.heap);
}

Result delete_table(Process &process, Table &table) {
    return dispose_then(process, table.remove(), "true"_atom);
}

Result rename(Process &process, Table &table, Term name) {
    return name.is_atom() && rename_table(table, Atom(name)) ? table.identifier(process.heap) : badarg();
}

Result setopts(Process &process, Table &table, Term options) {
    if (options.is_tuple()) options = process.heap.cons(options, Term::nil());
    Settings settings;
    const bool is_valid = read_options(options, [&settings](Term option) {
        const Term protection = value_of_option(option, "protection"_atom);
        if (protection.is_none()) return settings.read_heir(option);
        settings.protection = value_named<Protection>(protection_names(), protection);
        return settings.protection.has_value();
    });
    if (!is_valid || table.owner() != process.pid()) return badarg();
    return settings.apply_to(table) ? "true"_atom : out_of_memory();
}

Result give_away(Process &process, Table &table, Term recipient, Term gift) {
    if (!recipient.is_local_pid() || !process_exists(Pid(recipient))) return badarg();
    if (table.owner() != process.pid()) return process.badarg_because("not_owner"_atom);
    if (recipient == process.pid()) return process.badarg_because("owner"_atom);
    return table.give_to(Pid(recipient), gift) ? "true"_atom : badarg();
}

Result safe_fixtable(Process &process, Table &table, Term fixes) {
    if (!fixes.is_boolean()) return badarg();
    table.add_fixations(process.pid(), fixes.is_true() ? 1 : -1);
    return "true"_atom;
}

Term ets_super_user(Process &process, bool is_on) {
    set_super_user(process.pid(), is_on);
    return "ok"_atom;
}

}  // namespace

BuiltinTable lifetime_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<new_table>("ets", "new"),
        table_bif<delete_table, Access::write>("delete"),
        table_bif<rename, Access::write>("rename"),
        table_bif<setopts, Access::write>("setopts"),
        table_bif<give_away, Access::write>("give_away"),
        table_bif<safe_fixtable, Access::amend>("safe_fixtable"),
        bif<ets_super_user>("erts_internal", "ets_super_user"),
    };
    return entries;
}

}  // namespace clause::ets
