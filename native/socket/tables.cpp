#include "builtins/builtins.hpp"
#include "native/socket/families.hpp"

namespace clause::sockets {

void register_sockets() {
    static constexpr BuiltinTable (*kFamilies[])() = {
        connection_builtins, info_builtins,      ioctl_builtins,  net_builtins,
        option_builtins,     receiving_builtins, sending_builtins};
    register_families(kFamilies);
}

}  // namespace clause::sockets
