#include <cstdlib>

#include "native/abi/native_code.hpp"
#include "native/attached_library.hpp"
#include "native/inet/network.hpp"
#include "native/native_host.hpp"
#include "native/native_programs.hpp"
#include "native/socket/families.hpp"
#include "posix/embedded_library.hpp"

int main(int argument_count, char **arguments) {
    clause::NativeHost &host = clause::native_host();
    host.take_over_process();
    clause::set_program_host(clause::native_programs());
    clause::inet::register_network();
    clause::sockets::register_sockets();
    clause::allow_native_code();
    const int status =
        host.run(argument_count, arguments, clause::attached_library().value_or(clause::embedded_library()));
    clause::finish_native_code();
    // Taking the runtime apart would only delay the exit.
    std::_Exit(status);
}
