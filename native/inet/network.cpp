#include "native/inet/network.hpp"

#include "builtins/builtins.hpp"
#include "native/inet/tcp_socket.hpp"
#include "native/inet/udp_socket.hpp"

namespace clause::inet {
namespace {

template <class Instance>
class SocketDriver final : public Driver {
  public:
    explicit SocketDriver(const char *name) : Driver(name) {}
    Started start(Port &port, const std::string & /*command*/) override { return new Instance(port); }
};

Driver *tcp_driver = nullptr;

}  // namespace

bool is_tcp_port(const Port &port) { return &port.driver() == tcp_driver; }

void register_network() {
    tcp_driver = new SocketDriver<TcpSocket>("tcp_inet");
    register_driver(*tcp_driver);
    register_driver(*new SocketDriver<UdpSocket>("udp_inet"));
    static constexpr BuiltinTable (*kFamilies[])() = {name_builtins, shortcut_builtins};
    register_families(kFamilies);
}

}  // namespace clause::inet
