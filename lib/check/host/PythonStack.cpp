// In a Python program the native stack is the interpreter's, and the same for all calls. This uses its stable ABI.
#include "CallStack.h"

#include <algorithm>
#include <dlfcn.h>

namespace weft::check::host {
namespace {

using Object = void *;

struct Interpreter {
  template <class Function> Function *find(const char *Name) {
    void *Address = dlsym(RTLD_DEFAULT, Name);
    IsThere &= Address != nullptr;
    return reinterpret_cast<Function *>(Address);
  }

  bool IsThere = true;
  int (*IsRunning)() = find<int()>("Py_IsInitialized");
  Object (*ThreadState)() = find<Object()>("PyGILState_GetThisThreadState");
  int (*Enter)() = find<int()>("PyGILState_Ensure");
  void (*Leave)(int) = find<void(int)>("PyGILState_Release");
  Object (*PendingError)() = find<Object()>("PyErr_Occurred");
  void (*ClearError)() = find<void()>("PyErr_Clear");
  Object (*CurrentFrame)() = find<Object()>("PyEval_GetFrame");
  int (*LineOf)(Object) = find<int(Object)>("PyFrame_GetLineNumber");
  Object (*Attribute)(Object, const char *) = find<Object(Object, const char *)>("PyObject_GetAttrString");
  const char *(*Text)(Object, ptrdiff_t *) = find<const char *(Object, ptrdiff_t *)>("PyUnicode_AsUTF8AndSize");
  void (*Release)(Object) = find<void(Object)>("Py_DecRef");
  Object None = find<void>("_Py_NoneStruct");

  /// A running frame keeps alive all that is asked for here.
  Object borrow(Object Owner, const char *Name) const {
    Object Found = Owner ? Attribute(Owner, Name) : nullptr;
    Release(Found);
    return Found;
  }

  std::string textOf(Object Owner, const char *Name) const {
    Object String = borrow(Owner, Name);
    const char *Letters = String ? Text(String, nullptr) : nullptr;
    return Letters ? Letters : "";
  }
};

bool isLibrary(const Frame &At) {
  return At.File.starts_with('<') || At.File.find("-packages/") != std::string::npos ||
         At.File.find("/lib/python3") != std::string::npos;
}

} // namespace

std::vector<Frame> capturePythonStack() {
  constexpr size_t MostVisited = 32, MostFrames = 8;
  static const Interpreter Python;
  if (!Python.IsThere || Python.IsRunning() == 0 || !Python.ThreadState())
    return {};
  const std::unique_ptr<int, void (*)(int *)> Entered(new int(Python.Enter()), [](int *State) {
    Python.Leave(*State);
    delete State;
  });
  std::vector<Frame> Frames;
  if (Python.PendingError())
    return Frames;
  for (Object Next = Python.CurrentFrame(); Next && Next != Python.None && Frames.size() < MostVisited;
       Next = Python.borrow(Next, "f_back")) {
    Object Code = Python.borrow(Next, "f_code");
    Frames.push_back({Python.textOf(Code, "co_filename"), static_cast<uint32_t>(std::max(Python.LineOf(Next), 0)), 0,
                      Python.textOf(Code, "co_name")});
  }
  Python.ClearError();
  if (!std::ranges::all_of(Frames, isLibrary))
    std::erase_if(Frames, isLibrary);
  Frames.resize(std::min(Frames.size(), MostFrames));
  return Frames;
}

} // namespace weft::check::host
