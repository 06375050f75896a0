// A server that the system cannot do without (vital_processes.hpp) is not killed when it runs out of memory.
// Terms never change, so the arguments with which it last entered its loop are still its state from before
// the request: it goes on from there, and the client that waits for the answer is killed in its place.
#pragma once

#include <array>
#include <span>

#include "core/code/server_loops.hpp"

namespace clause {

class Collector;
class Process;

class SystemServer {
  public:
    /// For a process that first enters one of kServerLoops.
    static bool is_needed(const Process &process);
    explicit SystemServer(Process &process);

    void enter_loop(std::size_t loop, const Term *arguments);
    /// False if it has to stop before it looks at its mail.
    bool may_receive() const;
    /// The first message after the loop's entry is the request.
    bool is_idle() const { return client_.is_none(); }
    void note_request(Term request);
    Term client() const { return client_; }
    /// Of its last few requests. They are to blame if what it keeps fills the memory.
    std::span<const Term> recent_clients() const { return recent_clients_; }

    /// After a collection has failed. If the request is not to blame, it is served all the same.
    bool may_go_uncollected();
    /// Sets a server that has run out of memory to go on. False if that is of no use.
    bool recover();

    void trace_roots(Collector &collector);

  private:
    std::uint64_t heap_bytes() const;
    bool holds_more_than(unsigned share_of_limit) const;
    void drop_request();
    void dismiss_last_client();
    void fail_read();
    static void dismiss(Process *client, Term unused);

    Process &process_;
    const ServerLoop *loop_ = nullptr;
    Term arguments_[ServerLoop::kMostArguments];
    Term client_ = Term::none();            ///< [] if nobody waits for the request.
    std::array<Term, 8> recent_clients_{};  ///< The latest first.
    std::uint64_t idle_heap_bytes_ = 0;
    const bool reads_input_;
    bool is_uncollected_ = false;
    bool is_stuck_ = false;  ///< Its state is too large to move.
    bool has_dropped_ = false;
    bool must_stop_ = false;
    bool can_recover_ = true;  ///< Once for each request.
};

}  // namespace clause
