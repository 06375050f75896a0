// A file of dist/web that is fetched when a process first needs it: see js/runtime/asset_loader.ts.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/scheduler/timer.hpp"

namespace clause {

enum class Availability : std::uint8_t {
    present,
    pending,  ///< The process is woken when that changes.
    failed,   ///< The process is told so once. Asking again fetches again.
};

/// JavaScript knows it by its address, so it is never moved or destroyed.
class Asset {
  public:
    explicit Asset(std::string name) : name_(std::move(name)) {}
    Asset(const Asset &) = delete;
    Asset &operator=(const Asset &) = delete;

    bool is_present() const { return is_present_; }
    Availability request(Pid asker);
    /// For an asker that has just been told of a failure. It is then pending.
    void request_after(std::int64_t nanoseconds, Pid asker);
    /// Ends the fetch. False if the file's `bytes` are of no use.
    bool receive(std::string_view bytes);
    void give_up();

  protected:
    ~Asset() = default;

  private:
    /// A side module has been linked by now, and comes without its bytes.
    virtual bool accept(std::string_view bytes) = 0;

    static void fetch(Word address);

    std::string name_;
    Timer pause_;
    bool is_present_ = false;
    std::vector<Pid> waiting_;
    std::vector<Pid> disappointed_;
};

}  // namespace clause
