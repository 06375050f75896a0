// The processes that the system cannot do without: those that booting has started, and the later servers of
// the application `kernel`.
#pragma once

#include "core/process/names.hpp"
#include "core/process/process.hpp"
#include "core/process/process_table.hpp"

namespace clause {

class VitalProcesses {
  public:
    VitalProcesses() {
        const Term supervisor = whereis("kernel_safe_sup"_atom);
        if (!supervisor.is_local_pid()) return;
        last_of_boot_ = Pid(supervisor).number();
        const Lock lock(ProcessTable::lock_of(Pid(supervisor)));
        if (const Process *process = ProcessTable::find(Pid(supervisor))) leader_ = process->group_leader;
    }

    bool is_booting() const { return last_of_boot_ == 0; }

    bool contains(const Process &process) const {
        if (process.is_system) return true;
        const bool is_early = process.pid().number() <= last_of_boot_;
        if (process.group_leader == leader_) return is_early || !name_of(process.pid()).is_none();
        // A script runs in the process that has started these.
        const Term name = is_early ? name_of(process.pid()) : Term::none();
        return name == "logger"_atom || name == "application_controller"_atom ||
               name == "erl_prim_loader"_atom;
    }

  private:
    Word last_of_boot_ = 0;
    Term leader_ = Term::none();
};

}  // namespace clause
