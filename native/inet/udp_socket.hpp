// A port of udp_inet.
#pragma once

#include "native/inet/socket.hpp"

namespace clause::inet {

class UdpSocket final : public Socket {
  public:
    explicit UdpSocket(Port &port) : Socket(port, SocketType::datagram) {}

  private:
    Fault answer(Request request, Reader &reader, Writer &reply) override;
    void send(Sender sender, const IoVector &data, std::size_t skipped) override;
    bool wants(Direction direction) const override;
    void on_ready(Direction direction) override;
    void expire(Deadline now) override;

    Fault connect(Reader &reader, Writer &reply);
    Fault request_input(Reader &reader, Writer &reply);
    Fault send_datagram(Reader &reader);
    /// False if there was none.
    bool receive_datagram();
    void deliver(const Address &source, ByteSpan bytes, msghdr &message);
};

}  // namespace clause::inet
