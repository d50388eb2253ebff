// A host may call from a thread or a coroutine with little stack, and kernels run on the thread that waits for them.
#include "Rig.h"

#include <algorithm>
#include <array>
#include <pthread.h>
#include <ucontext.h>

namespace weft::test {
namespace {

constexpr size_t StackBytes = 64 << 10, Items = 64, Values = 400;

/// All its values are alive at once, so that at 64 lanes the frame is larger than the stack.
std::string spillingKernel() {
  std::string Loads, Steps, Sum;
  for (size_t Index = 0; Index < Values; ++Index) {
    const std::string Name = "v" + std::to_string(Index);
    Loads += "int " + Name + " = in[get_global_id(0) + " + std::to_string(Index) + "];";
    Steps += Name + " += v" + std::to_string((Index + 1) % Values) + " & 1;";
    Sum += " + " + Name;
  }
  return "kernel __attribute__((intel_reqd_sub_group_size(64))) void k(global const int *in, global int *out) {" +
         Loads + "for (int i = 0; i < in[0]; ++i) {" + Steps + "} out[get_global_id(0)] = get_sub_group_local_id()" +
         Sum + "; }";
}

void buildAndLaunch() {
  Rig Host;
  cl_kernel Kernel = Host.kernel(spillingKernel());
  cl_mem Out = Host.upload(std::vector<int>(Items));
  Rig::setArguments(Kernel, Host.upload(std::vector<int>(Items + Values, 2)), Out);
  for (int Round = 0; Round < 20; ++Round) {
    check(Host.launch(Kernel, {Items}, {Items}));
    const std::vector<int> Sums = Host.download<int>(Out);
    for (size_t Item = 0; Item < Items; ++Item)
      ASSERT_EQ(Sums[Item], static_cast<int>(2 * Values + Item));
  }
}

TEST(SmallStackTest, OfAThreadIsEnough) {
  inOwnProcess({}, [] {
    pthread_attr_t Attributes;
    pthread_attr_init(&Attributes);
    pthread_attr_setstacksize(&Attributes, StackBytes);
    pthread_t Thread;
    const auto Run = [](void *) -> void * {
      buildAndLaunch();
      return nullptr;
    };
    ASSERT_EQ(pthread_create(&Thread, &Attributes, Run, nullptr), 0);
    pthread_join(Thread, nullptr);
    pthread_attr_destroy(&Attributes);
  });
}

// This stack lies inside the thread's own, and has no guard.
TEST(SmallStackTest, OfACoroutineIsEnough) {
  inOwnProcess({}, [] {
    constexpr char Untouched = 0x5A;
    std::array<char, 16 * StackBytes> Memory;
    Memory.fill(Untouched);
    char *Lowest = Memory.data() + Memory.size() - StackBytes;
    ucontext_t Caller, Coroutine;
    getcontext(&Coroutine);
    Coroutine.uc_stack = {.ss_sp = Lowest, .ss_size = StackBytes};
    Coroutine.uc_link = &Caller;
    makecontext(&Coroutine, buildAndLaunch, 0);
    swapcontext(&Caller, &Coroutine);
    EXPECT_EQ(std::count(Memory.data(), Lowest, Untouched), Lowest - Memory.data());
  });
}

} // namespace
} // namespace weft::test
