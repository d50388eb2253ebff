// The base of everything that an application holds a handle to.
#pragma once

#include "weft/check/Host.h"

#include <atomic>
#include <cstdint>
#include <string>
#include <utility>

namespace weft {

class Context;

/// The values are ones that stray memory is unlikely to hold.
enum class ObjectKind : uint32_t {
  Destroyed = 0,
  Platform = 0x77ef7001,
  Device,
  Context,
  Queue,
  Event,
  Memory,
  Sampler,
  Program,
  Kernel,
  DeviceQueue,
  CommandBuffer,
  MutableLaunch,
};

/// What a handle points at. The ICD loader reads the first word.
struct HandleHeader {
  const void *Dispatch;
  ObjectKind Tag;
  std::atomic<uint32_t> LastUse{0}; ///< For check::host::noteCreation.

  void noteUse() {
    if (check::host::IsWatching) [[unlikely]]
      LastUse.store(check::host::Clock, std::memory_order_relaxed);
  }

  /// Set by the API layer before any object exists.
  static inline const void *DispatchTable = nullptr;
};

/// Counts the application's references apart from Weft's own. All of the former together hold one of the latter.
class Object : public HandleHeader {
public:
  Object(const Object &) = delete;
  Object &operator=(const Object &) = delete;

  /// The context that is told of errors in calls on this object, if there is one.
  virtual Context *owner() { return nullptr; }

  void addReference() { References.fetch_add(1, std::memory_order_relaxed); }
  void dropReference() {
    if (References.fetch_sub(1, std::memory_order_acq_rel) == 1)
      destroy();
  }

  void retainForApplication() {
    if (ApplicationReferences.fetch_add(1, std::memory_order_relaxed) == 0)
      addReference();
  }
  /// The application gets its first reference.
  void handOver() {
    retainForApplication();
    if (check::host::IsWatching) [[unlikely]]
      noteCreation();
  }
  /// False if the application holds none.
  bool releaseForApplication();
  uint32_t applicationCount() const { return ApplicationReferences.load(std::memory_order_relaxed); }

protected:
  /// Starts with one reference, for Ref::adopt.
  explicit Object(ObjectKind Kind) : HandleHeader{DispatchTable, Kind} {}
  virtual ~Object();
  virtual void destroy();

  // These are called only while the host is watched.
  void noteCreation();
  /// Such as "events". Objects can pile up together only if this is the same.
  virtual std::string plural() const;
  virtual void noteRelease();

private:
  std::atomic<uint32_t> References{1};
  std::atomic<uint32_t> ApplicationReferences{0};
};

/// One of Weft's own references.
template <class T> class Ref {
public:
  Ref() = default;
  explicit Ref(T *Target) : Pointer(Target) {
    if (Pointer)
      Pointer->addReference();
  }
  Ref(T &Target) : Ref(&Target) {}
  Ref(const Ref &Other) : Ref(Other.Pointer) {}
  Ref(Ref &&Other) noexcept : Pointer(Other.leak()) {}
  template <class Derived> Ref(Ref<Derived> &&Other) noexcept : Pointer(Other.leak()) {}
  Ref &operator=(Ref Other) noexcept {
    std::swap(Pointer, Other.Pointer);
    return *this;
  }
  ~Ref() {
    if (Pointer)
      Pointer->dropReference();
  }

  static Ref adopt(T *Counted) {
    Ref Result;
    Result.Pointer = Counted;
    return Result;
  }
  T *leak() { return std::exchange(Pointer, nullptr); }

  T *get() const { return Pointer; }
  T *operator->() const { return Pointer; }
  T &operator*() const { return *Pointer; }
  explicit operator bool() const { return Pointer != nullptr; }

private:
  T *Pointer = nullptr;
};

template <class T, class... Arguments> Ref<T> makeRef(Arguments &&...Values) {
  return Ref<T>::adopt(new T(std::forward<Arguments>(Values)...));
}

} // namespace weft
