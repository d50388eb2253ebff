#pragma once

#include <condition_variable>
#include <mutex>
#include <new>
#include <pthread.h>

namespace weft {

/// The process's one State, behind a lock that fork() leaves usable. In a child, where the other threads are gone,
/// State::forgetParent() runs first. It is never destroyed, as threads may outlive exit().
template <class State> class ForkSafe {
public:
  ForkSafe() : Lock(shared().Mutex) {}

  State *operator->() const { return &shared().Value; }

  template <class Predicate> void waitUntil(Predicate Holds) { shared().Changed.wait(Lock, Holds); }
  template <class Duration, class Predicate> void waitFor(Duration Limit, Predicate Holds) {
    shared().Changed.wait_for(Lock, Limit, Holds);
  }
  void notifyAll() { shared().Changed.notify_all(); }

private:
  struct Shared {
    std::mutex Mutex;
    std::condition_variable Changed;
    State Value;
  };

  static void afterForkInChild() {
    new (&shared().Changed) std::condition_variable;
    shared().Value.forgetParent();
    shared().Mutex.unlock();
  }

  static Shared &shared() {
    static Shared *const Instance = [] {
      auto *Created = new Shared;
      pthread_atfork([] { shared().Mutex.lock(); }, [] { shared().Mutex.unlock(); }, afterForkInChild);
      return Created;
    }();
    return *Instance;
  }

  std::unique_lock<std::mutex> Lock;
};

} // namespace weft
